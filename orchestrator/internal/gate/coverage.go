package gate

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
)

const coverageHeader = "# What the gate last passed with. " +
	"It tells a gap that a new release brings from the server's own.\n"

// loadStandards reads what a run is held to: the baseline, or else the record of the last run that passed.
func (g *Gate) loadStandards() (err error) {
	if g.baseline, err = loadBaseline(g.near(g.in(baselineName))); err != nil || g.baseline != nil {
		return err
	}
	g.coverage, err = loadBaseline(g.near(g.in(coverageName)))
	if neverWritten := !exists(g.TargetPath()); g.coverage == nil && neverWritten {
		g.coverage = &Baseline{}
	}
	return err
}

// excusedGaps returns the gaps that do not fail a gate with no baseline: those that came with a release of droptest.
func (g *Gate) excusedGaps(r *Run) []Cell {
	if g.coverage == nil {
		return lists.Where(r.NotTested, func(c Cell) bool { return !r.brokeDownAt(c) && r.newSinceFirstRelease(c) })
	}
	onRecord := lists.Where(r.NotTested, func(c Cell) bool {
		return slices.Contains(g.coverage.NotTested, c) && g.coverage.reviewed(r, c.Tool) && !r.brokeDownAt(c)
	})
	if len(g.coverage.Coverage) == 0 { // no run has passed yet
		return onRecord
	}
	return sorted(slices.Concat(onRecord, g.coverage.newGaps(r)))
}

// cleanApartFrom reports whether the run is clean, or would be without these gaps.
func (r *Run) cleanApartFrom(gaps []Cell) bool {
	if len(gaps) == 0 {
		return r.report.Outcome == events.Clean
	}
	unsettled := func(f events.Finding) bool {
		guardUnproved := f.Exposure == events.Guarded && f.Verdict != events.Kept
		return f.Exposure == events.Open || guardUnproved
	}
	others := lists.Where(r.NotTested, func(c Cell) bool { return !slices.Contains(gaps, c) })
	return len(others) == 0 && !slices.ContainsFunc(r.report.Findings, unsettled)
}

// writeCoverage records a run that passes a gate with no baseline. A new gate that fails gets an empty record,
// by which it is told from one of the first release.
func (g *Gate) writeCoverage(r *Run, runPasses bool) error {
	name := g.in(coverageName)
	switch {
	case g.baseline != nil:
		return nil
	case runPasses:
		return g.putYAML(name, coverageHeader, r.Baseline)
	case g.coverage != nil && !exists(g.abs(name)):
		return g.putYAML(name, coverageHeader, Baseline{Schema: baselineSchema, Target: r.Target})
	}
	return nil
}
