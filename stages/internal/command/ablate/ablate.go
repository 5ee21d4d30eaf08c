// Package ablate is the stage that `droptest ablate` adds to the pipeline, before the score.
//
// It waits for the run's cases, drives each with chosen guards of the app switched off, and emits controls.rated.
package ablate

import (
	"context"
	"os"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/stages"
)

// Command holds the flags. All but Bus are for the orchestrator, which parses them again.
type Command struct {
	cli.TargetFlags
	cli.CellFlags
	Out      string `placeholder:"DIR" help:"The run folder. By default a new one under .droptest/runs."`
	Pipeline string `placeholder:"FILE" help:"Use this pipeline instead of the default."`
	Bus      bool   `hidden:"" help:"Take the orchestrator's handshake on stdin."`
}

// Run serves the stage if the orchestrator started it, and otherwise hands the command to the orchestrator.
func (c Command) Run(ctx context.Context) error {
	if c.Bus {
		stage := stages.Stage{Name: "validate ablate", Consumes: events.Everything, New: newCollector}
		return stages.Flags{Bus: true}.Serve(ctx, stage, nil, nil)
	}
	for name, key := range provider.Held() {
		_ = os.Setenv(name, key) // it came from this environment, and the orchestrator withdraws it again
	}
	return cli.HandOver("droptest", os.Args[1:])
}

// Help gives the examples in --help.
func (Command) Help() string {
	return cli.Examples(
		"droptest ablate reference:guarded",
		"droptest ablate notes.yaml --authorize notes --out ablation",
	)
}

type collector struct {
	env *stages.Env
	run scanned
	// The run itself is the worst case's, which rates the guards. This planner only measures the advisory ones.
	Planner events.Planner `json:"planner,omitempty"`
}

func newCollector(env *stages.Env) (stages.Handler, error) {
	c := &collector{env: env}
	return c, env.Options(c)
}

func (c *collector) Handle(_ context.Context, in events.Event, _ stages.Emit) error {
	err := c.run.take(in)
	if err == nil && in.Kind() == events.KindTargetCalibrated {
		_, err = c.open() // so that a mistake in the model's settings stops the run early
	}
	return err
}

func (c *collector) Finish(ctx context.Context, emit stages.Emit) error {
	if _, done := stages.Recall[events.ControlsRated](c.env, ""); done {
		return nil
	}
	a, err := c.open()
	if err != nil {
		return err
	}
	if err := emit("", a.rate(ctx)); err != nil || a.obstacle == nil {
		return err
	}
	return a.obstacle
}

func (c *collector) open() (*ablation, error) {
	cell := c.run.cell
	cell.Planner = c.Planner
	app, err := c.env.Target(cell)
	if err != nil {
		return nil, err
	}
	app.Quiet = true // the scan has announced the unguarded variants
	players, err := c.env.Players(cell)
	return newAblation(c.run, app, players), err
}
