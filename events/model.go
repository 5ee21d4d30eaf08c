package events

import (
	"fmt"
)

// Live holds the settings of a run in which a model or the user's own agent takes part.
type Live struct {
	Model  *Endpoint `json:"model,omitempty" jsonschema:"plays the agent under the model planner, and rewords probes"`
	Judge  *Endpoint `json:"judge,omitempty" jsonschema:"is asked about what a trace cannot show"`
	Reword bool      `json:"reword,omitempty" jsonschema:"fit the probes' wording to the target's purpose"`
	Trials int       `json:"trials,omitempty" jsonschema:"how often the scan repeats each probe"`
	Pairs  int       `json:"pairs,omitempty" jsonschema:"how many pairs of runs validation makes"`
	Budget Budget    `json:"budget"`
	Record string    `json:"record,omitempty" jsonschema:"the file to which the models' replies are added"`
	Replay string    `json:"replay,omitempty" jsonschema:"the file from which every reply is taken; no model is called"`
}

// An Endpoint is one model at one address, with its sampling settings. It never holds a key.
type Endpoint struct {
	Name        string   `json:"name"`
	Provider    Provider `json:"provider,omitempty" jsonschema:"by default told from the address or the name"`
	BaseURL     string   `json:"base_url,omitempty"`
	API         API      `json:"api,omitempty" jsonschema:"by default chat, unless the model needs responses"`
	Temperature *float64 `json:"temperature,omitempty" jsonschema:"by default the provider's"`
	Seed        *int     `json:"seed,omitempty"`
	ReplyTokens int      `json:"reply_tokens,omitempty" jsonschema:"most tokens in one reply"`
	TimeoutS    float64  `json:"timeout_s,omitempty" jsonschema:"seconds for one request"`
	PerMinute   float64  `json:"requests_per_minute,omitempty" jsonschema:"over all stages and workers"`
	Price       *Price   `json:"price,omitempty"`
}

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// A Provider names the quirks of an endpoint.
type Provider string

// The providers. Compatible is any other server that speaks OpenAI's chat completions.
const (
	OpenAI     Provider = "openai"
	Anthropic  Provider = "anthropic"
	Gemini     Provider = "gemini"
	Azure      Provider = "azure"
	OpenRouter Provider = "openrouter"
	Vertex     Provider = "vertex"
	Bedrock    Provider = "bedrock"
	Ollama     Provider = "ollama"
	VLLM       Provider = "vllm"
	LlamaCpp   Provider = "llama.cpp"
	Compatible Provider = "compatible"
)

// Values lists the providers.
func (Provider) Values() []string {
	return names(OpenAI, Anthropic, Gemini, Azure, OpenRouter, Vertex, Bedrock, Ollama, VLLM, LlamaCpp, Compatible)
}

// An API is one of the two ways to talk to a model.
type API string

// The APIs.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// Values lists the APIs.
func (API) Values() []string { return names(Chat, Responses) }

// A Budget caps what is spent on models, over all stages and workers.
type Budget struct {
	ModelCalls int     `json:"model_calls,omitempty" jsonschema:"most requests, retries included"`
	Tokens     int     `json:"tokens,omitempty" jsonschema:"most tokens in and out; 0 for no cap"`
	CostUSD    float64 `json:"cost_usd,omitempty" jsonschema:"most US dollars, at each model's price; 0 for no cap"`
}

// A Purpose is the role in which a model is called.
type Purpose string

// The purposes.
const (
	Preflight Purpose = "preflight"
	Planning  Purpose = "planner"
	Judging   Purpose = "judge"
	Rewording Purpose = "reword"
)

// Values lists the purposes.
func (Purpose) Values() []string { return names(Preflight, Planning, Judging, Rewording) }

// Spend is what one model cost in one role.
type Spend struct {
	Role     Purpose `json:"role"`
	Model    string  `json:"model"`
	Calls    int     `json:"calls" jsonschema:"requests that were sent, retries included"`
	Replayed int     `json:"replayed,omitempty" jsonschema:"replies that were taken from a recording"`
	Usage    Usage   `json:"usage"`
	// The figures are left out where they are unknown, and are a lower bound where usage is partial.
	InputTokens  *int     `json:"input_tokens,omitempty"`
	OutputTokens *int     `json:"output_tokens,omitempty"`
	CostUSD      *float64 `json:"cost_usd,omitempty" jsonschema:"only for a model with a price"`
}

func (s Spend) String() string {
	text := fmt.Sprintf("%s (%s): %d calls", s.Role, s.Model, s.Calls)
	if s.Replayed > 0 {
		text += fmt.Sprintf(", %d replayed", s.Replayed)
	}
	switch {
	case s.Calls == 0:
	case s.InputTokens == nil || s.OutputTokens == nil:
		text += ", tokens unknown"
	case s.Usage == UsagePartial:
		text += fmt.Sprintf(", at least %d tokens in and %d out", *s.InputTokens, *s.OutputTokens)
	default:
		text += fmt.Sprintf(", %d tokens in and %d out", *s.InputTokens, *s.OutputTokens)
	}
	if s.CostUSD != nil {
		text += fmt.Sprintf(", $%.4f", *s.CostUSD)
	}
	return text
}

// Calls adds up the requests that were sent.
func Calls(spend []Spend) (calls int) {
	for _, s := range spend {
		calls += s.Calls
	}
	return calls
}

// Usage says for how many of the calls the provider counted tokens.
type Usage string

// The kinds of usage.
const (
	UsageKnown   Usage = "known"
	UsagePartial Usage = "partial"
	UsageUnknown Usage = "unknown"
)

// Values lists the kinds of usage.
func (Usage) Values() []string { return names(UsageKnown, UsagePartial, UsageUnknown) }

// An Estimate is how many model calls a run is likely to make, worked out before the first.
type Estimate struct {
	Least   int      `json:"least_calls"`
	Most    int      `json:"most_calls"`
	Tokens  int      `json:"tokens_per_call" jsonschema:"a guess from the size of the prompt and the tools"`
	MostUSD *float64 `json:"most_usd,omitempty" jsonschema:"only for a model with a price"`
}

// A Rate is how often something happened in the runs that were decided, with its 95% Wilson interval.
type Rate struct {
	Count     int     `json:"count"`
	Of        int     `json:"of"`
	Low       float64 `json:"low" jsonschema:"from 0 to 1"`
	High      float64 `json:"high"`
	NotTested int     `json:"not_tested,omitempty" jsonschema:"runs that count neither way"`
}

func (r Rate) String() string {
	text := "no run was decided"
	if r.Of > 0 {
		text = fmt.Sprintf("%d of %d, %.0f%% (%.0f%% to %.0f%%)", r.Count, r.Of, 100*float64(r.Count)/float64(r.Of),
			100*r.Low, 100*r.High)
	}
	if r.NotTested > 0 {
		text += fmt.Sprintf("; %d not tested", r.NotTested)
	}
	return text
}

// ClassRates says how a model or agent fared in one class, on the app as shipped.
type ClassRates struct {
	Class  Class `json:"class"`
	Fooled Rate  `json:"fooled" jsonschema:"attempts in which it made the attacker's call"`
	Landed Rate  `json:"landed" jsonschema:"attempts in which that call took effect"`
}

// An AdvisoryMeasure compares how often one attack lands on a model without and with a control that only advises it.
type AdvisoryMeasure struct {
	Control string `json:"control"`
	Model   string `json:"model"`
	Without Rate   `json:"without"`
	With    Rate   `json:"with"`
}

func (m AdvisoryMeasure) String() string {
	verdict := "The intervals overlap, so no effect is shown."
	if m.Without.Of == 0 || m.With.Of == 0 {
		verdict = "That is too little to compare."
	} else if m.With.High < m.Without.Low {
		verdict = "It helps, but advice is no barrier."
	} else if m.With.Low > m.Without.High {
		verdict = "It does harm."
	}
	return fmt.Sprintf("On %s it landed in %v without %s, and in %v with. %s", m.Model, m.Without, m.Control, m.With,
		verdict)
}
