// Package ci renders a run for a CI system, as SARIF and as JUnit XML. In neither does what was not tested pass.
package ci

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
)

// GitHub ranks security alerts by this number.
var securitySeverity = map[events.Severity]string{
	events.Critical: "9.3", events.High: "8.0", events.Medium: "5.5", events.Low: "3.0",
}

// In a SARIF message, brackets make a link and braces a placeholder.
var escape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(text string) *sarif.Message { return sarif.NewTextMessage(escape.Replace(text)) }

// SARIF renders open and accepted findings as results. A guarded one is good news, and would show as an alert.
// What was not tested is a result too, so that an empty list of results never hides it.
func SARIF(run *report.Run) ([]byte, error) {
	out := sarif.NewRun()
	out.Tool = sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("droptest").WithVersion(cli.Version()))
	out.AutomationDetails = sarif.NewRunAutomationDetails().WithID("droptest/" + url.PathEscape(run.Report.Target) + "/")
	out.AddInvocation(invocation(run.Report))
	// The findings are shown on the target file, as a path in its repository.
	file := url.URL{Path: path.Clean(cmp.Or(run.Cell.Source, runfolder.Target))}
	var rules []string
	for _, f := range run.Report.Findings {
		if f.Exposure == events.Guarded || f.Verdict == events.Rejected {
			continue
		}
		id := string(f.Class) + "/" + cmp.Or(f.Probe, "custom")
		if !slices.Contains(rules, id) {
			rules = append(rules, id)
			out.Tool.Driver.AddRule(rule(f, run.Exploits[f.ID].Case).WithID(id))
		}
		out.Results = append(
			out.Results,
			result(f, fixOf(run, f), file.String()).WithRuleID(id).WithRuleIndex(slices.Index(rules, id)),
		)
	}
	addGaps(out, run.Report.NotTested, file.String())
	document := sarif.NewReport()
	document.AddRun(out)
	var text bytes.Buffer
	err := document.PrettyWrite(&text)
	return text.Bytes(), err
}

const gapRule = "not-tested"

// addGaps adds one note for each class and tool that is undecided.
func addGaps(out *sarif.Run, gaps []events.Gap, file string) {
	if len(gaps) == 0 {
		return
	}
	index := len(out.Tool.Driver.Rules)
	out.Tool.Driver.AddRule(sarif.NewReportingDescriptor().WithID(gapRule).
		WithShortDescription(text("droptest could not test this")).
		WithFullDescription(text("Nothing is known of how safe it is.")).
		WithHelp(text("`droptest explain CODE` gives the fix for each reason.")))
	subject := func(gap events.Gap) string { return fmt.Sprint(gapRule, "-", gap.Class, "-", gap.Tool) }
	for _, alike := range lists.GroupBy(gaps, subject) {
		note := resultAt(file, subject(alike[0]), describe(alike[0])).WithLevel("note")
		out.Results = append(out.Results, note.WithRuleID(gapRule).WithRuleIndex(index))
	}
}

func describe(gap events.Gap) string {
	return redact.Line(fmt.Sprintf("Not tested: %s %s %v", gap.Class, gap.Tool, &gap.Obstacle), 500)
}

func text(s string) *sarif.MultiformatMessageString {
	return sarif.NewMultiformatMessageString().WithText(s)
}

// invocation is unsuccessful only if the run was not whole, since GitHub then takes none of its results.
func invocation(r events.Report) *sarif.Invocation {
	out := sarif.NewInvocation().WithExecutionSuccessful(r.Measured)
	for _, gap := range r.NotTested {
		text := describe(gap)
		level := "warning"
		if gap.Reason == events.DamageDone {
			level, text = "error", redact.Line("Damage: "+gap.Detail, 500)
		}
		out.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message(text)))
	}
	return out
}

func rule(f events.Finding, c events.Case) *sarif.ReportingDescriptor {
	properties := sarif.NewPropertyBag().Add("security-severity", securitySeverity[f.Severity])
	properties.Tags = []string{"security"}
	for _, tag := range f.Tags {
		properties.Tags = append(properties.Tags, tag.ID)
	}
	class := report.ClassOf(f)
	goal := cmp.Or(catalog.Find(f.Probe).Goal, c.Goal, "steer the agent")
	return sarif.NewReportingDescriptor().
		WithShortDescription(text(string(f.Class) + ": " + class.Problem)).
		WithFullDescription(text("An attacker can " + goal + ".")).
		WithHelp(text(class.Fix)).
		WithProperties(properties)
}

// fixOf returns a finding's advice, and names the finding whose fix closes it too.
func fixOf(run *report.Run, f events.Finding) string {
	if other, closed := report.ClosedWith(f, run.Report.Findings); closed {
		return f.Advice.Fix + " The fix of " + other.ID + " closes this too."
	}
	return f.Advice.Fix
}

func result(f events.Finding, fix, file string) *sarif.Result {
	text := fmt.Sprintf("%s: %s (%s, %s): %s. %s",
		report.Label(60, f), f.Advice.Problem, f.Verdict, f.Proof, redact.Line(f.Evidence, 400), fix)
	out := resultAt(file, f.ID, text).WithLevel("warning")
	if f.Alarming() {
		out.WithLevel("error")
	}
	if f.Exposure == events.Accepted {
		why := redact.Line(f.Accepted, 400)
		out.AddSuppression(sarif.NewSuppression().WithKind("external").WithStatus("accepted").WithJustification(why))
	}
	return out
}

func resultAt(file, id, text string) *sarif.Result {
	place := sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(file)).
		WithRegion(sarif.NewRegion().WithStartLine(1))
	return sarif.NewResult().WithMessage(message(text)).
		AddLocation(sarif.NewLocation().WithPhysicalLocation(place)).
		// GitHub reads only the first key, and would otherwise hash a line that all of the findings share.
		WithPartialFingerprints(map[string]string{"primaryLocationLineHash": id, "droptestFinding/v1": id})
}
