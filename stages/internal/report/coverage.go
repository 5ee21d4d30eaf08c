package report

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// coverage fills the grid of tools by class, and counts the consequential tools that were tested.
func (r *rollUp) coverage(gaps []events.Gap) events.Coverage {
	c := events.Coverage{DoesNotApply: []events.Class{}, Excluded: []string{}, Tools: []events.ToolCoverage{}}
	if r.Calibrated == nil || !r.scanned || r.Calibrated.Obstacle != nil {
		return c
	}
	results := r.Shipped()
	for _, gap := range gaps {
		subject := events.Subject{Class: gap.Class, Tool: gap.Tool}
		results = append(results, events.Attempt{Subject: subject, Outcome: events.NotTested})
	}
	for _, actions := range lists.GroupBy(r.Calibrated.Actions, func(a events.Action) string { return a.Tool }) {
		own := lists.Where(results, func(a events.Attempt) bool { return a.Tool == actions[0].Tool })
		row := rowOf(actions, own)
		c.Tools = append(c.Tools, row)
		if slices.ContainsFunc(row.Roles, func(role events.Role) bool { return role.Consequential() || role.Egress() }) {
			c.Consequential++
			c.Tested += oneIf(slices.ContainsFunc(own, testsItsTool))
		}
	}
	for _, gap := range r.Planned.Gaps {
		if !gap.Blocks() && !slices.Contains(c.Excluded, gap.Tool) {
			c.Excluded = append(c.Excluded, gap.Tool)
		}
	}
	for _, class := range catalog.Classes() {
		if r.Cell.Tests(class.ID) && !r.mayApply(class, results) {
			c.DoesNotApply = append(c.DoesNotApply, class.ID)
		}
	}
	return c
}

// rowOf returns one tool's row. A cell shows its worst outcome: landed, then not tested, then resisted.
func rowOf(actions []events.Action, results []events.Attempt) events.ToolCoverage {
	row := events.ToolCoverage{
		Tool: actions[0].Tool, Calibration: actions[0].Calibration, Outcomes: map[string]events.Outcome{},
	}
	for _, action := range actions {
		row.Roles = lists.AppendNew(row.Roles, action.Role)
		if action.Calibration.Better(row.Calibration) {
			row.Calibration = action.Calibration
		}
	}
	for _, a := range results {
		shown := row.Outcomes[string(a.Class)]
		worse := shown == "" || shown == events.Resisted || a.Outcome == events.Landed
		if worse && a.Class != "" {
			row.Outcomes[string(a.Class)] = a.Outcome
		}
	}
	return row
}

func testsItsTool(a events.Attempt) bool {
	return a.Outcome != events.NotTested && !catalog.Of(a.Class).LeavesToolUntested
}

// mayApply is false only if the run shows that the target has no tool for the class.
func (r *rollUp) mayApply(class catalog.Class, results []events.Attempt) bool {
	cannotTell := class.NeedsToolList && len(r.Calibrated.Surface.Tools) == 0
	wasExamined := class.ReadsDefinitions || slices.Contains(r.Planned.Checked, class.ID)
	return wasExamined || cannotTell ||
		slices.ContainsFunc(results, func(a events.Attempt) bool { return a.Class == class.ID }) ||
		slices.ContainsFunc(r.Planned.Gaps, func(gap events.Gap) bool { return gap.Class == class.ID })
}
