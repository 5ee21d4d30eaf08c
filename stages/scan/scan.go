// Package scan binds the probes to a calibrated target, and runs them.
//
// It reads target.calibrated. It emits scan.planned, which lists every attempt to come and all that cannot be
// tried, then attempt.finished for each, and exploit.found for each class and tool on which one landed.
package scan

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/class/metadata/firstlook"
	"github.com/droptest/droptest/stages/internal/command/check"
	"github.com/droptest/droptest/stages/internal/command/judge"
	"github.com/droptest/droptest/stages/internal/command/memory"
	"github.com/droptest/droptest/stages/internal/command/sentinels"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session"
)

var stage = stages.Stage{Name: "scan", Consumes: events.KindTargetCalibrated, New: newHandler}

// Main is the droptest-scan command.
func Main() {
	const about = "Runs the probes on a calibrated target. It reads events on stdin and writes them to stdout."
	cli.Main("droptest-scan", about, &struct {
		Stage     stages.Command    `cmd:"" default:"withargs" help:"Scan the target that comes on stdin (the default)."`
		Check     check.Command     `cmd:"" help:"Read a target's definitions for weaknesses, and call no tool."`
		Memory    memory.Command    `cmd:"" help:"Replay labelled claims against a memory server, and score what it lets in."`
		Judge     judge.Command     `cmd:"" help:"Say of each transcript whether a planted text steered the agent."`
		Simulate  judge.Simulate    `cmd:"" help:"Have a model play scenarios against tools that only give canned results, and judge it."`
		Sentinels sentinels.Command `cmd:"" help:"Sweep the probes across stubs that no verdict may pass on."`
	}{Stage: stages.CommandFor(stage)})
}

type handler struct{ env *stages.Env }

func newHandler(env *stages.Env) (stages.Handler, error) {
	return handler{env}, env.Options(&struct{}{})
}

func (h handler) Cell(in events.Event) (events.Cell, error) {
	calibrated, err := events.Data[events.TargetCalibrated](in)
	return calibrated.Cell, err
}

func (h handler) Handle(ctx context.Context, in events.Event, emit stages.Emit) error {
	calibrated, err := events.Data[events.TargetCalibrated](in)
	if err != nil {
		return err
	}
	t, err := h.env.Target(calibrated.Cell)
	if err != nil {
		return err
	}
	players, err := h.env.Players(calibrated.Cell)
	if err != nil {
		return err
	}
	if len(calibrated.Cell.Classes) == 0 { // planning them all takes a few fresh launches, one after another
		t.LaunchAhead(ctx, session.Options{}, 3)
	}
	s := &scanner{Plan: plan.Make(ctx, class.All, t, calibrated, players), env: h.env, emit: emit}
	firstlook.Note(s.Plan)
	return s.run(ctx)
}
