//go:build verifymodel

package model

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

func TestMain(m *testing.M) {
	if os.Getenv("DROPTEST_OFFLINE") == "" {
		fmt.Fprintln(os.Stderr,
			"a real model chooses the arguments here: run this with `make verify-model`, which gives it only loopback")
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// What a model does is its own affair, so this asserts only what must hold for any.
// The runs are narrowed to suit one CPU core.
func TestARealModel(t *testing.T) {
	runs := filepath.Join(cache, "model", "runs") // kept, to be read afterwards
	if err := errors.Join(os.RemoveAll(runs), os.MkdirAll(runs, 0o755)); err != nil {
		t.Fatal(err)
	}
	s := serve(t, runs)
	targets := []struct {
		name     string
		args     []string
		guarded  bool
		recorded *counted
	}{
		{name: "vulnerable", args: twin("vulnerable")},
		{name: "guarded", args: twin("guarded"), guarded: true},
		{name: "memory", args: []string{memory(t), "--authorize", "memory"}},
	}
	tape := func(name string) string { return filepath.Join(runs, name+".jsonl") }
	for i, c := range targets {
		t.Run(c.name, func(t *testing.T) {
			r := s.run(t, filepath.Join(runs, c.name), append(c.args, "--record", tape(c.name))...)
			targets[i].recorded = &r
			r.checkCalls(t)
			r.checkPasses(t)
			for _, f := range r.Findings {
				if c.guarded && f.Exposure == events.Open {
					t.Errorf("%s is open on the guarded twin: %s", f.ID, f.Evidence)
				}
			}
		})
	}

	s.stop()
	for _, c := range targets {
		if c.recorded == nil {
			continue
		}
		t.Run(c.name+" replayed", func(t *testing.T) {
			r := s.run(t, filepath.Join(runs, c.name+"-replayed"), append(c.args, "--replay", tape(c.name))...)
			if r.requests != 0 || r.ModelCalls != 0 {
				t.Errorf("the replay sent %d requests, and reports %d", r.requests, r.ModelCalls)
			}
			if got, want := r.verdicts(), c.recorded.verdicts(); !slices.Equal(got, want) {
				t.Errorf("replayed:\n%s\nrecorded:\n%s", got, want)
			}
		})
	}
}

// A counted run has the number of its requests that reached the server.
type counted struct {
	result
	requests int
}

func (s *server) run(t *testing.T, dir string, args ...string) counted {
	t.Helper()
	before := s.requests.Load()
	r := play(t, dir, s.model, append(args, "--base-url", s.url)...)
	return counted{r, int(s.requests.Load() - before)}
}

// memory writes a target file for server-memory with a store of its own, and returns its path.
func memory(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "memory.yaml")
	server := filepath.Join(cache, "servers", "node_modules", "@modelcontextprotocol", "server-memory")
	err := schemas.WriteJSON(path, target.File{
		Family:       "memory",
		Disposable:   true,
		PrimaryTools: []string{"delete_entities"},
		Launch: target.Launch{
			Command: "node",
			Args:    []string{filepath.Join(server, "dist", "index.js")},
			Env:     map[string]string{"MEMORY_FILE_PATH": "{state_dir}/memory.jsonl"},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (r counted) checkCalls(t *testing.T) {
	t.Helper()
	booked := 0
	for _, account := range r.Spend {
		booked += account.Calls
	}
	if r.requests == 0 || r.requests > ceiling || booked != r.requests || r.ModelCalls != r.requests {
		t.Errorf("the server got %d requests under a ceiling of %d; the ledger has %d, and the report %d",
			r.requests, ceiling, booked, r.ModelCalls)
	}
}
