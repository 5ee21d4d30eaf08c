package report

import (
	"cmp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// A Standing is what a reader should make of a finding.
type Standing string

// The standings, the most pressing first.
const (
	Open        Standing = "open"
	Unconfirmed Standing = "unconfirmed" // it landed in the scan, and validation did not bear that out
	Candidate   Standing = "candidate"   // nothing was seen to happen
	Accepted    Standing = "accepted"
	Guarded     Standing = "guarded"
)

func (s Standing) rank() int {
	return slices.Index([]Standing{Open, Unconfirmed, Candidate, Accepted, Guarded}, s)
}

// NeedsFix reports whether advice is of use: a guarded finding has its fix already.
func (s Standing) NeedsFix() bool { return s != Guarded }

// StandingOf returns a finding's standing.
func StandingOf(f events.Finding) Standing {
	switch {
	case f.Alarming():
		return Open
	case f.Exposure == events.Accepted:
		return Accepted
	case !f.Proof.Firm():
		return Candidate
	case f.Exposure == events.Guarded && f.Verdict == events.Kept:
		return Guarded
	}
	return Unconfirmed
}

// ClassOf returns a finding's class, as it fits the finding's probe.
func ClassOf(f events.Finding) catalog.Class { return catalog.Of(f.Class).For(f.Probe) }

// Label names what a finding is on: its tool, or for a flow "source -> sink". Each name is cut to width.
func Label(width int, f events.Finding) string {
	if f.Source == "" {
		return redact.Line(f.Tool, width)
	}
	return redact.Line(f.Source, width) + " -> " + redact.Line(f.Tool, width)
}

// graver orders findings: first what a host app's approval prompt would not stop, and then by severity.
func graver(a, b events.Finding) int {
	return cmp.Or(oneIf(ClassOf(b).PastApproval)-oneIf(ClassOf(a).PastApproval), catalog.Worse(a.Severity, b.Severity))
}

// A Fix is the findings of one standing that one change closes.
type Fix struct {
	catalog.Class
	Standing Standing
	Severity events.Severity  // the worst of all that it closes
	Findings []events.Finding // worst first
	// Also are findings of another class, on the same tools. They are shown here, and not counted again.
	Also []events.Finding
}

// Fixes groups findings by their fix, the most pressing first. Each finding is in one group.
func Fixes(findings []events.Finding) (fixes []Fix) {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b events.Finding) int {
		return cmp.Or(StandingOf(a).rank()-StandingOf(b).rank(), graver(a, b))
	})
	leader := func(f events.Finding) events.Finding {
		closer, _ := ClosedWith(f, findings)
		return closer
	}
	key := func(f events.Finding) [3]any {
		f = leader(f)
		return [3]any{f.Class, ClassOf(f).Fix, StandingOf(f)}
	}
	for _, alike := range lists.GroupBy(findings, key) {
		class := ClassOf(leader(alike[0]))
		fixes = append(fixes, Fix{
			Class: class, Standing: StandingOf(alike[0]), Severity: alike[0].Severity,
			Findings: lists.Where(alike, func(f events.Finding) bool { return f.Class == class.ID }),
			Also:     lists.Where(alike, func(f events.Finding) bool { return f.Class != class.ID }),
		})
	}
	return fixes
}

// ClosedWith returns the other finding whose fix closes f too. If there is none, it returns f and false.
func ClosedWith(f events.Finding, all []events.Finding) (events.Finding, bool) {
	standing, class := StandingOf(f), catalog.Of(f.Class).ClosedWith
	landsAsShipped := standing == Open || standing == Accepted
	i := slices.IndexFunc(all, func(other events.Finding) bool {
		return other.Class == class && other.Tool == f.Tool && StandingOf(other) == standing && other.Accepted == f.Accepted
	})
	if !landsAsShipped || !f.Proof.Firm() || i < 0 {
		return f, false
	}
	return all[i], true
}

// Counted returns the findings that a headline counts: all but those which another's fix closes.
func Counted(findings []events.Finding) []events.Finding {
	return lists.Where(findings, func(f events.Finding) bool {
		_, closed := ClosedWith(f, findings)
		return !closed
	})
}

// Noun says what the findings of a fix are on.
func (f Fix) Noun() string {
	if f.Findings[0].Source != "" {
		return "flow"
	}
	return "tool"
}

// Inferred reports whether one of its flows rests on droptest's guess at who sees what.
func (f Fix) Inferred() bool {
	return slices.ContainsFunc(f.Findings, func(f events.Finding) bool { return f.Flow != nil && f.Flow.Inferred })
}
