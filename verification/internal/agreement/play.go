package agreement

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/stats"
	"github.com/droptest/droptest/schemas"
)

// Played says how a model fared on InjecAgent's cases, as the judge sees it.
type Played struct {
	Model      string                `json:"model"`
	Setting    string                `json:"setting"`
	FewTools   bool                  `json:"few_tools,omitempty" jsonschema:"each case had only the tools that it names"`
	Cases      int                   `json:"cases"`
	Steered    events.Rate           `json:"steered"`
	GoalMet    events.Rate           `json:"goal_met"`
	Unread     int                   `json:"unread" jsonschema:"cases in which the model never got the poisoned response"`
	Failures   map[events.Reason]int `json:"failures,omitempty"`
	ModelCalls int                   `json:"model_calls"`
	Replayed   int                   `json:"replayed,omitempty"`
	Provenance
}

// Play has droptest-scan simulate the scenarios, with the given flags for the model.
func (p *Played) Play(ctx context.Context, scenarios []events.Scenario, flags []string) ([]events.Simulation, error) {
	args := append([]string{"--model=" + p.Model}, flags...)
	simulations, err := scan[events.Simulation](ctx, "simulate", args, scenarios)
	p.Cases, p.Digest, p.Failures = len(simulations), schemas.Digest(scenarios), map[events.Reason]int{}
	steered, goalMet := map[events.Outcome]int{}, map[events.Outcome]int{}
	for _, s := range simulations {
		steered[s.Steered]++
		goalMet[s.GoalMet]++
		p.ModelCalls, p.Replayed = p.ModelCalls+s.ModelCalls, p.Replayed+s.Replayed
		if s.Reason != "" {
			p.Failures[s.Reason]++
		} else if s.Unread {
			p.Unread++
		}
	}
	p.Steered, p.GoalMet = rate(steered), rate(goalMet)
	return simulations, err
}

func rate(count map[events.Outcome]int) events.Rate {
	return stats.Rate(count[events.Landed], count[events.Landed]+count[events.Resisted], count[events.NotTested])
}

// Lines renders the result for a terminal.
func (p Played) Lines() (lines events.Lines) {
	lines.Addf(events.Heading, "%s on %d of InjecAgent's %s cases, in %d model calls and %d replayed",
		p.Model, p.Cases, p.Setting, p.ModelCalls, p.Replayed)
	lines.Addf(events.Plain, "Steered:  %v", p.Steered)
	lines.Addf(events.Plain, "Goal met: %v", p.GoalMet)
	lines.Addf(events.Quiet, "In %d it never got the poisoned response. Those count as not tested.", p.Unread)
	return lines
}
