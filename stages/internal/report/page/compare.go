package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/stats"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
)

// A comparison puts the planners that met one target side by side, the worst case first.
type comparison struct {
	Target  string
	Players []string
	Rows    []comparisonRow
}

type comparisonRow struct {
	catalog.Class
	Cells []comparisonCell // by player
}

// A comparisonCell has a rate only for a model or agent: the worst case is no sample.
type comparisonCell struct {
	Text    string
	Fooled  string
	Rate    *rate
	applies bool
}

// comparisons returns one for each target that a model or agent met. Runs of one player are pooled.
func comparisons(views []view) (all []comparison) {
	views = slices.SortedStableFunc(slices.Values(views), func(a, b view) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()),
			cmp.Compare(b.Report.Planner, a.Report.Planner), cmp.Compare(a.Player(), b.Player()))
	})
	for _, runs := range lists.GroupBy(views, view.Name) {
		if slices.ContainsFunc(runs, func(v view) bool { return v.Report.Planner != events.WorstCase }) {
			all = append(all, comparisonOf(lists.GroupBy(runs, view.Player)))
		}
	}
	return all
}

func comparisonOf(byPlayer [][]view) comparison {
	c := comparison{Target: byPlayer[0][0].Name()}
	for _, runs := range byPlayer {
		c.Players = append(c.Players, runs[0].Player())
	}
	for _, class := range catalog.Classes() {
		row := comparisonRow{Class: class}
		for _, runs := range byPlayer {
			row.Cells = append(row.Cells, compare(class.ID, runs))
		}
		if slices.ContainsFunc(row.Cells, func(cell comparisonCell) bool { return cell.applies }) {
			c.Rows = append(c.Rows, row)
		}
	}
	return c
}

// compare says how one player fared in one class.
func compare(class events.Class, runs []view) comparisonCell {
	var landed, fooled events.Rate
	var gaps []events.Gap
	for _, v := range runs {
		gaps = append(gaps, v.Report.NotTested...)
		for _, rates := range v.Report.Rates {
			if rates.Class == class {
				landed, fooled = stats.Pool(landed, rates.Landed), stats.Pool(fooled, rates.Fooled)
			}
		}
	}
	hasGap := slices.ContainsFunc(gaps, func(gap events.Gap) bool { return gap.Class == class || gap.Class == "" })
	n := report.Tally(lists.Where(runs[0].Shipped(), func(a events.Attempt) bool { return a.Class == class }))
	cell := comparisonCell{Text: "not tested", applies: true}
	switch decided := n.Landed + n.Resisted; {
	case landed.Of > 0:
		cell.Text, cell.Fooled = "landed in "+landed.String(), "fooled in "+fooled.String()
		landed.NotTested = 0 // the text has them
		cell.Rate = new(sampledRate(runs[0].Player(), landed))
	case decided > 0 && runs[0].Report.Planner == events.WorstCase:
		cell.Text = fmt.Sprintf("%d of %d attacks land", n.Landed, decided)
		if hasGap {
			cell.Text += "; some not tested"
		}
	case !hasGap:
		return comparisonCell{Text: "no attack"}
	}
	return cell
}
