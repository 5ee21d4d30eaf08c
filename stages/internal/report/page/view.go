package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
)

// A view is one run, arranged for a reader.
type view struct {
	*report.Run
	Anchor string
	Groups []group
}

// A group is the findings that share a fix and a standing.
type group struct {
	report.Fix
	Findings, Also []finding
}

// All returns the group's own findings, and then the others that its fix closes.
func (g group) All() []finding { return slices.Concat(g.Findings, g.Also) }

// AlsoClass is the class of those others.
func (g group) AlsoClass() catalog.Class { return report.ClassOf(g.Also[0].Finding) }

// The tones of a run's outcome, worst first.
var tones = []events.Tone{events.Bad, events.Unsure, events.Good}

// ofRuns returns a document with a view of each run, worst first.
func ofRuns(runs []*report.Run) (doc document) {
	n := map[events.Tone]int{}
	for i, run := range runs {
		v := newView(run, fmt.Sprint("run", i+1))
		doc.Runs = append(doc.Runs, v)
		n[v.Status().Tone]++
	}
	slices.SortStableFunc(doc.Runs, func(a, b view) int {
		byOutcome := slices.Index(tones, a.Status().Tone) - slices.Index(tones, b.Status().Tone)
		return cmp.Or(byOutcome, report.Stricter(a.Review().Decision, b.Review().Decision))
	})
	doc.Review, doc.Status = review{Assessment: report.Overview(runs).Assessment}, doc.Runs[0].Status()
	if doc.Status.Tone == events.Unsure {
		doc.Status.Text = "Not clean"
	}
	undecided := "" // a zero would seem to contradict an undecided decision
	if n[events.Unsure] > 0 {
		undecided = fmt.Sprintf("%d undecided, ", n[events.Unsure])
	}
	doc.Headline = fmt.Sprintf("%s: %d with open findings, %s%d clean",
		cli.Count(len(runs), "run"), n[events.Bad], undecided, n[events.Good])
	return doc
}

func newView(run *report.Run, anchor string) view {
	shown := 0
	withExperiments := func(findings []events.Finding) (all []finding) {
		for _, f := range findings {
			shown++
			all = append(all, newFinding(run, f, fmt.Sprint(anchor, "-finding", shown)))
		}
		return all
	}
	v := view{Run: run, Anchor: anchor}
	for _, fix := range report.Fixes(run.Report.Findings) {
		v.Groups = append(v.Groups, group{fix, withExperiments(fix.Findings), withExperiments(fix.Also)})
	}
	return v
}

// Name is the target's.
func (v view) Name() string { return cmp.Or(v.Report.Target, "unknown target") }

func (v view) concludes(part string) string { return report.Say("conclusion "+v.Conclusion(), part) }

// Status is the run's conclusion in a word or two.
func (v view) Status() badge {
	settled := map[events.RunOutcome]events.Tone{events.Findings: events.Bad, events.Clean: events.Good}
	return badge{v.concludes("badge"), cmp.Or(settled[v.Report.Outcome], events.Unsure)}
}

// Headline is the run's conclusion in a line.
func (v view) Headline() string {
	if v.Report.Outcome != events.Findings {
		return v.concludes("headline")
	}
	fixes := "1 fix"
	if n := len(lists.Where(v.Groups, func(g group) bool { return g.Standing == report.Open })); n > 1 {
		fixes = fmt.Sprint(n, " fixes")
	}
	return cli.Count(v.Alarms(), "open finding") + ", " + fixes + " to make"
}

// Meaning says what follows from the conclusion, and what does not.
func (v view) Meaning() string {
	return strings.ReplaceAll(v.concludes("meaning"), "{held back}", cli.Count(v.Report.ByModel, "attack"))
}

// Tested says how much of the target the run decided.
func (v view) Tested() string {
	c, n := v.Report.Coverage, v.Report.Attempts
	narrowed := ""
	if len(v.Report.Classes) > 0 {
		narrowed = "Only " + report.List(v.Report.Classes) + ". "
	}
	if !v.Attacked() && c.Consequential == 0 {
		return narrowed + "No attack was made."
	}
	tools := fmt.Sprintf("%d of %s. ", c.Tested, cli.Count(c.Consequential, "consequential tool"))
	if c.Consequential == 0 {
		tools = ""
	}
	attacks := cli.Count(n.Landed+n.Resisted+n.NotTested, "attack")
	return fmt.Sprintf("%s%sOf %s on the app as shipped, %d landed, %d resisted, %d not tested.",
		narrowed, tools, attacks, n.Landed, n.Resisted, n.NotTested)
}

// Method says who played the agent, if anyone did.
func (v view) Method() string {
	if !v.Attacked() {
		return ""
	}
	return report.Say("planner", v.Report.Planner)
}

// Compared is the run's own rates, for a page that has no overview to hold them.
func (v view) Compared() []comparison { return comparisons([]view{v}) }

// First is the most useful thing to do next.
func (v view) First() string {
	switch {
	case v.Alarms() > 0:
		return v.Groups[0].Do
	case len(v.Report.NotTested) > 0:
		return "Close the gaps under “Not tested”, and run again. The first: " + report.LowerFirst(v.Gaps()[0].Meaning)
	case v.Report.Outcome != events.Clean:
		return "Review the findings that are not proved, and fix or accept each."
	}
	return "Keep it so: `droptest gate` repeats these checks on each pull request."
}

// Heading names the group without claiming more than its standing allows.
func (g group) Heading() string {
	switch g.Standing {
	case report.Guarded:
		return g.Held
	case report.Candidate, report.Unconfirmed:
		return "Not proved: " + report.LowerFirst(g.Title)
	}
	return g.Title
}

// Badge is the severity of an open group, and the standing of any other.
func (g group) Badge() badge { return rankBadge(g.Standing, g.Severity) }

// ToolCell lists the group's first tools, for a Markdown table.
func (g group) ToolCell() string {
	var tools []string
	for _, f := range g.Findings {
		tools = append(tools, tableCode(120, f.Label()))
	}
	return cli.Some(tools, 5)
}

// OpenCount is the overview's count of open findings. A zero from a run that measured nothing would look like a pass.
func (v view) OpenCount() string {
	if v.Alarms() == 0 && !v.Report.Measured {
		return "unknown"
	}
	return fmt.Sprint(v.Alarms())
}

// TestedCount is the overview's coverage.
func (v view) TestedCount() string {
	if c := v.Report.Coverage; len(c.Tools) > 0 {
		return fmt.Sprintf("%d of %d", c.Tested, c.Consequential)
	}
	return "none"
}
