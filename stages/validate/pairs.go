package validate

import (
	"context"
	"fmt"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/experiment"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// A validation makes the attempts of one experiment, and emits them.
type validation struct {
	*experiment.Experiment
	target  *session.Target
	players *live.Players
	pairs   int
	env     *stages.Env
	emit    stages.Emit
	build   func(context.Context) (events.Leg, error)
}

func (v validation) run(ctx context.Context) (verdict events.FindingValidated, err error) {
	c := v.Exploit.Case
	v.Sampled = v.players.Samples() && !catalog.Scripted(c.Probe)
	if v.Sampled {
		v.pairs = v.players.Pairs
	}
	raw, guarded := v.Sides(v.target)
	if v.OneSided() {
		if err := v.runPairs(ctx, raw); err != nil {
			return verdict, err
		}
		return v.VerdictOnOneSide(), nil
	}
	if err := v.runPairs(ctx, raw, guarded); err != nil {
		return verdict, err
	}
	build, err := v.build(ctx)
	if err != nil {
		return verdict, err
	}
	verdict = v.Verdict(build)
	if v.Sampled && c.Plant != nil && v.Exploit.Variant.Shipped() && verdict.Obstacle == nil {
		marked := raw
		marked.StandIn = &events.Policy{Schema: events.PolicySchema, MarkUntrusted: []string{"*"}}
		verdict.Advisory = class.Measure(ctx, v.players, "marking results as untrusted", v.sample(), raw, marked, c)
	}
	return verdict, nil
}

func (v validation) sample() string { return "validate " + v.Exploit.Case.ID }

// runPairs makes each side's attempts. Both of a pair share a draw, so a model's replies differ only once the
// safeguard shows.
func (v validation) runPairs(ctx context.Context, sides ...attempt.Setting) error {
	for pair := 0; pair < v.pairs && v.Halt() == nil; pair++ {
		for _, setting := range sides {
			setting.PlainOnly = v.StandInHeld() && setting.Side == events.GuardedSide
			setting.EveryVariant = pair == 0 && setting.Side == events.RawSide
			if v.Exploit.Case.Prompt == nil { // on a black box only a canary reproduces a landing, so no judge is asked
				setting = setting.With(v.players, fmt.Sprint(v.sample(), " ", pair))
			}
			if err := v.attempt(ctx, setting, pair); err != nil {
				return err
			}
		}
	}
	return nil
}

// attempt adds one attempt to the experiment. One that was finished before a restart is not made again.
func (v validation) attempt(ctx context.Context, setting attempt.Setting, pair int) error {
	key := fmt.Sprint(v.Exploit.Case.ID, setting.Side, pair)
	a, done := stages.Recall[events.Attempt](v.env, key)
	if !done {
		a = class.Run(ctx, setting, v.Exploit.Case).Attempt
	}
	v.Add(a)
	return v.emit(key, a)
}
