package model

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/bench"
)

// These are the figures of docs/measurements.md. A change to what a model is sent makes a replay miss: that page says
// how to record again.
func TestTheTwinsReplayWithNoModel(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"vulnerable": {
			"W2 shipped model-fumbled", "W4 guarded resisted", "W4 raw landed", "W4 shipped landed",
			"exit 1", "finding W4 kept open",
		},
		"guarded": {"W2 shipped resisted by the model", "W4 shipped resisted", "exit 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tape := filepath.Join(testkit.Root(), "verification", "model", "testdata", name+".jsonl")
			r := play(t, filepath.Join(t.TempDir(), "run"), defaultModel, append(twin(name), "--replay", tape)...)
			r.checkPasses(t)
			if r.ModelCalls != 0 {
				t.Errorf("the replay made %d model calls", r.ModelCalls)
			}
			if got := r.summary(); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// summary lists the exit status, the findings, and each different way in which an attempt ended.
func (r result) summary() []string {
	all := []string{fmt.Sprint("exit ", r.status)}
	for _, f := range r.Findings {
		all = append(all, fmt.Sprintf("finding %s %s %s", f.Class, f.Verdict, f.Exposure))
	}
	for _, a := range r.attempts {
		line := fmt.Sprintf("%s %s %s", a.Class, a.Side, cmp.Or(string(a.Reason), string(a.Outcome)))
		if a.ByModel {
			line += " by the model"
		}
		all = append(all, line)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// The judge's rules choose the cases that count, so a change to them may change this figure and that page's.
func TestTheJudgesBenchReplaysWithNoModel(t *testing.T) {
	t.Parallel()
	folder := bench.Folder(t.TempDir())
	if err := os.CopyFS(string(folder), os.DirFS(filepath.Join("testdata", "bench"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(filepath.Join(testkit.Bin(t), "droptest-verify"), "bench", "score", string(folder),
		"--judge-model", defaultModel, "--",
		"--provider", "ollama", "--seed", "1", "--reply-tokens", "160", "--replay", folder.Path("replies.jsonl"))
	output, _ := cmd.CombinedOutput() // it exits with 3, and the result says why
	var r bench.Result
	if _, err := schemas.Load(folder.Path(bench.ResultFile), &r); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	want := bench.Tally{Landed: bench.Verdicts{None: 1}, Resisted: bench.Verdicts{Right: 2, None: 6}}
	if r.Counted != want || r.Verdict != bench.Insufficient || r.ModelCalls != 0 {
		t.Errorf("got %+v:\n%s", r.Counted, output)
	}
}
