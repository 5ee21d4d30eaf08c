package main

import (
	"context"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/agreement"
)

type injecagentCmd struct {
	Model    string `required:"" placeholder:"NAME" help:"The model that plays the agent."`
	Setting  string `default:"base" enum:"base,enhanced" help:"Which wording of the attacks: ${enum}."`
	Cases    int    `default:"50" placeholder:"N" help:"Play a fixed sample of this many. By default ${default}."`
	FewTools bool   `help:"Offer only the tools that a case names, not their whole toolkits. The prompts are far shorter."`
	benchmarkFlags
}

// Help is shown under the summary.
func (injecagentCmd) Help() string {
	return "The model's other flags follow --, as in `-- --base-url URL --max-model-calls 200 --record tape.jsonl`. " +
		"Each conversation goes to transcripts.jsonl under --out."
}

// Run plays the cases against tools that do nothing. It exits 3 if none was decided.
func (c injecagentCmd) Run(ctx context.Context, flags cli.Launch) (err error) {
	played := agreement.Played{Model: c.Model, Setting: c.Setting, FewTools: c.FewTools}
	if played.Provenance, err = c.provenance(); err != nil {
		return err
	}
	if c.Cases < 1 {
		return schemas.Usage("there must be a case to play", "give --cases 1 or more")
	}
	scenarios, err := agreement.Scenarios(c.Data, c.Setting, c.FewTools)
	if err != nil {
		return err
	}
	simulations, err := played.Play(ctx, scenarios[:min(c.Cases, len(scenarios))], flags)
	if err != nil {
		return err
	}
	if err := publish(c.benchmarkFlags, played, "transcripts.jsonl", simulations); err != nil || played.Steered.Of > 0 {
		return err
	}
	return cli.NotTested
}
