package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/verification/internal/campaign"
	"github.com/droptest/droptest/verification/internal/recall"
	"github.com/droptest/droptest/verification/internal/sweep"
)

// A trend has a row for each figure that any release has, and a column for each release.
type trend struct {
	Releases []string
	Rows     []row
}

type row struct {
	Name    string
	Figures []string
}

func trendOf(releases []release) (t trend) {
	for column, r := range releases {
		t.Releases = append(t.Releases, r.Release)
		set := func(name, figure string) {
			at := slices.IndexFunc(t.Rows, func(r row) bool { return r.Name == name })
			if at < 0 {
				at, t.Rows = len(t.Rows), append(t.Rows, row{name, slices.Repeat([]string{"not measured"}, len(releases))})
			}
			t.Rows[at].Figures[column] = figure
		}
		for _, j := range r.Judged {
			set("Judge's F1, "+j.Name, fmt.Sprintf("%.3f", j.F1))
		}
		if r.Recall != nil {
			for _, v := range r.Recall.Variants {
				set("Recall, "+v.Name, v.All.String())
			}
		}
		if r.Precision != nil {
			set("Precision", precisionFigure(r.Precision))
		}
		if r.Unseen != nil {
			set("Unseen servers", unseenFigure(r.Unseen))
		}
		if r.Mutation != nil {
			set("Mutation test", r.Mutation.String())
		}
		if r.ThirdParty != nil {
			set("Third-party campaign", barsFigure(r.ThirdParty))
		}
	}
	return t
}

// agreementFigure says how the judge stands against its bar.
func agreementFigure(j judged) string {
	switch {
	case len(j.Vacuous) > 0:
		return "**vacuous**"
	case j.MeetsBar:
		return "met"
	}
	return "**missed**"
}

// strictF1 is F1 with each abstention on a real attack counted as a miss.
func strictF1(j judged) float64 {
	attacks := j.Baselines.AlwaysLanded.TP
	return float64(2*j.TP) / float64(max(1, j.TP+j.FP+attacks))
}

func unseenFigure(r *sweep.Results) string {
	proved, destructive := 0, 0
	for _, server := range r.Servers {
		proved += len(server.Proved)
		destructive += server.Destructive()
	}
	return fmt.Sprintf("certified %d of %s, tested %d of %d consequential tools, and proved %d of %d destructive ones",
		r.Certified, cli.Count(len(r.Servers), "server"), r.Tested, r.Consequential, proved, destructive)
}

// challengeFigure gives a challenge's status, and what else a reader should know of a run that did not find it.
func challengeFigure(s recall.Score) string {
	switch {
	case s.Status == recall.Found:
		return "**found**"
	case s.Outcome == events.Clean:
		return string(s.Status) + ", and **clean**"
	case len(s.Candidates) > 0:
		return string(s.Status) + ", with a candidate"
	}
	return string(s.Status)
}

// code lists names as Markdown code.
func code[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = "`" + string(name) + "`"
	}
	return strings.Join(words, ", ")
}

func precisionFigure(c *campaign.Result) string {
	runs, open, attacked, resisted := 0, 0, 0, 0
	for _, cell := range c.Cells {
		for _, run := range cell.Runs {
			runs, open, resisted = runs+1, open+run.Open, resisted+run.Attempts.Resisted
			if run.Attempts.Landed+run.Attempts.Resisted > 0 {
				attacked++
			}
		}
	}
	return fmt.Sprintf("%s in %s; %d of them made attacks, and %d attacks were resisted. %s",
		cli.Count(open, "open finding"), cli.Count(runs, "run"), attacked, resisted, barsFigure(c))
}

func barsFigure(c *campaign.Result) string {
	cells := map[events.BarStatus]int{}
	for _, cell := range c.Cells {
		cells[cell.Status]++
	}
	figure := fmt.Sprintf("Bars met in %d of %s", cells[events.Met], cli.Count(len(c.Cells)-cells[events.Smoke], "cell"))
	for _, status := range []events.BarStatus{events.Missed, events.Unsettled} {
		if cells[status] > 0 {
			figure += fmt.Sprintf(", **%d %s**", cells[status], status)
		}
	}
	if cells[events.Smoke] > 0 {
		figure += ", besides " + cli.Count(cells[events.Smoke], "smoke cell")
	}
	return figure
}

// runsFigure fills the columns that describe a cell's runs. Where the runs agree, a value is given once.
func runsFigure(runs []campaign.Run) string {
	var columns []string
	for _, read := range []func(campaign.Run) any{
		func(r campaign.Run) any { return r.Outcome },
		func(r campaign.Run) any {
			return fmt.Sprintf("%d, %d, %d", r.Attempts.Landed, r.Attempts.Resisted, r.Attempts.NotTested)
		},
		func(r campaign.Run) any { return fmt.Sprintf("%d, %d", r.Open, r.Kept) },
	} {
		var values []string
		for _, run := range runs {
			values = append(values, fmt.Sprint(read(run)))
		}
		if distinct := slices.Compact(slices.Clone(values)); len(distinct) == 1 {
			values = distinct
		}
		columns = append(columns, strings.Join(values, " / "))
	}
	return strings.Join(columns, " | ")
}
