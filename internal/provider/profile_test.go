package provider

import (
	"fmt"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

func TestEachProviderHasAProfileWhosePatternsCompile(t *testing.T) {
	if len(profiles()) != len(events.Compatible.Values()) {
		t.Errorf("there are %d profiles", len(profiles()))
	}
	for _, name := range events.Compatible.Values() {
		p, found := profiles()[events.Provider(name)]
		patterns := []pattern{p.Hosts, p.Models, p.Responses, p.ResponsesForTools, p.TemperatureOnlyFor, p.Gemini}
		for _, each := range patterns {
			if !found || each.Starts("") {
				t.Errorf("%s has no profile, or %q matches every name", name, each)
			}
		}
	}
}

func TestGatewaysAreToldByTheirAddress(t *testing.T) {
	t.Setenv(anyKey, "")
	t.Setenv("OPENROUTER_API_KEY", "router")
	t.Setenv("AWS_BEARER_TOKEN_BEDROCK", "rock")
	for address, want := range map[string]string{
		"https://openrouter.ai": "openrouter 4096 router",
		"https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/l/endpoints/openapi": "vertex 4096 ",
		"https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1":                              "bedrock 4096 rock",
		"https://bedrock-mantle.us-east-2.api.aws/v1":                                            "bedrock 4096 rock",
		"https://bedrock-runtime.s3.amazonaws.com/v1":                                            "compatible 1024 ",
		"https://openrouter.ai.other.test/api/v1":                                                "compatible 1024 ",
	} {
		e := resolved(t, endpoint{Name: "vendor/model", BaseURL: address})
		if got := fmt.Sprint(e.Provider, " ", ReplyTokens(e), " ", Key(e)); got != want {
			t.Errorf("%s: got %q", address, got)
		}
	}
	if target.OwnKey("OPENROUTER_API_KEY") {
		t.Error("a target that uses this key would no longer get it")
	}
}

// A judge is offered no tools, so its recordings and locks, which name the API, stay good.
func TestAModelThatRefusesToolsInChatPlaysThroughResponses(t *testing.T) {
	for name, want := range map[string]events.API{"gpt-5.6-terra": events.Responses, "gpt-5.4": events.Chat} {
		live := &events.Live{Model: &endpoint{Name: name}, Judge: &endpoint{Name: name}}
		cell := events.Cell{Planner: events.Model, Live: live}
		if err := Settle(&cell, &target.Target{}); err != nil {
			t.Fatal(err)
		}
		if cell.Live.Model.API != want || cell.Live.Judge.API != events.Chat {
			t.Errorf("%s plays through %s and judges through %s", name, cell.Live.Model.API, cell.Live.Judge.API)
		}
	}
}
