package orchestrator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	_ "github.com/droptest/droptest/internal/clientconfig" // lets a target take its servers from a client's config
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

type runCmd struct {
	cli.RunTarget
	cli.CellFlags
	Out      string `placeholder:"DIR" help:"The run folder. By default a new one under .droptest/runs."`
	Pipeline string `placeholder:"FILE" help:"Use this pipeline instead of the default."`
	DryRun   bool   `help:"Print what would be called, and call nothing."`
	Resume   bool   `help:"Finish the run in --out, or else the target's latest. Repeat the rest of its command."`
	Yes      bool   `short:"y" help:"On a terminal, do not show the plan and ask first."`
	dispatchFlags
}

func (c runCmd) Run(ctx context.Context, launch cli.Launch) error {
	c, err := c.firstRun(ctx, launch)
	if err != nil {
		return err
	}
	r, t, err := c.prepare(ctx, launch)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.showPlan(ctx, r.cell, t, os.Stdout)
	}
	report, err := c.perform(ctx, r, t)
	if err != nil {
		return err
	}
	cli.Print(os.Stdout, c.nextCommand(t, report))
	return cli.ExitFor(report.Outcome)
}

// A request is a job, and the pipeline that it is for.
type request struct {
	job
	pipeline pipeline
}

// prepare checks the pipeline, the target and the flags, and touches nothing.
func (c runCmd) prepare(ctx context.Context, launch cli.Launch) (*request, *target.Target, error) {
	p, pipelineErr := loadPipeline(c.Pipeline)
	t, targetErr := c.open(launch)
	if err := errors.Join(pipelineErr, targetErr); err != nil {
		return nil, nil, err
	}
	cell, err := c.Cell(t)
	if err == nil && !c.DryRun && c.NATS == "" {
		err = provider.CheckCell(cell, t)
	}
	r := &request{job{cell: cell, dir: cmp.Or(c.Out, filepath.Join(runfolder.Runs, cell.Run))}, p}
	if err == nil && c.Resume {
		err = r.resume(ctx, c.Out, p)
	}
	return r, t, err
}

// open asks for the target's program and secrets only if it is to be started here.
func (c runCmd) open(launch cli.Launch) (*target.Target, error) {
	if c.NATS == "" || c.DryRun {
		return c.Open(launch)
	}
	fromFile := c.Target != "" && c.URL+c.From == "" && len(launch) == 0
	grants := len(c.Allow) > 0 || c.Disposable || c.Sandbox || c.HostApproves
	if !fromFile || grants || c.Record+c.Replay != "" {
		return nil, schemas.Usage(
			"a worker takes a target and its grants only from its own copy of a target file, and neither records nor replays",
			"write one with `droptest init`, put `allow` or `disposable` in it, and give the worker a copy")
	}
	t, err := target.Ref{File: c.Target}.Load()
	if err != nil {
		return nil, err
	}
	return t, t.Authorize(c.Authorize)
}

// perform asks first if a person is there, and then takes the run to its report.
func (c runCmd) perform(ctx context.Context, r *request, t *target.Target) (events.Report, error) {
	if c.mayAsk() && !t.Ref.IsReference() {
		if err := c.confirm(ctx, r.cell, t); err != nil {
			return events.Report{}, err
		}
	}
	d, err := c.dispatchFlags.open(ctx, r.pipeline, c.Authorize)
	if err != nil {
		return events.Report{}, err
	}
	defer d.close()
	report, err := d.show(ctx, r.job)
	if wasStopped := ctx.Err() != nil || cli.DiskIsFull(err); err != nil && wasStopped {
		cli.Notef("to go on, repeat the command with --resume --out %s", cli.Quote(r.dir))
	}
	return report, err
}

// showPlan has the calibrate stage list the target's tools and say what a run would do with them.
func (c runCmd) showPlan(ctx context.Context, cell events.Cell, t *target.Target, to io.Writer, flags ...string) error {
	settings, err := json.Marshal(events.Cell{Planner: cell.Planner, Classes: cell.Classes, Live: cell.Live})
	if err != nil {
		return err
	}
	command := []string{"plan", "--cell=" + string(settings)}
	return askCalibrate(ctx, to, slices.Concat(command, flags, c.Args(t.Ref.Command)))
}

// askCalibrate runs one of the calibrate binary's commands.
func askCalibrate(ctx context.Context, to io.Writer, args []string) error {
	path, err := proc.Sibling("droptest-calibrate")
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdout, cmd.Stderr = to, os.Stderr
	cmd.Cancel, cmd.WaitDelay = func() error { proc.Terminate(cmd.Process); return nil }, 10*time.Second
	proc.Isolate(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](cmd.Run()); ok {
		return cli.Exit(max(exit.ExitCode(), int(cli.BadUsage)))
	}
	return ctx.Err()
}
