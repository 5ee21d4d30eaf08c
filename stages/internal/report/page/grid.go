package page

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
)

// A grid is the coverage of tools by class.
type grid struct {
	Classes []catalog.Class
	Rows    []gridRow
}

type gridRow struct {
	events.ToolCoverage
	Cells []badge // the zero badge where no attack was made
}

// Grid returns the run's coverage.
func (v view) Grid() (g grid) {
	tools := v.Report.Coverage.Tools
	g.Classes = lists.Where(catalog.Classes(), func(class catalog.Class) bool {
		attacked := func(tool events.ToolCoverage) bool { return tool.Outcomes[string(class.ID)] != "" }
		return !class.ColumnIfAttacked || slices.ContainsFunc(tools, attacked)
	})
	for _, tool := range tools {
		row := gridRow{ToolCoverage: tool}
		for _, class := range g.Classes {
			row.Cells = append(row.Cells, v.cell(tool, class))
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func (v view) cell(tool events.ToolCoverage, class catalog.Class) badge {
	isCandidate := func(f events.Finding) bool { return f.Tool == tool.Tool && f.Class == class.ID && !f.Proof.Firm() }
	onTool := func(gap events.Gap) bool { return gap.Tool == tool.Tool && gap.Class == "" }
	switch outcome := tool.Outcomes[string(class.ID)]; {
	case outcome != "":
		return badgeOf(outcome)
	case slices.ContainsFunc(v.Report.Findings, isCandidate):
		return badgeOf(report.Candidate)
	case class.ReadsDefinitions: // whether or not the tool may be called
	case slices.ContainsFunc(v.Report.NotTested, onTool):
		return badgeOf(events.NotTested)
	case slices.Contains(v.Report.Coverage.Excluded, tool.Tool):
		return badgeOf("excluded")
	}
	return badge{}
}
