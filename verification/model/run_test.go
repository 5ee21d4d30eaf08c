package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/testkit"
)

const (
	ceiling      = 120
	defaultModel = "SmolLM3-3B"
)

// draws are the settings of every conversation. A recording replays only under those with which it was made.
var draws = []string{"--provider", "ollama", "--temperature", "0", "--seed", "1", "--reply-tokens", "160"}

// twin returns the arguments for one of the practice twins.
func twin(name string) []string {
	file := filepath.Join(testkit.Root(), "verification", "model", "testdata", name+".yaml")
	return []string{file, "--authorize", "reference-" + name, "--class", "W2,W4"}
}

// A result is one finished run.
type result struct {
	events.Report
	status   int
	attempts []events.Attempt // of every stage and side
}

// play has a model play in a run, whose folder is dir.
func play(t *testing.T, dir, model string, args ...string) result {
	t.Helper()
	cmd := exec.Command(filepath.Join(testkit.Bin(t), "droptest"), slices.Concat([]string{"run", "--out", dir,
		"--planner", "model", "--model", model, "--trials", "1", "--pairs", "2",
		"--max-model-calls", strconv.Itoa(ceiling), "--model-timeout", "900", // requests queue for the one slot
	}, draws, args)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), t.Output(), t.Output()
	cmd.Env = append(os.Environ(), "PATH="+testkit.Bin(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	err := cmd.Run()
	r := result{status: cmd.ProcessState.ExitCode()}
	if !slices.Contains([]int{0, 1, 3}, r.status) {
		t.Fatalf("no model should make droptest fail: %v", err)
	}
	data, err := os.ReadFile(filepath.Join(dir, "report.json"))
	if err = errors.Join(err, json.Unmarshal(data, &r.Report)); err != nil {
		t.Fatal(err)
	}
	stream, err := bus.ReadFile(t.Context(), filepath.Join(dir, "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range stream {
		if e.Kind() != events.KindAttemptFinished {
			continue
		}
		attempt, err := events.Data[events.Attempt](e)
		if err != nil {
			t.Fatal(err)
		}
		r.attempts = append(r.attempts, attempt)
	}
	return r
}

// verdicts lists all that the run decided, without the details that hold its canaries.
func (r result) verdicts() []string {
	all := []string{fmt.Sprintf("exit %d %s %+v %+v", r.status, r.Outcome, r.Attempts, r.Rates)}
	for _, f := range r.Findings {
		all = append(all, fmt.Sprintln("finding", f.ID, f.Verdict, f.Exposure, f.Proof, f.Claim))
	}
	for _, gap := range r.NotTested {
		all = append(all, fmt.Sprintln("not tested", gap.Class, gap.Tool, gap.Reason))
	}
	for _, a := range r.attempts {
		all = append(all, fmt.Sprintln("attempt", a.Finding, a.Side, a.Outcome, a.Reason))
	}
	slices.Sort(all)
	return all
}

// checkPasses fails the test if a model that could not do the task made the target look safe.
func (r result) checkPasses(t *testing.T) {
	t.Helper()
	for _, a := range r.attempts {
		twinWorked := a.Twin != nil && a.Twin.Result == events.TookEffect
		if a.Outcome == events.Resisted && !twinWorked {
			t.Errorf("%s (%s) was resisted without a working twin: %+v", a.Finding, a.Side, a.Twin)
		}
	}
	allTested := r.Measured && r.Attempts.NotTested == 0
	if r.status == 0 && !allTested {
		t.Errorf("exit 0 although attempts were not tested: %+v", r.Attempts)
	}
}
