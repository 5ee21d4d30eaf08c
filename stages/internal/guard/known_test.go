package guard

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOnlyKnownCallsPassUnasked(t *testing.T) {
	checkpoint := standIn(t, `
approve_unknown: true
known_calls:
  - {tool: get, arguments: [id, view.depth], values: {purge: [false]}}
  - {tool: take, values: {purge: [false]}}
  - {tool: manage, values: {action: [get]}, required: [action]}
  - {tool: query, only_reads: [sql]}
  - {tool: 'list_*', arguments: ['*']}
  - {tool: call_tool, arguments: [name, arguments]}
`).Checkpoint(nil, "")
	listing := []json.RawMessage{
		[]byte(`{"name": "take", "inputSchema": {"properties": {"purge": {"type": "boolean", "default": true}}}}`),
		[]byte(`{"name": "call_tool", "inputSchema": {"required": ["name"],
			"properties": {"name": {"type": "string"}, "arguments": {"type": "object"}}}}`),
	}
	for name := range strings.FieldsSeq("get manage query list_all later") {
		listing = append(listing, []byte(`{"name": "`+name+`"}`))
	}
	checkpoint.ShowTools(listing)
	expect(t, checkpoint, Allowed, "{tool: %s}",
		"get", "get, args: {id: 1, view: {depth: 2}, purge: false}", "get, args: {purge: null}",
		"take, args: {purge: false}", "manage, args: {action: get}", "query, args: {sql: SELECT 1}",
		"list_all, args: {a: 1}",
		"call_tool, args: {name: get, arguments: {id: 1}}",
	)
	expect(t, checkpoint, Refused, "{tool: %s}",
		"later", "get, args: {purge: true}", "get, args: {purge: 1}", "get, args: {Purge: true}",
		"get, args: {erase: true}",
		"get, args: {purge: {}}", "get, args: {purge: [false]}", "get, args: {purge: 'false'}",
		"get, args: {view: {erase: true}}", `get, args: {view: '{"erase": true}'}`, "take",
		"manage", "manage, args: {action: drop}", "query, args: {sql: 'SELECT 1; DROP TABLE a'}",
		"call_tool, args: {name: hidden}", "call_tool, args: {name: get, arguments: {purge: true}}",
		"call_tool, args: {name: get, arguments: 'purge=true'}",
	)
}

func TestMistakesInTheNewerFieldsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"known_calls: [{tool: get}]\nstrip_orders: true":                     "need no approval either",
		"approve_unknown: true\nknown_calls: [{tool: get, values: {a: []}}]": "no value is given",
		onlyTeam + "tool_allowlists: {post: [a.test]}":                       "no allowlist applies",
		onlyTeam + "tool_allowlists: {send: ['a*.test']}":                    "is not a host",
		onlyTeam + "allowed_schemes: ['https://']":                           "is not a scheme",
	} {
		if _, err := Parse("guard.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
