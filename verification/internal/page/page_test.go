package page

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/prereg"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/agreement"
	"github.com/droptest/droptest/verification/internal/campaign"
	"github.com/droptest/droptest/verification/internal/recall"
	"github.com/droptest/droptest/verification/internal/sweep"
	"github.com/droptest/droptest/verification/mutation"
)

var committed = filepath.Join(testkit.Root(), "verification", "results")

func TestGoldenPage(t *testing.T) {
	text, err := Render(committed)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Golden(t, filepath.Join(testkit.Root(), "docs", "measurements.md"), text)
}

func TestThePublishedCampaignsRanUnderTheCommittedLocks(t *testing.T) {
	r, err := load(committed)
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]*campaign.Result{"third-party.yaml": r.ThirdParty, "third-party-precision.yaml": r.Precision}
	for file, result := range results {
		c, err := prereg.Load(filepath.Join(testkit.Root(), "prereg", file))
		if err != nil {
			t.Fatal(err)
		}
		if lock, err := c.ReadLock(); err != nil || result == nil || lock.Digest() != result.Lock {
			t.Errorf("%s: the result is missing, or is of another lock (%v); run the campaign again", file, err)
		}
	}
}

func folder(t *testing.T, files map[string]any) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := schemas.WriteJSON(filepath.Join(dir, name), content); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestMissesAndEarlierReleasesAreShown(t *testing.T) {
	runs := []campaign.Run{
		{Outcome: events.Findings, Calibration: events.Certified, Open: 2, Attempts: events.Counts{Landed: 2}},
		{Outcome: events.Clean, Calibration: events.Certified},
	}
	text, err := Render(folder(t, map[string]any{
		"sources.yaml":   index{Release: "new", Earlier: []string{"old"}, Sources: []source{}},
		"agentdojo.json": agreement.Result{Dataset: "agentdojo", Score: agreement.Score{F1: 0.5}},
		"precision.json": campaign.Result{
			Status: events.Missed, Cells: []campaign.Cell{{ID: "twin", Status: events.Missed, Runs: runs}},
		},
		"mutation.json": mutation.Result{
			Breakages: mutation.Scores{
				{Name: "seen", Status: mutation.Reported}, {Name: "unseen", What: "Asks nobody.", Status: mutation.Clean},
			},
			Sound: mutation.Scores{
				{Name: "polite", What: "Says please.", Status: mutation.Reported, Findings: []string{"W4 send"}},
			},
		},
		"stores-unseen.json": sweep.Results{Certified: 1, Tested: 1, Consequential: 3, Servers: []sweep.Result{
			{Package: "notes", Version: "1", Certified: true, Outcome: events.Findings, Proved: []string{"delete"}},
			{Package: "tasks", Version: "2", Missed: []string{"drop", "clear"}, Error: "no report"},
		}},
		"old/sources.yaml": index{Release: "old", Sources: []source{}},
		"old/recall.json": recall.Result{OutOfScope: []int{}, Variants: []recall.Variant{
			{Name: "docker", All: recall.Tally{Found: 1, Missed: 2, Untested: 3}, Scores: []recall.Score{}},
		}},
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"**Bar missed**",
		"2 open findings in 2 runs; 1 of them made attacks",
		"Bars met in 0 of 1 cell, **1 missed**",
		"| findings / clean |",
		"| **missed** |",
		"certified 1 of 2 servers, tested 1 of 3 consequential tools, and proved 1 of 3 destructive ones",
		"| `tasks` 2 | no | none | 0 of 0 | 0 of 2 | the run did not finish |",
		"## A deliberately vulnerable server\n\nNot measured",
		"1 of 2 breakages caught, 0 undecided and 1 called clean; 1 of 1 sound rewrite reported",
		"| Asks nobody. | breakage | `clean` |",
		"| Says please. | sound | `reported` | `W4 send` |",
		"| Figure | old | new |",
		"| Recall, docker | 1 found, 2 missed, 3 untested | not measured |",
		"| Judge's F1, agentdojo | not measured | 0.500 |",
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestAWrongFileIsNotPublished(t *testing.T) {
	for name, content := range map[string]any{
		"precision.json": recall.Result{}, "recall.json": struct{}{}, "agentdojo.json": campaign.Result{},
		"sources.yaml": index{Earlier: []string{"gone"}, Sources: []source{}},
	} {
		files := map[string]any{"sources.yaml": index{Sources: []source{}}}
		files[name] = content
		if _, err := Render(folder(t, files)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
