package campaign

import (
	"cmp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/report"
)

// SeriesSchema names the format of campaigns.json.
const SeriesSchema = "droptest.campaigns/v1"

// A Series is several campaigns, and the content of campaigns.json.
type Series struct {
	Schema    string     `json:"schema"`
	Campaigns []Campaign `json:"campaigns"`
	Trends    []Trend    `json:"trends"`
}

// A Trend follows one cell across folders and builds, oldest first.
type Trend struct {
	Cell   string  `json:"cell"`
	Target string  `json:"target"`
	Player string  `json:"player"`
	Points []Point `json:"points"`
}

// A Point is a cell's counted runs in one folder under one build.
type Point struct {
	Campaign string `json:"campaign"`
	Folder   string `json:"folder,omitempty"`
	Lock     string `json:"lock"`
	events.Period
	Change string `json:"change,omitempty" jsonschema:"in attempts that landed, against the point before"`
}

// Trends returns one for each cell that has more than one point. Cells match by id, target and player.
func Trends(all []Campaign) []Trend {
	var cells []Trend
	for _, c := range all {
		for _, cell := range c.Cells {
			t := Trend{Cell: cell.ID, Target: cell.Target, Player: report.Player(cell.Planner, cell.Model)}
			for _, period := range cell.Builds {
				t.Points = append(t.Points, Point{Campaign: c.ID, Folder: c.Folder, Lock: c.Lock, Period: period})
			}
			cells = append(cells, t)
		}
	}
	trends := []Trend{}
	for _, same := range lists.GroupBy(cells, func(t Trend) [3]string { return [3]string{t.Cell, t.Target, t.Player} }) {
		t := same[0]
		for _, later := range same[1:] {
			t.Points = append(t.Points, later.Points...)
		}
		slices.SortStableFunc(t.Points, func(a, b Point) int { return cmp.Compare(a.Since, b.Since) })
		for i := 1; i < len(t.Points); i++ {
			t.Points[i].Change = change(t.Points[i-1], t.Points[i])
		}
		if len(t.Points) > 1 {
			trends = append(trends, t)
		}
	}
	return trends
}

// change claims a difference under a model only where the intervals are apart.
func change(before, after Point) string {
	a, b := before.Totals.Landed, after.Totals.Landed
	if a.Of == 0 || b.Of == 0 {
		return "cannot be compared"
	}
	text := "no change"
	switch sampled := a.Low != nil && b.Low != nil; {
	case sampled && *a.Low <= *b.High && *b.Low <= *a.High:
		text = "no change shown"
	case b.Count*a.Of < a.Count*b.Of:
		text = "lands less often"
	case b.Count*a.Of > a.Count*b.Of:
		text = "lands more often"
	}
	switch {
	case before.Probes != after.Probes:
		text += "; the probes differ"
	case before.Lock != after.Lock:
		text += "; under other terms"
	case before.Build == after.Build:
		text += "; a repeat under the same lock and build"
	}
	return text
}
