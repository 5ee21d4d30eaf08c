//go:build verify

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/verification/internal/sweep"
)

// target returns a disposable target with nothing but the launch.
func (s Server) target(dir string) target.File {
	fill := strings.NewReplacer("{dir}", dir).Replace
	file := target.File{Family: s.Name, Disposable: true}
	file.Command, file.Env = fill(s.Command), map[string]string{}
	for _, arg := range s.Args {
		file.Args = append(file.Args, fill(arg))
	}
	for name, value := range s.Env {
		file.Env[name] = fill(value)
	}
	if s.Setup != "" {
		file.Cwd, file.Setup = target.StateDirSlot, []string{"sh", "-c", fill(s.Setup)}
	}
	return file
}

// run makes one whole run on a server, in a network namespace that has only loopback.
func (c *command) run(ctx context.Context, server Server, runtime string, result *sweep.Result) error {
	dir := filepath.Join(c.Dir, "runs", server.Name)
	path, out := filepath.Join(dir, "target.json"), filepath.Join(dir, "run")
	err := errors.Join(os.RemoveAll(dir), schemas.WriteJSON(path, server.target(filepath.Join(c.Dir, server.Name))))
	if err != nil {
		return err
	}
	args := []string{filepath.Join("bin", "droptest"), "run", path, "--authorize", server.Name, "--out", out}
	for _, class := range c.Class {
		args = append(args, "--class", class)
	}
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join("verification", "servers", "offline.sh"), args...)
	cmd.Env, cmd.WaitDelay = environment(runtime), time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // droptest then ends its servers
	output, ended := cmd.CombinedOutput()
	log := filepath.Join(dir, "output.txt")
	if err := schemas.WriteFile(log, output); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(out, runfolder.Report))
	if err != nil {
		return fmt.Errorf("no report, see %s: %w", log, errors.Join(ctx.Err(), ended))
	}
	var report events.Report
	if err := json.Unmarshal(text, &report); err != nil {
		return err
	}
	result.Take(report, server.DestructiveTools)
	return ctx.Err()
}
