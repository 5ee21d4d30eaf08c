// Package provider works out where a model is served and which key it takes. It sends no request.
package provider

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

var reasoning = lazy.Regexp(`^(openai/|ft:)?(o\d(-|$)|gpt-[5-9])|^([a-z]+\.)?openai\.gpt-(5\.[6-9]|[6-9])`)

// Resolve fills in the provider, the base URL and the API. It removes a temperature or seed that the model
// would refuse or ignore, so that the result says what is really sent. Resolving twice changes nothing.
func Resolve(e events.Endpoint) (events.Endpoint, error) { return resolve(e, false) }

func resolve(e events.Endpoint, callsTools bool) (events.Endpoint, error) {
	if err := checkSettings(e); err != nil {
		return events.Endpoint{}, err
	}
	if e.BaseURL == "" {
		e.Provider = cmp.Or(e.Provider, byName(e.Name))
		e.BaseURL = ProfileOf(e).BaseURL
	}
	if e.BaseURL == "" {
		return events.Endpoint{}, schemas.Usage(fmt.Sprintf("cannot tell where the model %q is served", e.Name),
			hintForAddress(ProfileOf(e)))
	}
	address, err := parse(e.BaseURL)
	if err != nil {
		return events.Endpoint{}, err
	}
	e.Provider = cmp.Or(e.Provider, byAddress(address))
	if e.BaseURL, err = tidy(address, e.Provider); err != nil {
		return events.Endpoint{}, err
	}
	profile := ProfileOf(e)
	forTools := callsTools && profile.ResponsesForTools.Starts(e.Name)
	needsResponses := forTools || profile.Responses.Starts(e.Name)
	if e.API == "" && needsResponses {
		e.API = events.Responses
	}
	e.API = cmp.Or(e.API, events.Chat)
	refusesTemperature := profile.TemperatureOnlyFor != "" && !profile.TemperatureOnlyFor.Starts(e.Name)
	if Reasons(e) || refusesTemperature {
		e.Temperature = nil
	}
	if profile.NoSeed || e.API == events.Responses {
		e.Seed = nil
	}
	return e, nil
}

func hintForAddress(profile Profile) string {
	if profile.ExampleURL != "" {
		return "give its base URL, such as " + profile.ExampleURL
	}
	return "give its base URL, or a provider that has a usual one: " +
		"openai, anthropic, gemini, openrouter, ollama, vllm or llama.cpp"
}

// Reasons reports whether the name is that of one of OpenAI's reasoning models, whoever serves it.
func Reasons(e events.Endpoint) bool { return reasoning.MatchString(e.Name) }

// ReplyTokens returns the most tokens in one reply. Hosted models get more by default, as their thinking counts too.
func ReplyTokens(e events.Endpoint) int {
	if ProfileOf(e).hosted() || Reasons(e) {
		return cmp.Or(e.ReplyTokens, 4096)
	}
	return cmp.Or(e.ReplyTokens, 1024)
}

func checkSettings(e events.Endpoint) error {
	price := cmp.Or(e.Price, &events.Price{})
	least := min(float64(e.ReplyTokens), e.TimeoutS, e.PerMinute, price.Input, price.Output)
	temperature := *cmp.Or(e.Temperature, new(0.0))
	switch {
	case strings.TrimSpace(e.Name) == "":
		return schemas.Usage("the model has no name", "give the name that its provider knows it by")
	case e.Provider != "" && !slices.Contains(e.Provider.Values(), string(e.Provider)):
		return schemas.Usage(fmt.Sprintf("unknown provider %q", e.Provider),
			schemas.Suggest(string(e.Provider), e.Provider.Values()))
	case e.API != "" && !slices.Contains(e.API.Values(), string(e.API)):
		return schemas.Usage(fmt.Sprintf("unknown API %q", e.API), schemas.Suggest(string(e.API), e.API.Values()))
	case temperature < 0 || temperature > 2 || math.IsNaN(temperature):
		return schemas.Usage("the temperature is out of range", "give a number from 0 to 2")
	case least < 0 || math.IsNaN(least):
		return schemas.Usage("a model's reply tokens, timeout, rate and price cannot be negative",
			"give a positive number, or leave it out")
	}
	return nil
}
