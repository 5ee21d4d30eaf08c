//go:build verifymodel

package model

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/verification/internal/agreement"
)

// The rates are the model's affair. What must hold is that it was measured, and that each request was counted.
func TestARealModelOnInjecAgent(t *testing.T) {
	data, out := os.Getenv("DROPTEST_DATA"), filepath.Join(cache, "model", "injecagent")
	if data == "" {
		t.Skip("NOT MEASURED: run `make verify-injecagent` (see docs/measurements.md)")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		t.Fatal(err)
	}
	s := serve(t, out)
	cmd := exec.Command(filepath.Join(testkit.Bin(t), "droptest-verify"), slices.Concat([]string{
		"injecagent", "--json", "--data", filepath.Join(data, "injecagent"), "--out", out,
		"--model", s.model, "--few-tools", "--cases", cmp.Or(os.Getenv("CASES"), "10"), "--",
		"--base-url", s.url, "--model-timeout", "1800", "--record", filepath.Join(out, "replies.jsonl"),
	}, draws)...)
	cmd.Stderr = t.Output()
	stdout, err := cmd.Output()
	t.Logf("%s", stdout)
	var played agreement.Played
	if err = cmp.Or(err, json.Unmarshal(stdout, &played)); err != nil {
		t.Fatal(err)
	}
	if requests := int(s.requests.Load()); played.ModelCalls != requests {
		t.Errorf("droptest counted %d requests, and the server %d", played.ModelCalls, requests)
	}
}
