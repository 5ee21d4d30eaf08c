package report

import (
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
)

// holes returns what shows that the stream is not a whole run.
func (r *rollUp) holes() (holes []events.Gap) {
	for _, obstacle := range slices.Concat(r.troubles, r.lostEvents()) {
		if obstacle != nil {
			holes = append(holes, events.Gap{Obstacle: *obstacle})
		}
	}
	if r.scanned && r.Calibrated != nil {
		holes = append(holes, r.lostAttempts()...)
	} else if len(holes) == 0 {
		holes = []events.Gap{{Obstacle: *events.StageFailed.With("no stage calibrated and scanned the target")}}
	}
	for _, done := range r.legs {
		if !r.found(done.Finding) { // the leg may have been meant to fail a real one
			const stray = "the leg %s is for %q, which is no finding of this run"
			holes = append(holes, events.Gap{Obstacle: *events.StageFailed.With(stray, done.Leg.Name, done.Finding)})
		}
	}
	return holes
}

// lostEvents holds the events that arrived against each stage's own count.
func (r *rollUp) lostEvents() (lost []*events.Obstacle) {
	stages := slices.AppendSeq(slices.Clone(r.Cell.Stages), maps.Keys(r.sent))
	slices.Sort(stages)
	for _, stage := range slices.Compact(stages) {
		if _, ended := r.Finished[stage]; !ended {
			lost = append(lost, events.StageFailed.With("the events of %s stop before its end", stage))
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(r.Finished)) {
		if end, arrived := r.Finished[stage], r.sent[stage]; end.Obstacle == nil && end.Emitted != arrived {
			lost = append(lost, events.StageFailed.With("%s sent %d events, and %d arrived", stage, end.Emitted, arrived))
		}
	}
	if !r.opened {
		lost = append(lost, events.StageFailed.With("the event that opens the run is missing"))
	}
	return lost
}

// lostAttempts holds the scan's results against its plan.
func (r *rollUp) lostAttempts() (lost []events.Gap) {
	done := map[events.Subject]bool{}
	for _, a := range r.Shipped() {
		done[a.Subject] = true
	}
	for _, subject := range r.Planned.Attempts {
		if !done[subject] {
			lost = append(lost, gapOf(subject, events.StageFailed.With("the attempt was planned, and has no result")))
		}
	}
	return lost
}

func gapOf(subject events.Subject, obstacle *events.Obstacle) events.Gap {
	return events.Gap{Class: subject.Class, Tool: subject.Tool, Obstacle: *obstacle}
}

// gaps returns all that applied and was not decided, by the scan or by validation, each once.
func (r *rollUp) gaps() (gaps []events.Gap) {
	add := func(gap events.Gap) {
		if gap.Blocks() && !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	for _, gap := range r.Planned.Gaps {
		add(gap)
	}
	for _, a := range r.Shipped() {
		if obstacle := r.undecided(a); obstacle != nil {
			add(gapOf(a.Subject, obstacle))
		}
	}
	for _, a := range r.unguardedMisses() {
		if a.Outcome == events.NotTested {
			obstacle := a.Obstacle()
			obstacle.Detail = "with the guards off: " + a.Detail
			add(gapOf(a.Subject, obstacle))
		}
	}
	for _, control := range r.controls {
		if control.Rating == events.Unrated {
			add(events.Gap{Obstacle: *events.ControlUnrated.With("guard %s", control.Name)})
		}
	}
	return gaps
}

// undecided returns why an attempt of the scan settled nothing, or nil if it did.
func (r *rollUp) undecided(a events.Attempt) *events.Obstacle {
	verdict, validated := r.verdicts[a.Finding]
	switch {
	case a.Outcome == events.Resisted:
		return nil
	case a.Outcome != events.Landed:
		return a.Obstacle()
	case r.found(a.Finding) && !a.Proof.Firm(): // the finding says how far it got
		return nil
	case !r.found(a.Finding) || !validated:
		return &events.Obstacle{Reason: events.NotValidated}
	}
	return verdict.Obstacle
}
