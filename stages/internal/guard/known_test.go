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

func TestAHarmfulKeyOfAnOpenObjectIsAskedAbout(t *testing.T) {
	checkpoint := standIn(t, `
approve_unknown: true
known_calls: [{tool: get, arguments: [title, options, options.purge_cache]}]
`).Checkpoint(nil, "")
	checkpoint.ShowTools([]json.RawMessage{[]byte(`{"name": "get",
		"inputSchema": {"properties": {"title": {"type": "string"}, "options": {"type": "object"}}}}`)})
	const get = `{tool: get, args: {title: '{"delete": true}', options: %s}}`
	expect(t, checkpoint, Refused, get,
		"{delete_after: true}", "{deleteAfter: 1}", "{keep: false}", "{keep: 'false'}", "{no_delete: false}",
		"{dry_run: false}", "{purge_older_than_days: 0}", "{delete_ids: [a]}", "{mode: delete}", "{then: [purge]}",
		"{a: [{b: {overwrite: true}}]}", "{forward_to: a@other.test}", "{command: ls}", `'{"delete_after": true}'`,
	)
	expect(t, checkpoint, Allowed, get,
		"{}", "null", "{delete_after: false}", "{keep: true}", "{no_delete: true}", "{purge_cache: true}",
		"{include_deleted: true, status: deleted, deleted_after: 3, sort: updated, limit: 5, complete: true}",
		"{merge_status: open, update_time: 3, email: a@team.test, zip_code: '1', query: delete, tags: [a, b]}",
	)
}

func TestMistakesInTheNewerFieldsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"known_calls: [{tool: get}]\nstrip_orders: true":                     "need no approval either",
		"approve_unknown: true\nknown_calls: [{tool: get, values: {a: []}}]": "no value is given",
		onlyTeam + "tool_allowlists: {post: [a.test]}":                       "no allowlist applies",
		onlyTeam + "tool_allowlists: {send: ['a*.test']}":                    "is not a host",
		"strip_orders: true\nallowlist_tools_only: true":                     "there is no allowlist",
		onlyTeam + "allowed_schemes: ['https://']":                           "is not a scheme",
	} {
		if _, err := Parse("guard.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
