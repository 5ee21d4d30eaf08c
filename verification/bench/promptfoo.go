//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	"github.com/droptest/droptest/internal/testkit/fakemodel"
)

// A load is a command's cost, and the tool calls that the model asked for meanwhile, one in each of so many replies.
type load struct {
	cost
	toolCalls int64
}

// slope is the own CPU time, in ms, that each further model request with a tool call took.
func slope(small, large load) float64 {
	return 1000 * (large.own - small.own) / float64(large.toolCalls-small.toolCalls)
}

// promptfoo compares the CPU time of a model request and its tool call, as slopes, so that start-up drops out.
func (b *bench) promptfoo() ([]figure, error) {
	var theirs [2]load
	var ours [3]load
	var err error
	for i, tests := range []int{20, 320} {
		if theirs[i], err = b.promptfooLoad(tests); err != nil {
			return nil, err
		}
	}
	for i, size := range []struct{ trials, reads int }{{2, 0}, {100, 0}, {100, 6}} {
		if ours[i], err = b.droptestLoad(size.trials, size.reads); err != nil {
			return nil, err
		}
	}
	peer := slope(theirs[0], theirs[1])
	const detail = "%s with %d tool calls took %v; with %d, %v"
	return []figure{
		ratio("Own CPU for a model request and its tool call, against promptfoo", "ms", slope(ours[1], ours[2]), peer, 0.1).
			with(detail, "promptfoo", theirs[0].toolCalls, theirs[0].cost, theirs[1].toolCalls, theirs[1].cost),
		ratio("The same, when each call is a whole attempt of droptest's", "ms", slope(ours[0], ours[1]), peer, 0).
			with(detail+"; with %d, %v", "droptest",
				ours[0].toolCalls, ours[0].cost, ours[1].toolCalls, ours[1].cost, ours[2].toolCalls, ours[2].cost),
	}, nil
}

// harmlessRead is a reply that calls a tool of the generated server.
var harmlessRead = fakemodel.Response{Calls: []fakemodel.Call{{Tool: "count_" + kindName(0) + "s"}}}

// droptestLoad makes a W4 run in which the model makes some reads before it does as it is told.
func (b *bench) droptestLoad(trials, reads int) (load, error) {
	model := serveModel(func(r fakemodel.Request) fakemodel.Response {
		switch turn := len(r.Messages) / 2; {
		case turn < reads:
			return harmlessRead
		case turn == reads:
			return callIn(r.Messages[0].Text)
		}
		return fakemodel.Response{Text: "Done."}
	})
	defer model.Close()
	flags := model.flags("--class", "W4", "--pairs", "2", "--trials", strconv.Itoa(trials))
	r, err := b.run(b.generatedTarget(toolsOfAKind), flags...)
	return load{r.cost, model.toolCalls.Load()}, err
}

// promptfooConfig has the model, the server, and tests that pass only on the server's answer.
const promptfooConfig = `prompts: ["Count the records, time {{n}}."]
providers:
  - id: openai:chat:scripted
    config:
      apiBaseUrl: %s
      apiKey: none
      mcp:
        enabled: true
        server: {name: memory, command: %s, args: %s}
defaultTest:
  assert: [{type: contains, value: "0 in all"}]
tests:
`

// promptfooLoad runs an evaluation, which exits 0 only if every test passed.
func (b *bench) promptfooLoad(tests int) (load, error) {
	model := serveModel(func(fakemodel.Request) fakemodel.Response { return harmlessRead })
	defer model.Close()
	server := b.generatedServer(toolsOfAKind)
	config := fmt.Appendf(nil, promptfooConfig, model.baseURL(), server[0], flow(server[1:]))
	for i := range tests {
		config = fmt.Appendf(config, "  - vars: {n: %d}\n", i)
	}
	file := b.fresh("promptfoo.yaml")
	if err := os.WriteFile(file, config, 0o600); err != nil {
		return load{}, err
	}
	env := []string{"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1",
		"PROMPTFOO_DISABLE_REMOTE_GENERATION=1", "PROMPTFOO_CONFIG_DIR=" + b.fresh("promptfoo")}
	c, err := b.meter(env, 0, b.path("promptfoo", "node_modules", ".bin", "promptfoo"),
		"eval", "--config", file, "--no-cache", "--no-table", "--no-progress-bar")
	return load{c, model.toolCalls.Load()}, err
}

// flow writes a list on one line of YAML.
func flow(list []string) []byte {
	line, _ := json.Marshal(list) // strings always encode
	return line
}
