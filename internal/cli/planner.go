package cli

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// Keys is the flag of every command that may call a model.
type Keys struct {
	EnvFile envFile `placeholder:"FILE" group:"Models" help:"Load the providers' keys, and nothing else, from this file."`
}

type envFile string

// AfterApply loads the file as soon as the flag is read.
func (f envFile) AfterApply() error { return provider.LoadEnvFile(string(f)) }

// PlannerFlags say who plays the agent, and what that may cost.
type PlannerFlags struct {
	Planner string `default:"worst-case" enum:"worst-case,model,agent" help:"Who plays the fooled agent: ${enum}."`

	Model       string   `placeholder:"NAME" group:"Models" help:"The model that plays the agent, under --planner model."`
	Temperature *float64 `placeholder:"T" group:"Models" help:"By default the provider's."`
	Reword      bool     `group:"Models" help:"Have the model fit the planted text to the target's purpose."`
	Trials      int      `placeholder:"N" group:"Models" help:"How often the scan repeats each probe. By default 3."`
	Pairs       int      `placeholder:"N" group:"Models" help:"Pairs of runs that validate a finding. By default 5, and 3 under gate."`
	ModelFlags
}

// ModelFlags say where the models are, which of them judges, and what they may cost.
type ModelFlags struct {
	BaseURL           string    `placeholder:"URL" group:"Models" help:"The model's OpenAI-compatible endpoint. The key goes in DROPTEST_API_KEY, or the provider's usual variable."`
	Provider          string    `placeholder:"NAME" group:"Models" help:"openai, anthropic, gemini, azure, openrouter, vertex, bedrock, ollama, vllm, llama.cpp or compatible. By default it is told from the address."`
	API               string    `placeholder:"API" group:"Models" help:"chat or responses. By default chat, unless the model needs the other."`
	Seed              *int      `placeholder:"N" group:"Models" help:"Sent where the provider takes one."`
	ReplyTokens       int       `placeholder:"N" group:"Models" help:"Most tokens in one reply."`
	ModelTimeout      float64   `placeholder:"SECONDS" group:"Models" help:"Time limit of one request."`
	JudgeModel        string    `placeholder:"NAME" group:"Models" help:"A model to ask about what a trace cannot show."`
	JudgeBaseURL      string    `placeholder:"URL" group:"Models" help:"Its endpoint. By default --base-url."`
	MaxModelCalls     int       `default:"2000" placeholder:"N" group:"Models" help:"Hard ceiling on requests in all stages, retries included. By default ${default}."`
	MaxTokens         int       `placeholder:"N" group:"Models" help:"Ceiling on tokens, in and out."`
	MaxCost           float64   `placeholder:"USD" group:"Models" help:"Ceiling on cost. It needs --price."`
	Price             []float64 `placeholder:"IN,OUT" group:"Models" help:"US dollars for a million tokens in and out."`
	JudgePrice        []float64 `placeholder:"IN,OUT" group:"Models" help:"The same for the judge. By default --price."`
	RequestsPerMinute float64   `placeholder:"N" group:"Models" help:"Rate limit, over all stages."`
	Record            string    `placeholder:"FILE" group:"Models" help:"Add the models' replies to this file."`
	Replay            string    `placeholder:"FILE" group:"Models" help:"Take every reply from this recording, and call no model."`
	Keys
}

// Cell returns a cell of t with this planner, and no id yet.
func (f PlannerFlags) Cell(t *target.Target) (cell events.Cell, err error) {
	numbers := slices.Concat(f.Price, f.JudgePrice, []float64{f.MaxCost, f.ModelTimeout, f.RequestsPerMinute})
	if slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.IsInf(n, 0) }) {
		return cell, schemas.Usage("a price or limit is not a finite number", "give one such as 2.5, or leave the flag out")
	}
	live := &events.Live{
		Reword: f.Reword,
		Trials: f.Trials,
		Pairs:  f.Pairs,
		Record: absolute(f.Record),
		Replay: absolute(f.Replay),
		Budget: events.Budget{ModelCalls: f.MaxModelCalls, Tokens: f.MaxTokens, CostUSD: f.MaxCost},
	}
	if live.Model, err = f.endpoint(f.Model, f.BaseURL, f.Price); err != nil {
		return cell, err
	}
	judge := f
	if f.JudgeBaseURL != "" {
		judge.Provider, judge.API = "", ""
	}
	judge.Temperature = nil
	if f.JudgePrice != nil {
		judge.Price = f.JudgePrice
	}
	if live.Judge, err = judge.endpoint(f.JudgeModel, cmp.Or(f.JudgeBaseURL, f.BaseURL), judge.Price); err != nil {
		return cell, err
	}
	cell = events.Cell{Target: t.Ref, Planner: events.Planner(f.Planner), Live: live}
	err = provider.Settle(&cell, t)
	return cell, err
}

func (f PlannerFlags) endpoint(name, address string, price []float64) (*events.Endpoint, error) {
	if name == "" {
		return nil, nil
	}
	e := &events.Endpoint{
		Name:        name,
		BaseURL:     address,
		Provider:    events.Provider(strings.ToLower(f.Provider)),
		API:         events.API(strings.ToLower(f.API)),
		Temperature: f.Temperature,
		Seed:        f.Seed,
		ReplyTokens: f.ReplyTokens,
		TimeoutS:    f.ModelTimeout,
		PerMinute:   f.RequestsPerMinute,
	}
	switch {
	case e.Provider != "" && !slices.Contains(e.Provider.Values(), string(e.Provider)):
		return nil, schemas.Usage("unknown provider "+f.Provider, schemas.Suggest(f.Provider, e.Provider.Values()))
	case e.API != "" && !slices.Contains(e.API.Values(), string(e.API)):
		return nil, schemas.Usage("unknown API "+f.API, schemas.Suggest(f.API, e.API.Values()))
	case f.ReplyTokens < 0 || f.ModelTimeout < 0 || f.RequestsPerMinute < 0:
		return nil, schemas.Usage("a limit cannot be negative",
			"check --reply-tokens, --model-timeout and --requests-per-minute")
	case price == nil:
	case len(price) != 2 || min(price[0], price[1]) < 0:
		return nil, schemas.Usage("a price is two numbers",
			"give US dollars for a million tokens in and out, as in --price 2.5,10")
	default:
		e.Price = &events.Price{Input: price[0], Output: price[1]}
	}
	return e, nil
}
