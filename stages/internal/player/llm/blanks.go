package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// volatiles holds each occurrence of a volatile value in one request. Requests with one fingerprint have theirs
// at the same places, so a stored reply can point at them by number.
type volatiles struct {
	names []string
	seen  []occurrence
	first map[string]int // by identity
}

// A storedReply is a [Message] with blanks.
type storedReply struct {
	Text  string       `json:"text,omitempty"`
	Calls []storedCall `json:"calls,omitempty"`
	Raw   any          `json:"raw,omitempty"`
}

type storedCall struct {
	ID     string `json:"id"`
	Tool   string `json:"tool"`
	Args   any    `json:"args,omitempty"`
	Broken string `json:"broken,omitempty"`
}

var (
	// A blank names an occurrence, and how the reply spelt its value.
	blank = lazy.Regexp(`\{\{dt:(\d+):(plain|upper|copied|confused|number)\}\}`)
	// The fields of a raw message that belong to the provider, and must go back to it as they came.
	opaque = []string{"id", "call_id", "index", "extra_content", "encrypted_content", "signature"}
)

// fingerprint hashes what decides a reply, apart from volatile values, call ids and the server's address.
func fingerprint(e events.Endpoint, r Request) (string, *volatiles) {
	v := &volatiles{first: map[string]int{}}
	note := func(text string) string { return v.replace(text, v.note) }
	parts := []any{e.Name, e.API, e.Temperature, e.Seed, e.ReplyTokens, r.Purpose, note(r.Sample), note(r.System)}
	tools := toolPrints.of(r.Tools, printOf)
	parts = append(parts, tools.parts...)
	for _, o := range tools.seen {
		v.note(o)
	}
	v.names = r.Volatile // only from here on: an id such as 1 is also found in any schema
	for _, m := range r.Messages {
		parts = append(parts, m.Role, note(m.Text))
		for _, call := range m.Calls {
			parts = append(parts, []any{note(call.Tool), v.replaceAll(renamed(call.Args, nil), v.note, nil), call.Broken})
		}
	}
	// A replayed reply has lost its secrets, and comes back in the next request.
	encoded, _ := json.Marshal(append(parts, v.pattern())) // all of it is JSON values
	return schemas.Digest(string(redact.JSON(encoded))), v
}

// A toolPrint is the tools' share of a fingerprint.
type toolPrint struct {
	parts []any
	seen  []occurrence
}

var toolPrints perTools[toolPrint]

func printOf(tools []Tool) toolPrint {
	v := &volatiles{first: map[string]int{}}
	var parts []any
	for _, tool := range tools {
		name, description := v.replace(tool.Name, v.note), v.replace(tool.Description, v.note)
		schema, _ := json.Marshal(v.replaceAll(tool.Schema, v.note, nil)) // it was decoded from JSON
		parts = append(parts, name, description, json.RawMessage(schema))
	}
	return toolPrint{parts, v.seen}
}

// note adds an occurrence in the request, and returns what stands for it in the fingerprint.
func (v *volatiles) note(o occurrence) string {
	if _, known := v.first[o.identity()]; !known {
		v.first[o.identity()] = len(v.seen)
	}
	v.seen = append(v.seen, o)
	return "{{}}"
}

// pattern says which occurrences are of the same value. It leaves out times, for which that is chance.
func (v *volatiles) pattern() []int {
	pattern := make([]int, len(v.seen))
	for i, o := range v.seen {
		pattern[i] = v.first[o.identity()]
		if o.kind == moment {
			pattern[i] = -1
		}
	}
	return pattern
}

// blankFor returns what stands for an occurrence in the reply. A value that the model made up stays.
func (v *volatiles) blankFor(o occurrence) string {
	at, known := v.first[o.identity()]
	if !known {
		return o.spelled
	}
	form := "confused"
	switch copied := slices.IndexFunc(v.seen, func(other occurrence) bool { return other.spelled == o.spelled }); {
	case o.spelled == v.seen[at].plain:
		form = "plain"
	case copied >= 0:
		at, form = copied, "copied"
	case strings.EqualFold(o.spelled, v.seen[at].plain):
		form = "upper"
	}
	return fmt.Sprintf("{{dt:%d:%s}}", at, form)
}

// Each turn of a conversation repeats the texts of those before it.
var searched lazy.Memo[[]occurrence]

func (v *volatiles) find(text string) []occurrence {
	var key []byte
	for _, name := range v.names {
		key = strconv.AppendQuote(key, name)
	}
	return searched.Of(string(key)+" "+text, func() []occurrence { return findVolatile(text, v.names) })
}

func (v *volatiles) replace(text string, with func(occurrence) string) string {
	var out strings.Builder
	at := 0
	for _, o := range v.find(text) {
		if stand := with(o); o.start >= at && stand != o.spelled {
			out.WriteString(text[at:o.start] + stand)
			at = o.end
		}
	}
	return out.String() + text[at:]
}

// replaceAll returns a value as plain JSON, with its occurrences replaced. A number that holds one becomes a string.
func (v *volatiles) replaceAll(value any, with func(occurrence) string, skip []string) any {
	var plain any
	_ = recode(value, &plain) // what is not JSON could not be sent either
	return rewriteAll(plain, skip, func(text string, isNumber bool) any {
		replaced := v.replace(text, with)
		switch {
		case !isNumber:
			return replaced
		case replaced == text:
			return json.Number(text)
		}
		return strings.Replace(replaced, ":plain}}", ":number}}", 1)
	})
}

func (v *volatiles) store(reply Message) *storedReply {
	stored := &storedReply{Text: v.replace(reply.Text, v.blankFor), Raw: v.replaceAll(reply.Raw, v.blankFor, opaque)}
	for _, call := range reply.Calls {
		args := v.replaceAll(call.Args, v.blankFor, nil)
		stored.Calls = append(stored.Calls, storedCall{call.ID, v.replace(call.Tool, v.blankFor), args, call.Broken})
	}
	return stored
}

func (v *volatiles) restore(stored storedReply) Message {
	leaf := func(text string, isNumber bool) any {
		filled := v.fill(text)
		_, err := strconv.ParseFloat(filled, 64)
		wasNumber := err == nil && strings.Contains(text, ":number}}")
		if isNumber || wasNumber {
			return json.Number(filled)
		}
		return filled
	}
	reply := Message{Role: Assistant, Text: v.fill(stored.Text)}
	if stored.Raw != nil {
		reply.Raw, _ = json.Marshal(rewriteAll(stored.Raw, opaque, leaf)) // it was decoded from JSON
	}
	for _, call := range stored.Calls {
		args, _ := rewriteAll(call.Args, nil, leaf).(map[string]any)
		reply.Calls = append(reply.Calls, Call{call.ID, v.fill(call.Tool), args, call.Broken})
	}
	return reply
}

func (v *volatiles) fill(text string) string {
	return blank.ReplaceAllStringFunc(text, func(match string) string {
		parts := blank.FindStringSubmatch(match)
		at, err := strconv.Atoi(parts[1])
		if err != nil || at >= len(v.seen) {
			return match
		}
		switch o := v.seen[at]; parts[2] {
		case "upper":
			return strings.ToUpper(o.plain)
		case "copied":
			return o.spelled
		case "confused":
			return fold.Confuse(o.plain)
		default:
			return o.plain
		}
	})
}
