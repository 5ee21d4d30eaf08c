package ci

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/report"
)

func runWith(exposure events.Exposure, verdict events.Verdict) *report.Run {
	f := events.Finding{
		ID: "W4-1", Class: events.W4, Tool: "[a]{0}<b>", Proof: events.EffectConfirmed,
		Exposure: exposure, Verdict: verdict,
	}
	return &report.Run{Report: events.Report{Measured: true, Findings: []events.Finding{f}}}
}

// junitCounts returns the tests, failures, errors and skips.
func junitCounts(t *testing.T, run *report.Run) string {
	t.Helper()
	var suites junitSuites
	text, err := JUnit(run)
	if err == nil {
		err = xml.Unmarshal(text, &suites)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(suites.Suite.Tests, suites.Suite.Failures, suites.Suite.Errors, suites.Suite.Skipped)
}

type sarifRun struct {
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []struct {
		Level        string
		Message      struct{ Text string }
		Suppressions []any
	}
}

func sarifOf(t *testing.T, run *report.Run) sarifRun {
	t.Helper()
	var document struct{ Runs []sarifRun }
	text, err := SARIF(run)
	if err == nil {
		err = json.Unmarshal(text, &document)
	}
	if err != nil {
		t.Fatal(err)
	}
	return document.Runs[0]
}

func TestHowAFindingShows(t *testing.T) {
	for _, c := range []struct {
		exposure     events.Exposure
		verdict      events.Verdict
		junit, sarif string
	}{
		{events.Open, events.Kept, "1 1 0 0", "error"},
		{events.Open, events.Undecided, "1 0 1 0", "warning"},
		{events.Open, events.Rejected, "1 0 1 0", ""},
		{events.Accepted, events.Kept, "1 0 0 1", "warning suppressed"},
		{events.Guarded, events.Kept, "1 0 0 0", ""},
		{events.Guarded, events.Unproven, "1 0 1 0", ""},
	} {
		run, shown := runWith(c.exposure, c.verdict), ""
		for _, result := range sarifOf(t, run).Results {
			shown += result.Level + strings.Repeat(" suppressed", len(result.Suppressions))
		}
		if counts := junitCounts(t, run); counts != c.junit || shown != c.sarif {
			t.Errorf("%+v: got %q and %q", c, counts, shown)
		}
	}
}

func TestWhatWasNotTestedNeverPasses(t *testing.T) {
	run := &report.Run{Planned: events.ScanPlanned{Checked: []events.Class{events.W1}}}
	run.Report.Measured, run.Report.Coverage.Excluded = true, []string{"pay"}
	if counts := junitCounts(t, run); counts != "2 0 0 1" || !sarifOf(t, run).Invocations[0].ExecutionSuccessful {
		t.Errorf("with no gap: %s", counts)
	}
	gap := events.Gap{Tool: "send", Obstacle: events.Obstacle{Reason: events.TwinRefused}}
	run.Report.NotTested = []events.Gap{gap, gap}
	got := sarifOf(t, run)
	isUploadable := got.Invocations[0].ExecutionSuccessful
	if counts := junitCounts(t, run); counts != "3 0 1 1" || !isUploadable || len(got.Results) != 1 {
		t.Errorf("with a gap: %s, and %+v", counts, got)
	}
}

func TestAToolsNameMakesNoLinkInSARIF(t *testing.T) {
	got := sarifOf(t, runWith(events.Open, events.Kept)).Results[0].Message.Text
	if !strings.HasPrefix(got, `\[a\]{{0}}<b>`) {
		t.Errorf("got %q", got)
	}
}

func TestEachFlowIsATestOfItsOwnAndEachProbeHasItsOwnHelp(t *testing.T) {
	run := runWith(events.Open, events.Kept)
	of := func(probe, source string) events.Finding {
		f := run.Report.Findings[0]
		f.Class, f.Probe, f.Source, f.Tool = events.W6, probe, source, "post"
		return f
	}
	const flow = "private-data-reaches-outsiders"
	run.Report.Findings = []events.Finding{of(flow, "notes"), of(flow, "files"), of("reply-shows-a-secret", "")}
	if got := junitCounts(t, run); got != "3 3 0 0" {
		t.Errorf("got %s", got)
	}
	if got := sarifOf(t, run).Results[1].Message.Text; !strings.HasPrefix(got, "files -> post: ") {
		t.Errorf("got %s", got)
	}
	if text, _ := SARIF(run); !strings.Contains(string(text), "Take secrets out of every reply") {
		t.Errorf("got %s", text)
	}
}
