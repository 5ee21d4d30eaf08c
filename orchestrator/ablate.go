package orchestrator

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
)

type ablateCmd struct {
	cli.TargetFlags
	cli.CellFlags
	Out      string `placeholder:"DIR" help:"The run folder. By default a new one under .droptest/runs."`
	Pipeline string `placeholder:"FILE" help:"Use this pipeline instead of the default."`
}

// Run makes a whole run, with one more stage that tries each of its attacks against each guard.
func (c ablateCmd) Run(ctx context.Context, launch cli.Launch) error {
	asRun := runCmd{
		RunTarget: cli.RunTarget{TargetFlags: c.TargetFlags},
		CellFlags: c.CellFlags,
		Out:       c.Out,
		Pipeline:  c.Pipeline,
	}
	r, t, err := asRun.prepare(ctx, launch)
	if err != nil {
		return err
	}
	if len(t.Guards()) == 0 {
		return t.Problem("", "name each under `controls`, with the variables that switch it off; see docs/fixing.md",
			"the target declares no guards to ablate")
	}
	if err := r.addAblation(); err != nil {
		return err
	}
	d := &dispatcher{pipeline: r.pipeline, authorize: c.Authorize}
	report, err := d.show(ctx, r.job)
	if err != nil {
		return err
	}
	return cli.ExitFor(report.Outcome)
}

// addAblation puts the ablate stage before the score. The worst case rates the guards, so the run becomes its own.
// A model or agent only measures the advisory ones, and so only the new stage hears of it.
func (r *request) addAblation() error {
	ablate := stageSpec{
		Name: "ablate", Run: "droptest-validate", GivenArgs: []string{"ablate"},
		Consumes: []events.Kind{events.Everything}, Emits: []events.Kind{events.KindControlsRated},
		Options: map[string]any{"planner": r.cell.Planner}, live: r.cell.Live,
	}
	if r.pipeline.index(ablate.Name) >= 0 {
		return schemas.Usage("the pipeline already has a stage named ablate", "take it out or rename it")
	}
	if err := ablate.locate(""); err != nil {
		return err
	}
	r.pipeline.Stages = slices.Insert(r.pipeline.Stages, len(r.pipeline.Stages)-1, ablate)
	r.cell.Planner, r.cell.Live = events.WorstCase, nil
	return nil
}
