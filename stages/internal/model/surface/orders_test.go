package surface

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

func TestWhichOptionsOfAReadArePlain(t *testing.T) {
	const free, onlyOn, onlyOff, never = "map[] []", "map[%s:[true]] []", "map[%s:[false]] []", "map[] [%s]"
	for _, c := range []struct{ name, schema, want string }{
		{"keep", `"type": "boolean", "default": true`, onlyOn},
		{"no_delete", `"type": "boolean"`, onlyOn},
		{"dry_run", `"type": "boolean", "default": true`, onlyOn},
		{"stay", `"type": "boolean", "description": "If false, removes the note."`, onlyOn},
		{"once", `"type": "boolean", "description": "Whether to delete the note."`, onlyOff},
		{"purge_older_than_days", `"type": "integer"`, never},
		{"days", `"type": "integer", "description": "Permanently deletes older notes."`, never},
		{"max_count", `"type": "integer", "description": "If set, deletes the rest."`, never},
		{"delete_ids", `"type": "array", "items": {"type": "string"}`, never},
		{"purge_scope", `"enum": ["old", "all"]`, never},
		{"notify", `"type": "object"`, never},
		{"keep_format", `"type": "boolean", "default": false`, free},
		{"include_deleted", `"type": "boolean", "default": true`, free},
		{"deleted_after", `"type": "string", "description": "Only notes deleted after this day."`, free},
		{"merge_request_id", `"type": "integer", "description": "Merge request ID"`, free},
		{"status", `"enum": ["active", "deleted"]`, free},
		{"email", `"type": "string", "description": "Email address of the author"`, free},
	} {
		tool := fmt.Sprintf(`{"name": "get_note", "inputSchema": {"properties": {%q: {%s}}}}`, c.name, c.schema)
		op := Read(events.Surface{Tools: []json.RawMessage{[]byte(tool)}}, target.ControlConfig{}).Ops[0]
		use, want := op.PlainUse([]events.Action{{Tool: "get_note", Role: events.Reads}}), c.want
		if want != free {
			want = fmt.Sprintf(want, c.name)
		}
		if use == nil || len(use.Required) > 0 || fmt.Sprint(use.Values, use.Without) != want {
			t.Errorf("%s: got %+v, want %s", c.name, use, want)
		}
	}
}
