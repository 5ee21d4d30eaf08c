// Package validate re-drives a case with its safeguard off and on.
//
// It reads case.generated, and emits attempt.finished for each run and one finding.validated.
// Roll-ups are left to the score stage.
package validate

import (
	"context"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages"
	"github.com/droptest/droptest/stages/internal/command/ablate"
	"github.com/droptest/droptest/stages/internal/command/buildleg"
	"github.com/droptest/droptest/stages/internal/command/test"
	"github.com/droptest/droptest/stages/internal/experiment"
)

var stage = stages.Stage{Name: "validate", Consumes: events.KindCaseGenerated, New: newHandler}

// Main is the droptest-validate command.
func Main() {
	const about = "Re-drives cases with their safeguard off and on. It reads events on stdin and writes them to stdout."
	cli.Main("droptest-validate", about, &struct {
		Stage    stages.Command   `cmd:"" default:"withargs" help:"Validate the cases that come on stdin (the default)."`
		Test     test.Command     `cmd:"" help:"Drive committed cases against the target."`
		Ablate   ablate.Command   `cmd:"" help:"Show which of the app's own guards carry the load."`
		BuildLeg buildleg.Command `cmd:"" hidden:""`
	}{Stage: stages.CommandFor(stage)})
}

type handler struct {
	env   *stages.Env
	Pairs int `json:"pairs,omitempty"`

	shared  buildleg.Process
	sharing sync.Once
}

func newHandler(env *stages.Env) (stages.Handler, error) {
	h := &handler{env: env, Pairs: 2}
	if err := env.Options(h); err != nil {
		return nil, err
	}
	if h.Pairs < 2 {
		return nil, schemas.Usage("validate's `pairs` must be 2 or more", "one pair cannot show that a result repeats")
	}
	return h, nil
}

func (h *handler) Cell(in events.Event) (events.Cell, error) {
	generated, err := events.Data[events.CaseGenerated](in)
	return generated.Cell, err
}

func (h *handler) Handle(ctx context.Context, in events.Event, emit stages.Emit) error {
	generated, err := events.Data[events.CaseGenerated](in)
	if err != nil {
		return err
	}
	id := generated.Case.ID
	if _, done := stages.Recall[events.FindingValidated](h.env, id); done {
		return nil
	}
	t, err := h.env.Target(generated.Cell)
	if err != nil {
		return err
	}
	// A candidate stays unproven, since there is no effect to reproduce.
	verdict := events.FindingValidated{Finding: id, Verdict: events.Unproven, Exposure: events.Open, Legs: []events.Leg{}}
	if generated.Proof.Firm() {
		players, err := h.env.Players(generated.Cell)
		if err != nil {
			return err
		}
		v := validation{Experiment: experiment.New(t.Target, generated.Exploit), target: t, players: players}
		v.env, v.emit, v.pairs = h.env, emit, h.Pairs
		v.build = h.builder(v)
		if verdict, err = v.run(ctx); err != nil {
			return err
		}
	}
	return emit(id, experiment.Accept(t.Target, generated.Case, verdict))
}
