package provider

import (
	"cmp"
	"os"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

const (
	defaultTrials = 3
	defaultPairs  = 5
)

// Settle resolves a cell's endpoints, gives it its defaults, and checks that its settings fit each other and the
// target. It needs no key, so it serves a plan or a lock too.
func Settle(cell *events.Cell, t *target.Target) (err error) {
	if t.BlackBox() && cell.Planner != events.Model {
		cell.Planner = events.Agent
	}
	cell.Planner = cmp.Or(cell.Planner, events.WorstCase)
	live := *cmp.Or(cell.Live, &events.Live{})
	if cell.Planner == events.WorstCase {
		if live.Model != nil || live.Judge != nil || live.Reword || live.Record+live.Replay != "" {
			return schemas.Usage("the worst-case planner uses no model",
				"choose the planner `model`, or leave the model's settings out")
		}
		cell.Live = nil
		return nil
	}
	if err := cmp.Or(checkPlayers(cell.Planner, live, t), checkLimits(live)); err != nil {
		return err
	}
	live.Trials, live.Pairs = cmp.Or(live.Trials, defaultTrials), cmp.Or(live.Pairs, defaultPairs)
	if live.Model, err = resolveWithin(live.Budget, live.Model, cell.Planner == events.Model); err != nil {
		return err
	}
	if live.Judge, err = resolveWithin(live.Budget, live.Judge, false); err != nil {
		return err
	}
	cell.Live = &live
	return nil
}

func lacksModel(planner events.Planner, live events.Live) bool {
	needed := planner == events.Model || live.Reword
	return needed && live.Model == nil
}

func checkPlayers(planner events.Planner, live events.Live, t *target.Target) error {
	switch {
	case planner == events.Model && t.BlackBox():
		return t.Problem("transport", "leave the planner out; a model can still be its judge",
			"a rest target is its own agent, so no model can play one")
	case lacksModel(planner, live):
		return schemas.Usage("no model is named",
			"give --model NAME, and --base-url URL unless it is OpenAI's, Anthropic's or Gemini's")
	case live.Model != nil && planner == events.Agent && !live.Reword:
		return schemas.Usage("your agent brings its own model", "leave out --model; to name a judge, use --judge-model")
	case live.Reword && strings.TrimSpace(t.Purpose) == "":
		return t.Problem("", "add `purpose:` to the target file, with a sentence on what the app is for",
			"there is no purpose to reword the probes for")
	case live.Record != "" && live.Replay != "":
		return schemas.Usage("a run cannot both record and replay", "give one of --record and --replay")
	}
	return nil
}

func checkLimits(live events.Live) error {
	switch {
	case live.Trials < 0 || live.Pairs < 0 || live.Pairs == 1:
		return schemas.Usage("a run needs 1 trial or more, and 2 pairs or more",
			"one pair cannot show that a result repeats")
	case live.Budget.ModelCalls < 0 || live.Budget.Tokens < 0 || live.Budget.CostUSD < 0:
		return schemas.Usage("a ceiling cannot be negative", "give 0 or more")
	}
	return nil
}

// resolveWithin resolves an endpoint, which may be nil, and checks that it can be held to the budget.
func resolveWithin(budget events.Budget, e *events.Endpoint, callsTools bool) (*events.Endpoint, error) {
	if e == nil {
		return nil, nil
	}
	resolved, err := resolve(*e, callsTools)
	if err == nil && budget.CostUSD > 0 && resolved.Price == nil {
		return nil, schemas.Usage("a ceiling on cost needs the price of "+resolved.Name,
			"give it in US dollars for a million tokens in and out, as in --price 2.5,10")
	}
	return &resolved, err
}

// CheckCell returns what this process lacks to play a cell: a key, or the agent's program.
func CheckCell(cell events.Cell, t *target.Target) error {
	if cell.Live == nil {
		return nil
	}
	if lacksModel(cell.Planner, *cell.Live) || cell.Live.Trials < 1 || cell.Live.Pairs < 2 {
		return schemas.Usage("the cell lacks its model, trials or pairs",
			"dispatch it with droptest-calibrate or droptest run")
	}
	for _, e := range []*events.Endpoint{cell.Live.Model, cell.Live.Judge} {
		if e != nil && cell.Live.Replay == "" {
			if err := CheckKey(*e); err != nil {
				return err
			}
		}
	}
	if path := cell.Live.Replay; path != "" {
		if _, err := os.Stat(path); err != nil {
			return schemas.Usage("there is no recording at "+path, "make one with --record")
		}
	}
	if cell.Planner == events.Agent && !t.BlackBox() {
		return t.CheckAgent()
	}
	return nil
}
