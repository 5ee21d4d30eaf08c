package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/testkit"
)

const firstRun = "plan/runs/deletes/1"

// inFolder moves the test to a folder with these in it: plan and again, copies of the first release's campaign;
// open, its run; short, the start of that run; and junk, empty and mixed, which hold no one run.
func inFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	campaign := os.DirFS(testkit.StoredV1("campaign"))
	err := errors.Join(os.CopyFS("plan", campaign), os.CopyFS("again", campaign))
	stream := []byte(testkit.Read(t, firstRun+"/events.jsonl"))
	for dir, text := range map[string][]byte{
		"open":  stream,
		"short": stream[:bytes.IndexByte(stream, '\n')+1],
		"junk":  []byte("not an event\n"),
		"empty": nil,
		"mixed": append([]byte(testkit.Read(t, "plan/events.jsonl")), stream...),
	} {
		err = errors.Join(err, os.Mkdir(dir, 0o700), os.WriteFile(dir+"/events.jsonl", text, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func exits(t *testing.T, want int, c Command) {
	t.Helper()
	err := c.Run(t.Context())
	if exit, _ := errors.AsType[cli.Exit](err); int(exit) != want || (err == nil) != (want == 0) {
		t.Fatalf("%+v: want exit %d, got %v", c, want, err)
	}
}

func TestTheFirstReleasesEventsGiveItsReport(t *testing.T) {
	inFolder(t)
	exits(t, 1, Command{Dirs: []string{"open"}})
	if got := testkit.Read(t, "open/guard.yaml"); got != testkit.Read(t, firstRun+"/guard.yaml") {
		t.Errorf("guard.yaml differs:\n%s", got)
	}
	if got, want := verdictsIn(t, "open"), verdictsIn(t, firstRun); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// verdictsIn returns a run's report without its advice, and without the fields that the first release lacked.
func verdictsIn(t *testing.T, dir string) (report events.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(testkit.Read(t, dir+"/report.json")), &report); err != nil {
		t.Fatal(err)
	}
	report.Protocols, report.Servers, report.Assessment = nil, nil, events.Assessment{}
	for i := range report.Findings {
		report.Findings[i].Advice = events.Advice{}
	}
	return report
}

func TestSeveralRunsShareAPageAndTheWorstExitStatus(t *testing.T) {
	inFolder(t)
	exits(t, 3, Command{Dirs: []string{"short"}})
	exits(t, 1, Command{Dirs: []string{"short", "plan", "./short"}})
	got := testkit.Read(t, ".droptest/report/report.md")
	counted := strings.Contains(got, "2 runs: 1 with open findings, 1 undecided, 0 clean")
	if open := strings.Index(got, firstRun); !counted || open < 0 || open > strings.Index(got, "`short`") {
		t.Errorf("got:\n%s", got)
	}
}

func TestCampaignsAreWrittenUpWithTheirTrend(t *testing.T) {
	golden, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	inFolder(t)
	tally := testkit.Read(t, "plan/campaign.json")
	exits(t, 0, Command{Dirs: []string{"plan"}})
	if got := testkit.Read(t, "plan/campaign.json"); got != tally {
		t.Errorf("the tally differs:\n%s", got)
	}
	exits(t, 0, Command{Dirs: []string{"plan", "again", "plan"}, Out: "both"})
	for _, name := range []string{"report.md", "campaign.csv"} {
		testkit.Golden(t, filepath.Join(golden, name), []byte(testkit.Read(t, "both/"+name)))
	}
	if !strings.Contains(testkit.Read(t, "both/report.html"), "<h2>Trends</h2>") {
		t.Error("the page has no trend")
	}
}

func TestBadInputWritesNothing(t *testing.T) {
	inFolder(t)
	for want, c := range map[string]Command{
		"no events.jsonl in nowhere": {Dirs: []string{"open", "nowhere"}, Out: "none"},
		"not a droptest event":       {Dirs: []string{"open", "junk"}, Out: "none"},
		"holds no droptest events":   {Dirs: []string{"empty"}, Out: "none"},
		"several runs":               {Dirs: []string{"mixed"}, Out: "none"},
		"short is the folder of a":   {Dirs: []string{"open"}, Out: "short"},
		"again is the folder of a":   {Dirs: []string{"plan"}, Out: "again"},
	} {
		if err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if _, err := os.Stat(filepath.Join(c.Out, "report.html")); err == nil {
			t.Errorf("%+v wrote a page", c)
		}
	}
}
