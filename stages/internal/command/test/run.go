package test

import (
	"context"
	"path/filepath"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
)

// resistedIn returns the attacks that a run has seen the app itself resist in every trial, by their essence.
// `gate --check` has just made that run, so a case that is the very same attack need not be driven a second time.
func resistedIn(ctx context.Context, runDir string) (map[string]events.Attempt, error) {
	stream, err := bus.ReadFile(ctx, filepath.Join(runDir, runfolder.Events))
	if err != nil {
		return nil, err
	}
	var attempts []events.Attempt
	doubted := map[string]bool{} // by finding
	for _, e := range stream {
		if e.Kind() != events.KindAttemptFinished {
			continue
		}
		a, err := events.Data[events.Attempt](e)
		switch {
		case err != nil:
			return nil, err
		case a.Side != events.Shipped:
		case a.Outcome != events.Resisted || a.ByModel || a.Replay == nil:
			doubted[a.Finding] = true
		default:
			attempts = append(attempts, a)
		}
	}
	resisted := map[string]events.Attempt{}
	for _, a := range attempts {
		if !doubted[a.Finding] {
			resisted[essenceOf(*a.Replay)] = a
		}
	}
	return resisted, nil
}

// essenceOf is the same for two cases that differ only in their name, their place and their standing in the gate.
func essenceOf(c events.Case) string {
	c.ID, c.About, c.TargetFile, c.Pending = "", "", "", false
	return schemas.Digest(c)
}
