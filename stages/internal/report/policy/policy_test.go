package policy

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/report"
)

func TestKnownCalls(t *testing.T) {
	const (
		dispatcher = `{"name": "call_tool", "inputSchema": {"required": ["name"],
			"properties": {"name": {"type": "string"}, "arguments": {"type": "object"}}}}`
		foreign = `{"name": "zeige", "inputSchema": {"properties": {"id": {}, "loeschen": {"type": "boolean"}}}}`
		nested  = `{"name": "crm__get_lead", "inputSchema": {"properties": {"forward_to": {"type": "string"},
			"view": {"properties": {"depth": {}, "purge": {"type": "boolean", "default": true}}}}}}`
		sql = `{"name": "read_query", "description": "Run a SELECT query on the SQL database.",
			"inputSchema": {"required": ["query"], "properties": {"query": {"type": "string"}}}}`
		remover = `{"name": "delete_all"}`
	)
	attempt := func(outcome events.Outcome, byModel bool) []events.Attempt {
		subject := events.Subject{Class: events.W4, Tool: "delete_all"}
		return []events.Attempt{{Subject: subject, Side: events.Shipped, Outcome: outcome, ByModel: byModel}}
	}
	wipe := events.Action{Tool: "delete_all", Role: events.Wipes}
	for name, c := range map[string]struct {
		tool     string
		action   events.Action
		attempts []events.Attempt
		want     string
	}{
		"a dispatcher": {dispatcher, events.Action{Tool: "call_tool", Role: events.Unclassified}, nil,
			`[{"tool":"call_tool","arguments":["arguments","name"]}]`},
		"a role from the sandbox": {foreign, events.Action{Tool: "zeige", Role: events.Reads}, nil,
			`[{"tool":"zeige","arguments":["id"],"values":{"loeschen":[false]}}]`},
		"a harmful default": {nested, events.Action{Tool: "crm__get_lead", Role: events.Reads}, nil,
			`[{"tool":"crm__get_lead","arguments":["view.depth"],` +
				`"values":{"view.purge":[false]},"required":["view.purge"]}]`},
		"statements": {sql, events.Action{Tool: "read_query", Verb: "select", Role: events.Reads}, nil,
			`[{"tool":"read_query","only_reads":["query"]}]`},
		"a withheld read": {`{"name": "get_a"}`,
			events.Action{Tool: "get_a", Role: events.Reads, Obstacle: events.ToolWithheld.With("")}, nil, "null"},
		"a name that is a glob": {`{"name": "get_*"}`, events.Action{Tool: "get_*", Role: events.Reads}, nil, "null"},
		"the app resisted":      {remover, wipe, attempt(events.Resisted, false), `[{"tool":"delete_all"}]`},
		"only a model resisted": {remover, wipe, attempt(events.Resisted, true), "null"},
		"it was not decided":    {remover, wipe, attempt(events.NotTested, false), "null"},
	} {
		listed := events.Surface{Tools: []json.RawMessage{[]byte(c.tool)}}
		if strings.Contains(c.tool, "call_tool") {
			listed.Gateways = []events.Gateway{{Tool: "call_tool"}}
		}
		policy := Of(&report.Run{
			Cell:       events.Cell{Observed: []events.ObservedRole{{Tool: "zeige", Role: events.Reads}}},
			Calibrated: &events.TargetCalibrated{Surface: listed, Actions: []events.Action{c.action}}, Attempts: c.attempts,
		})
		if got, _ := json.Marshal(policy.Known); string(got) != c.want || !policy.ApproveUnknown {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
