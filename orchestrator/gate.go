package orchestrator

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/orchestrator/internal/gate"
	"github.com/droptest/droptest/schemas/target"
)

type gateCmd struct {
	runCmd
	gate.Options
}

func (c gateCmd) Run(ctx context.Context, launch cli.Launch) error {
	g, err := gate.Open(ctx, c.Options)
	if err != nil {
		return err
	}
	if _, err := os.Stat(g.TargetPath()); err == nil && !c.Given(launch) {
		c.Target = g.TargetPath()
	}
	if own, err := (target.Ref{File: g.TargetPath()}).Load(); err == nil && c.Check {
		standsInForIt := own.Sandbox && c.Target != g.TargetPath()
		c.Sandbox = c.Sandbox || standsInForIt
	}
	c.Pairs = cmp.Or(c.Pairs, 3) // a gate runs often
	r, t, err := c.prepare(ctx, launch)
	if err == nil {
		err = g.Aim(t, r.cell.Classes)
	}
	if err != nil {
		return err
	}
	if !t.IsSet() {
		r.cell.Target.Learned = cmp.Or(r.cell.Target.Learned, g.Learned())
	}
	if c.DryRun {
		return c.showPlan(ctx, r.cell, t, os.Stdout)
	}
	if c.Check && c.Out == "" {
		r.dir = filepath.Join(os.TempDir(), "droptest-check-"+r.cell.Run)
	}
	report, err := c.perform(ctx, r, t)
	if err != nil {
		return err
	}
	if len(report.Damage) > 0 { // the cases would call the same tool again, and a baseline would excuse it
		cli.Notef("the run changed records that were not its own, so no gate was written or checked")
		return cli.ExitFor(report.Outcome)
	}
	if !report.Measured {
		cli.Notef("the run measured nothing, or was cut short, so no gate was written or checked")
		return cli.NotTested
	}
	measured, err := gate.ReadRun(ctx, t, r.dir, report)
	if err != nil {
		return err
	}
	if c.Check {
		return g.Judge(ctx, measured, append(c.afterRun(r.dir, report), c.testArgs(t)...))
	}
	return g.Write(ctx, measured)
}

// testArgs hands the run's target to `droptest test`, which takes a file by a flag.
func (c gateCmd) testArgs(t *target.Target) []string {
	flags := c.RunTarget
	flags.Target = ""
	return append([]string{"--target=" + c.Target}, flags.Args(t.Ref.Command)...)
}

// afterRun lets `droptest test` take results from the run. A resumed one may have seen an older server, and the
// cases are always driven by the worst case.
func (c gateCmd) afterRun(dir string, report events.Report) []string {
	if c.Resume || report.Planner != events.WorstCase {
		return nil
	}
	return []string{"--after-run=" + dir}
}
