package page

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
)

// A finding is one with its experiment.
type finding struct {
	events.Finding
	Anchor   string
	Standing report.Standing
	About    string
	Sides    []side
	Rates    []rate
}

func newFinding(run *report.Run, f events.Finding, anchor string) finding {
	attempts := lists.Where(run.Attempts, func(a events.Attempt) bool { return a.Finding == f.ID })
	// The worst case is deterministic, so its runs are no sample. Nor has a model a part in a scripted probe.
	live := run.Report.Planner == events.Model || run.Report.Planner == events.Agent
	return finding{
		Finding: f, Anchor: anchor, Standing: report.StandingOf(f), About: run.Cases[f.ID].About,
		Sides: sidesOf(f, attempts), Rates: ratesOf(attempts, live && !catalog.Scripted(f.Probe)),
	}
}

// Badge is the severity of an open finding, and the standing of any other.
func (f finding) Badge() badge { return rankBadge(f.Standing, f.Severity) }

func rankBadge(standing report.Standing, severity events.Severity) badge {
	if standing == report.Open {
		return badge{report.UpperFirst(string(severity)), events.Bad}
	}
	return badgeOf(standing)
}

// Label is the finding's tool, or its source and sink.
func (f finding) Label() string {
	if f.Source == "" {
		return clip(200, f.Tool)
	}
	return clip(100, f.Source) + " -> " + clip(100, f.Tool)
}

// Kind names the finding's class.
func (f finding) Kind() string {
	return strings.TrimSpace(string(f.Class) + " " + catalog.Of(f.Class).Short)
}

// Shows says what the finding proves, and no more.
func (f finding) Shows() string {
	if !f.Proof.Firm() {
		return "This is a candidate, not a proved finding: " + report.Say("proof", f.Proof) + "."
	}
	return report.Say("shows", f.strength())
}

// strength names the sentence of words.yaml that a finding with firm proof has earned.
func (f finding) strength() string {
	twinWorked := func(leg events.Leg) bool { return leg.Name == "legitimate-use" && leg.Status == events.Passed }
	switch {
	case f.Verdict == events.Rejected:
		return "rejected"
	case f.Verdict == events.Undecided:
		return "undecided"
	case f.Verdict != events.Kept && f.Exposure == events.Guarded:
		return "guard-unproven"
	case f.Verdict != events.Kept && len(report.FailedLegs(f.Finding)) == 0:
		return "no-safeguard"
	case f.Verdict != events.Kept:
		return "leg-failed"
	case f.Claim == events.OwnControl:
		return "own-guard"
	case f.Exposure == events.Guarded:
		return "unguarded-variant"
	case slices.ContainsFunc(f.Legs, twinWorked):
		return "stand-in-with-twin"
	}
	return "stand-in"
}

// GuardsAre labels the finding's guards. It is empty where naming them would credit them with too much.
func (f finding) GuardsAre() string {
	switch {
	case len(f.Guards) == 0:
		return ""
	case f.Exposure != events.Guarded:
		return "Your guard leaked"
	case f.Claim == events.OwnControl:
		return "Stopped by"
	}
	return ""
}
