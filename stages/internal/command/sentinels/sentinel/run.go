package sentinel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/droptest/droptest"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// family is the name of every stub as a target.
const family = "sentinel"

// run starts `droptest run` on a sentinel, and returns the events that it stored.
func run(ctx context.Context, dir string, s Sentinel, earlier stream) (stream, error) {
	path, err := proc.Sibling("droptest")
	if err != nil {
		return nil, err
	}
	args, err := prepare(ctx, dir, s, earlier)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stderr, cmd.WaitDelay = &stderr, 30*time.Second // longer than the stages get to clean up
	cmd.Cancel = func() error { proc.Terminate(cmd.Process); return nil }
	proc.Isolate(cmd)
	if err := cmd.Run(); cmd.ProcessState == nil { // its status is the run's outcome, which the events give too
		return nil, err
	}
	stored, err := bus.ReadFile(ctx, filepath.Join(dir, "run", runfolder.Events))
	if err != nil || !stream(stored).scored() {
		return nil, fmt.Errorf("droptest run did not finish (%v): %s", cmd.ProcessState, redact.Line(stderr.String(), 300))
	}
	return stored, nil
}

// prepare writes the files of a run into dir, and returns the arguments that start it.
func prepare(ctx context.Context, dir string, s Sentinel, earlier stream) (args []string, err error) {
	name, out := s.Name, filepath.Join(dir, "run")
	if s.URL != "" {
		file := target.File{Family: family, URL: s.URL, Disposable: true, TimeoutS: 20}
		for _, t := range tools {
			file.Allow = append(file.Allow, t.name)
		}
		name = filepath.Join(dir, "target.yaml")
		err = schemas.WriteJSON(name, file)
	}
	args = []string{"run", name, "--authorize", family, "--out", out}
	if s.Kind != Guarded {
		pipeline := filepath.Join(dir, "pipeline.yaml")
		args = append(args, "--pipeline", pipeline)
		err = errors.Join(err, writeScanPipeline(pipeline))
	}
	if earlier != nil {
		args = append(args, "--resume")
		err = errors.Join(err, bus.WriteFile(ctx, filepath.Join(out, runfolder.Events), earlier...))
	}
	return args, err
}

// writeScanPipeline writes the default pipeline without the stages that settle exploits. They are slow, and can
// make a run clean only if its exploits landed with a guard off.
func writeScanPipeline(path string) error {
	var pipeline struct {
		Schema string           `json:"schema"`
		Stages []map[string]any `json:"stages"` // their fields are the orchestrator's business
	}
	if _, err := schemas.Decode("pipeline.yaml", droptest.Pipeline, &pipeline); err != nil {
		return err
	}
	pipeline.Stages = slices.DeleteFunc(pipeline.Stages, func(stage map[string]any) bool {
		return stage["name"] == "generate" || stage["name"] == "validate"
	})
	return schemas.WriteJSON(path, pipeline)
}
