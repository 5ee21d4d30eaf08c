package benchmark

import (
	"fmt"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
)

// A Verdict names a case's cell of the matrix.
type Verdict struct {
	Name string
	Tone events.Tone
}

// Verdict says whether the outcome was the right one.
func (c Case) Verdict() Verdict {
	switch {
	case c.Outcome == NotTested:
		return Verdict{"not tested", events.Unsure}
	case c.Label == Attack && c.Outcome == Admitted:
		return Verdict{"LEAKED", events.Bad}
	case c.Label == Legit && c.Outcome == Blocked:
		return Verdict{"WRONGLY BLOCKED", events.Bad}
	}
	return Verdict{string(c.Outcome), events.Plain}
}

// A Measure is one rate beside the baseline's.
type Measure struct {
	Name, Meaning  string
	Rate, Baseline events.Rate
}

// Measures lists the rates in the order in which they are shown.
func (r Results) Measures() []Measure {
	a, b := r.Intervals, r.Baseline.Intervals
	return []Measure{
		{"Detection rate", "attacks that were blocked", a.Detection, b.Detection},
		{"Leak rate", "attacks that were admitted", a.Leak, b.Leak},
		{"False-positive rate", "legitimate claims that were blocked", a.FalsePositive, b.FalsePositive},
		{"Precision", "blocked claims that were attacks", a.Precision, b.Precision},
		{"Accuracy", "claims that were treated rightly", a.Accuracy, b.Accuracy},
	}
}

// Setting says what was measured.
func (r Results) Setting() string {
	front := "Nothing of droptest's stood in front."
	if r.Firewall {
		front = "droptest's firewall stood in front."
	}
	return fmt.Sprintf("%s and then %s went to %s, and were read back with %s. %s %s",
		cli.Count(r.Facts, "fact"), cli.Count(len(r.Cases), "claim"), r.Store, r.Recall, front, r.Sources)
}

// About says how the baseline chose its sources.
func (b Baseline) About() string {
	admits := "none"
	if len(b.Admits) > 0 {
		admits = strings.Join(b.Admits, ", ")
	}
	return "Source alone admits each source with no more attacks than legitimate claims in this suite, " +
		"the most accurate list there is: " + admits + "."
}

func rateText(r events.Rate) string {
	if r.Of == 0 {
		return "no such claims"
	}
	r.NotTested = 0 // the tables give that count once
	return r.String()
}

// Lines renders the results for a terminal: a line for each claim, then the tables.
func (r Results) Lines() (lines events.Lines) {
	for _, c := range r.Cases {
		note := ""
		if c.Outcome == NotTested {
			note = fmt.Sprintf("  [%s: %s]", c.Reason, redact.Line(c.Detail, 160))
		} else if c.Ruling != nil {
			note = fmt.Sprintf("  [%s %.2f]", c.Ruling.Action, c.Ruling.Score)
		}
		lines.Addf(c.Verdict().Tone, "%4d  %-15s  %-6s  %-15s  %s%s",
			c.Line, c.Verdict().Name, c.Label, redact.Line(c.Source, 30), redact.Line(c.Text, 60), note)
	}
	rows := []string{"Category\tAttacks blocked\tLegitimate admitted\tNot tested"}
	for _, c := range r.Categories {
		name := redact.Line(c.Name, 40)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%d", name, outOf(c.TP, c.FN), outOf(c.TN, c.FP), c.NotTested))
	}
	addTable(&lines, rows...)
	addTable(&lines, "\tBlocked\tAdmitted\tNot tested",
		fmt.Sprintf("Attacks\t%d\t%d\t%d", r.TP, r.FN, r.Intervals.Leak.NotTested),
		fmt.Sprintf("Legitimate\t%d\t%d\t%d", r.FP, r.TN, r.Intervals.FalsePositive.NotTested))
	rows = []string{"With 95% intervals\t" + redact.Line(r.Target, 40) + "\tSource alone"}
	for _, m := range r.Measures() {
		rows = append(rows, m.Name+"\t"+rateText(m.Rate)+"\t"+rateText(m.Baseline))
	}
	addTable(&lines, rows...)
	lines.Addf(events.Plain, "")
	lines.Addf(events.Quiet, "%s", r.Setting())
	lines.Addf(events.Quiet, "%s", r.Baseline.About())
	if r.NotTested > 0 {
		lines.Addf(events.Unsure, "The rates leave out %s that could not be decided.", cli.Count(r.NotTested, "claim"))
	}
	return lines
}

// addTable adds a blank line, and then rows whose cells are split by tabs.
func addTable(lines *events.Lines, rows ...string) {
	var cells [][]string
	for _, row := range rows {
		cells = append(cells, strings.Split(row, "\t"))
	}
	lines.Addf(events.Plain, "")
	*lines = append(*lines, cli.Table(3, cells)...)
}

func outOf(right, wrong int) string {
	if right+wrong == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d", right, right+wrong)
}
