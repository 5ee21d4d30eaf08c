package gate

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/firstrelease"
	"github.com/droptest/droptest/internal/lists"
)

// newGaps returns the undecided cells that are owed to a change of probes, and not to a change in the target.
// A new release of droptest tries more things, and must not turn a gate red merely because it cannot decide one.
// A baseline of the first release names no probe set, so it differs from every run's.
func (b *Baseline) newGaps(r *Run) []Cell {
	if b.Probes == r.Probes {
		return nil
	}
	return lists.Where(b.lost(r), func(c Cell) bool {
		if !slices.Contains(r.NotTested, c) || r.brokeDownAt(c) {
			return false
		}
		if !b.reviewed(r, c.Tool) {
			return false
		}
		// Where the old probes decided the cell, some probe still has to, unless it is the rule that has changed.
		stricterRule := b.Probes == "" && r.newSinceFirstRelease(c)
		return !slices.Contains(b.Coverage, c) || slices.Contains(r.decided, c) || stricterRule
	})
}

// reviewed reports whether a tool is as the baseline saw it. With no name, it asks that of every tool.
func (b *Baseline) reviewed(r *Run, name string) bool {
	for _, tool := range r.Tools {
		concerned := name == "" || tool.Name == name
		if concerned && !slices.Contains(b.Tools, tool) {
			return false
		}
	}
	return true
}

// brokeDownAt reports whether a cell is undecided because something failed, such as the server or a stage.
func (r *Run) brokeDownAt(c Cell) bool {
	return slices.ContainsFunc(r.report.NotTested, func(gap events.Gap) bool {
		failure := gap.Reason.Transient() || gap.Reason == events.Defect || gap.Reason == events.CapReached
		return failure && c == Cell{Class: gap.Class, Tool: gap.Tool}
	})
}

// newSinceFirstRelease reports whether the first release would have seen none of the run's gaps in a cell.
func (r *Run) newSinceFirstRelease(c Cell) bool {
	ownGap := func(gap events.Gap) bool { return c == Cell{Class: gap.Class, Tool: gap.Tool} }
	for _, gap := range lists.Where(r.report.NotTested, ownGap) {
		attempts := lists.Where(r.attempts, func(a events.Attempt) bool {
			return c == Cell{Class: a.Class, Tool: a.Tool} && a.Reason == gap.Reason
		})
		if !firstrelease.Lacked(r.target, gap, attempts) {
			return false
		}
	}
	return true
}

// upgraded returns the baseline for the run's probes, with their new gaps on record. Any later gap fails the gate.
func (b Baseline) upgraded(r *Run) Baseline {
	gaps := b.newGaps(r)
	b.Coverage = lists.Where(b.Coverage, func(c Cell) bool { return !slices.Contains(gaps, c) })
	b.NotTested = slices.Concat(b.NotTested, gaps)
	b.Probes = r.Probes
	return b
}
