// Package terminal renders a run as one screen of text: what happened, how droptest knows, and what to do next.
// The layout and the wording are in summary.tmpl.
package terminal

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/report"
)

//go:embed summary.tmpl
var layout string

// Summary returns the screen of a run whose folder is dir.
func Summary(run *report.Run, dir string) events.Lines {
	return render("summary", summary{run, cli.Near(dir)})
}

// Headline returns the first line of that screen.
func Headline(run *report.Run) events.Line { return render("headline", summary{Run: run})[0] }

// Decision returns the lines that give a review.
func Decision(review events.Assessment) events.Lines { return render("decision", review) }

// A screen takes a template's text into its last line, so that a line break in a value cannot start another.
type screen struct{ lines events.Lines }

func (s *screen) Write(text []byte) (int, error) {
	s.lines[len(s.lines)-1].Text += string(text)
	return len(text), nil
}

func (s *screen) line(tone events.Tone) string {
	s.lines = append(s.lines, events.Line{Tone: tone})
	return ""
}

// render panics on a mistake, since the template is built in and the tests use every part of it.
func render(name string, data any) events.Lines {
	var out screen
	parsed := template.Must(template.New("").Funcs(template.FuncMap{
		"line": out.line, "path": filepath.Join, "decide": report.Decide, "toneOf": report.DecisionTone,
		"capital": report.UpperFirst,
		"count":   cli.Count, "quote": cli.Quote, "classOf": report.ClassOf, "list": report.List,
		"say": report.Say, "failedLegs": report.FailedLegs, "toolsOf": toolsOf, "grants": grants,
		"wantsDisposable": wantsDisposable,
		"values":          report.DescribeValues,
		"toAdd":           report.LinesToAdd,
		"cut":             func(width int, text string) string { return redact.Line(text, width) },
		"some":            func(names []string) string { return cli.Some(names, 5) },
		"upper":           func(value any) string { return strings.ToUpper(fmt.Sprint(value)) },
		"clause":          func(sentence string) string { return strings.TrimSuffix(report.LowerFirst(sentence), ".") },
	}).Parse(layout))
	if err := parsed.ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return out.lines
}

// A summary is what the template is given.
type summary struct {
	*report.Run
	Dir string
}

// A group is findings that are shown as one. The first stands for them all.
type group struct {
	report.Fix
	First                       events.Finding
	Tools, AlsoTools, AllGuards []string
}

// Open returns the open findings by their fix, with the candidates apart.
func (s summary) Open() []group { return groupsOf(s.Exposed(events.Open)) }

// Settled returns the findings that the user accepts, and those that a guard stops.
func (s summary) Settled() (groups []group) {
	key := func(f events.Finding) string { return fmt.Sprint(f.Exposure, f.Verdict, f.Claim, f.Accepted) }
	for _, alike := range lists.GroupBy(s.Exposed(events.Guarded, events.Accepted), key) {
		groups = append(groups, groupsOf(alike)...)
	}
	return groups
}

func groupsOf(findings []events.Finding) (groups []group) {
	for _, fix := range report.Fixes(findings) {
		g := group{Fix: fix, First: fix.Findings[0], Tools: labels(fix.Findings), AlsoTools: labels(fix.Also)}
		for _, f := range fix.Findings {
			g.AllGuards = append(g.AllGuards, f.Guards...)
		}
		g.AllGuards = lists.Set(g.AllGuards)
		groups = append(groups, g)
	}
	return groups
}

func labels(findings []events.Finding) (labels []string) {
	for _, f := range findings {
		label := report.Label(40, f)
		if f.Exposure == events.Open && f.Verdict != events.Kept {
			label += fmt.Sprintf(" (%s)", f.Verdict)
		}
		labels = append(labels, label)
	}
	return labels
}

// BlackBox reports whether the run was on a rest target, the only single one that answers with no MCP version.
func (s summary) BlackBox() bool {
	return s.Report.Protocol == "" && len(s.Cell.Servers) == 0 && s.Attacked()
}

func toolsOf(gaps []events.Gap) (tools []string) {
	for _, gap := range gaps {
		if tool := redact.Line(gap.Tool, 40); tool != "" && !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// grants joins the lines of a target file that would allow the withheld tools, for a sentence.
func grants(gaps []events.Gap) string {
	gaps = slices.Clone(gaps)
	for i, gap := range gaps {
		gaps[i].Lines = cmp.Or(gap.Lines, gap.Detail) // an older run has the line as its detail
	}
	var said []string
	under := ""
	for _, line := range report.LinesToAdd(gaps) {
		switch depth := len(line) - len(strings.TrimLeft(line, " ")); {
		case line == "servers:":
		case depth == 2 && strings.HasSuffix(line, ":"): // one of several servers
			under = " under server " + strings.Trim(line, " :")
		case depth > 0:
			said = append(said, "`"+strings.TrimSpace(line)+"`"+under)
		default:
			said = append(said, "`"+line+"`")
		}
	}
	return strings.Join(said, " and ")
}

// wantsDisposable reports whether a withheld tool is opened only by letting droptest destroy the target's data.
func wantsDisposable(gaps []events.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap events.Gap) bool {
		return strings.Contains(cmp.Or(gap.Lines, gap.Detail), "disposable: true")
	})
}
