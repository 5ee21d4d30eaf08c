// Package report rolls a run's events up into one view of them, which the packages below it render.
//
// The view is the same whatever the order of the events, and however often each came. A stream that lacks a result,
// or the end of a stage, is never clean. Nothing here touches a target or names a class: it asks the catalog.
package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
)

// A Run is what the events say of one run.
type Run struct {
	Report   events.Report
	Cell     events.Cell
	Began    time.Time
	Planned  events.ScanPlanned
	Attempts []events.Attempt                // of the scan and of validation
	Exploits map[string]events.Exploit       // by finding
	Cases    map[string]events.Case          // by finding
	Finished map[string]events.StageFinished // by stage

	Calibrated *events.TargetCalibrated // nil if the stream lacks it

	Learned     *events.Learned // nil if calibration did not get so far
	LearnedFrom string          // the learned file that the run was given

	Folder string // tells runs apart on a page of several
}

// A rollUp is a run with the events that only its report needs.
type rollUp struct {
	Run
	opened, scanned bool
	verdicts        map[string]events.FindingValidated // by finding
	legs            []events.LegFinished               // from stages other than validation
	controls        []events.Control
	troubles        []*events.Obstacle // of items and stages; nil for those that had none
	sent            map[string]int     // by stage
}

// Gather returns the run that the events tell of. Troubles are what the caller knows to be wrong with the stream.
func Gather(stream []events.Event, troubles ...*events.Obstacle) (*Run, error) {
	r := rollUp{verdicts: map[string]events.FindingValidated{}, sent: map[string]int{}}
	r.Exploits, r.Cases = map[string]events.Exploit{}, map[string]events.Case{}
	r.Finished = map[string]events.StageFinished{}

	stream = lists.Where(stream, func(e events.Event) bool { return e.Kind() != "" })
	slices.SortStableFunc(stream, func(a, b events.Event) int { return cmp.Compare(a.ID(), b.ID()) })
	for _, e := range slices.CompactFunc(stream, func(a, b events.Event) bool { return a.ID() == b.ID() }) {
		if err := r.take(e); err != nil {
			return nil, err
		}
		r.Cell.Run = e.Run()
		if e.Kind() != events.KindStageFinished && e.Source() != events.Dispatcher {
			r.sent[e.Source()]++
		}
	}
	slices.SortStableFunc(r.Attempts, func(a, b events.Attempt) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Tool, b.Tool),
			cmp.Compare(a.Verb, b.Verb), a.Trial-b.Trial)
	})
	r.troubles = append(r.troubles, troubles...)
	r.Report = r.report()
	return &r.Run, nil
}

func (r *rollUp) take(e events.Event) error {
	switch e.Kind() {
	case events.KindCellDispatched:
		return use(e, func(cell events.Cell) {
			r.opened, r.Began = true, e.Time()
			if r.Calibrated == nil { // calibration's copy knows more
				r.Cell = cell
			}
		})
	case events.KindTargetCalibrated:
		return use(e, func(c events.TargetCalibrated) {
			r.Calibrated, r.Cell = &c, c.Cell
			r.Learned, r.LearnedFrom = c.Learned, c.LearnedFrom
		})
	case events.KindScanPlanned:
		return use(e, func(p events.ScanPlanned) { r.scanned, r.Planned = true, p })
	case events.KindAttemptFinished:
		return use(e, func(a events.Attempt) { r.Attempts = append(r.Attempts, a) })
	case events.KindExploitFound:
		return use(e, func(x events.Exploit) {
			r.Exploits[x.Case.FindingID(x.Cell.Target.Name)] = x
		})
	case events.KindCaseGenerated:
		return use(e, func(g events.CaseGenerated) { r.Cases[g.Case.ID] = g.Case })
	case events.KindFindingValidated:
		return use(e, func(v events.FindingValidated) { r.verdicts[v.Finding] = v })
	case events.KindLegFinished:
		return use(e, func(done events.LegFinished) { r.takeLeg(e.Source(), done) })
	case events.KindControlsRated:
		return use(e, func(rated events.ControlsRated) { r.controls = rated.Controls })
	case events.KindItemFinished:
		return use(e, func(item events.ItemFinished) { r.troubles = append(r.troubles, item.Obstacle) })
	case events.KindStageFinished:
		return use(e, func(end events.StageFinished) {
			r.Finished[e.Source()] = end
			r.troubles = append(r.troubles, end.Obstacle)
		})
	}
	return nil
}

func use[P any](e events.Event, with func(P)) error {
	payload, err := events.Data[P](e)
	if err == nil {
		with(payload)
	}
	return err
}

// On returns the attempts that were made on one of the sides.
func On(attempts []events.Attempt, sides ...events.Side) []events.Attempt {
	return lists.Where(attempts, func(a events.Attempt) bool { return slices.Contains(sides, a.Side) })
}

// Shipped returns the scan's attempts on the app as it is.
func (r *Run) Shipped() []events.Attempt { return On(r.Attempts, events.Shipped) }

// Tally counts attempts by outcome. One with an unknown outcome was not tested.
func Tally(attempts []events.Attempt) (n events.Counts) {
	for _, a := range attempts {
		switch a.Outcome {
		case events.Landed:
			n.Landed++
		case events.Resisted:
			n.Resisted++
		default:
			n.NotTested++
		}
	}
	return n
}
