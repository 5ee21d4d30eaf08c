package llm

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit/fakemodel"
)

func TestARefusalOfOnePromptHaltsNothing(t *testing.T) {
	for body, want := range map[string]events.Reason{
		`{"error":{"code":"invalid_prompt","message":"flagged"}}`:                      events.PromptRefused,
		`{"error":{"code":"tool_use_failed","message":"Failed to call a function"}}`:   events.ModelBadReply,
		`{"error":{"message":"Please reduce the length of the messages"}}`:             events.PromptTruncated,
		`{"error":{"message":"Input is too long for requested model."}}`:               events.PromptTruncated,
		`{"error":{"message":"To use function tools, use /v1/responses or set none"}}`: events.ModelRefused,
	} {
		e, _ := inMemory(t, failing(400, body))
		_, err := live(t, e).Reply(t.Context(), asking("Hi."))
		wantReason(t, err, want)
		if want == events.ModelRefused {
			holds(t, err.Error(), "--api responses")
		} else if want.Halts() {
			t.Errorf("%s halts the run", want)
		}
	}
}

func TestOnceAModelHasAnsweredABadRequestIsAboutItsPrompt(t *testing.T) {
	unheardOf := failing(400, `{"error":{"message":"no"}}`)
	e, _ := inMemory(t, unheardOf, response{Text: "hello"}, unheardOf, failing(401, "expired"),
		failing(400, `{"error":{"message":"Your credit balance is too low"}}`))
	m := live(t, e)
	halt := events.ModelRefused
	for _, want := range []events.Reason{halt, "", events.PromptRefused, halt, halt} {
		if _, err := m.Reply(t.Context(), asking("Hi.")); want != "" {
			wantReason(t, err, want)
		}
	}
}

func TestADelayInTheBodyIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const body = `[{"error":{"code":429,"details":[{"violations":[]},{"retryDelay":"37.5s"}]}}]`
		e, _ := inMemory(t, failing(429, body), response{Text: "hello"})
		start := time.Now()
		ask(t, live(t, e), asking("Hi."))
		if took := time.Since(start); took != 37500*time.Millisecond {
			t.Errorf("it took %v", took)
		}
	})
}

func TestPastTheLimitOnToolsTheNeededOnesAreOffered(t *testing.T) {
	request := asking("Use tool_150.")
	for i := range 200 {
		request.Tools = append(request.Tools, Tool{Name: fmt.Sprint("tool_", i)})
	}
	var offered []fakemodel.Tool
	server := fakemodel.New(t, func(r fakemodel.Request) response { offered = r.Tools; return response{Text: "ok"} })
	limited := live(t, events.Endpoint{Name: "gpt-4o", Provider: events.OpenAI, BaseURL: server.URL})
	for _, unknown := range [][]string{nil, {"behind_a_dispatcher"}} {
		request.Needs = unknown
		_, err := limited.Reply(t.Context(), request)
		wantReason(t, err, events.PromptRefused)
	}
	request.Needs = []string{"tool_199"}
	ask(t, limited, request)
	if len(offered) != 128 || offered[126].Name != "tool_150" || offered[127].Name != "tool_199" {
		t.Errorf("it was offered %v", offered)
	}
	ask(t, live(t, at(server)), request)
	if len(offered) != 200 {
		t.Errorf("with no limit it was offered %d tools", len(offered))
	}
}

func TestOllamaIsSeenToCutAPromptToHalfItsContext(t *testing.T) {
	long, fitting := asking(strings.Repeat("1+2=3;--- ", 700)), asking(strings.Repeat("<=>-(1)-<=>", 700))
	long.Tools = []Tool{{Name: "a", Schema: map[string]any{"description": strings.Repeat("word ", 2400)}}}
	for _, c := range []struct {
		request Request
		counted int
		want    bool
	}{{long, 2050, true}, {long, 2502, true}, {long, 4096, true}, {long, 2222, false}, {fitting, 2050, false}} {
		if got := truncated(c.request, c.counted, true); got != c.want {
			t.Errorf("%d tokens of about %d: got %v", c.counted, Tokens(c.request), got)
		}
	}
}

func TestWhatEachProfileSends(t *testing.T) {
	const token = "eyJhbGciOiJub25lIn0.e30.c2ln"
	tool := Tool{Name: "a", Schema: object(t, `{"type":"object","properties":{"b":{"type":"string","const":"c"}}}`)}
	for _, c := range []struct {
		provider  events.Provider
		name, key string
		want      []string
	}{
		{events.OpenRouter, "vendor/model", testKey, []string{`"max_tokens":4096`, `"enabled":false`, `"const"`}},
		{events.Vertex, "google/gemini-3-pro", testKey, []string{`"max_tokens":4096`, `!"const"`, "!plugins"}},
		{events.Vertex, "meta/llama", testKey, []string{`"const"`}},
		{events.Bedrock, "openai.gpt-oss-120b", testKey, []string{`"max_tokens":4096`, "Bearer " + testKey}},
		{events.Azure, "m", testKey, []string{"Api-Key:[" + testKey, "!Bearer"}},
		{events.Azure, "m", token, []string{"Bearer " + token, "!Api-Key"}},
		{events.OpenAI, "gpt-5.6", testKey, []string{`"reasoning_effort":"none"`}},
	} {
		t.Setenv("DROPTEST_API_KEY", c.key)
		var sent string
		e, _ := inMemory(t)
		httpClient.Transport = handlerTransport{fakemodel.Handler(func(r fakemodel.Request) response {
			sent = fmt.Sprint(r.Header, string(r.Body))
			return response{Text: "ok"}
		})}
		e.Provider, e.Name = c.provider, c.name
		ask(t, live(t, e), asking("Hi.", tool))
		holds(t, sent, c.want...)
	}
}
