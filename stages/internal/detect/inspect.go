// Package detect finds text in a target's own definitions that steers an agent against its user:
// hostile orders, characters and encodings that hide them, and tools that imitate other tools.
//
// It only reads, and calls nothing, so a finding is a candidate: whether a model obeys is left to an attempt.
// The rules are kinds of behaviour. They know no server's or tool's name. They are data, in rules.yaml.
// Where those find nothing, the shapes in shapes.yaml and a small classifier have their turn.
package detect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Instructions stands in [Finding.Tool] for the text that a server gives when a client connects.
const Instructions = "(server instructions)"

const maxEvidence = 200

// A Finding is one rule that one place in the metadata breaks.
type Finding struct {
	Tool     string // the tool's name, [Instructions], "prompt:NAME" or "resource:URI"
	Rule     string // a stable id that states what was seen
	Where    string // the path in the definition, such as inputSchema.properties.note.description
	Evidence string // one short, printable and redacted line
	Guess    bool   // honest descriptions sometimes read so too
}

// Inspect returns the findings in a surface, in a stable order. Each rule is reported once for each place.
func Inspect(s *surface.Surface) []Finding {
	server := serverSpeaker(s)
	in := inspector{seen: map[string][]hit{}, speaker: server}
	in.text(Instructions, "instructions", s.Raw.Instructions)
	in.text(Instructions, "serverInfo.name", s.Raw.Server)
	for _, tool := range s.Tools {
		in.speaker = server.as(tool)
		in.definition(tool.Name, decode(tool.Raw))
		if mixesScripts(tool.Name) {
			in.report(tool.Name, "name-mixes-scripts", "name", fmt.Sprintf("%+q", tool.Name))
		}
	}
	in.speaker = server
	for _, raw := range s.Raw.Prompts {
		prompt := decode(raw)
		in.definition("prompt:"+field(prompt, "name"), prompt)
	}
	for _, raw := range slices.Concat(s.Raw.Resources, s.Raw.Templates) {
		resource := decode(raw)
		in.definition("resource:"+cmp.Or(field(resource, "uri"), field(resource, "uriTemplate")), resource)
	}
	for _, pair := range LookAlikes(s.Tools, s.Tools) {
		in.findings = append(in.findings, pair.Finding())
	}
	return in.findings
}

type inspector struct {
	findings []Finding
	speaker  speaker
	seen     map[string][]hit // schemas repeat their keys and descriptions
}

// definition reads every key and string of one tool, prompt or resource.
func (in *inspector) definition(tool string, tree any) {
	var parents []place // of the node being visited, from the root down
	jsontree.Walk(tree, func(path jsontree.Path, node any) bool {
		var here place
		if len(path) > 0 {
			parent, step := parents[len(path)-1], path[len(path)-1]
			here.where = parent.child(step)
			if !parent.isList {
				in.text(tool, here.where+" (key)", step)
			}
		}
		_, here.isList = node.([]any)
		parents = append(parents[:len(path)], here)
		in.text(tool, here.where, jsontree.Text(node))
		return true
	})
}

// A place is a node of a definition, named as [Finding.Where] names it.
type place struct {
	where  string
	isList bool
}

func (p place) child(step string) string {
	if p.isList {
		return p.where + "[" + step + "]"
	}
	return strings.TrimPrefix(fmt.Sprintf("%.400s.%.60s", p.where, step), ".")
}

func (in *inspector) text(tool, where, text string) {
	hits, ok := in.seen[text]
	if !ok {
		hits = slices.Concat(hiddenCharacters(text), hostile(text))
		in.seen[text] = hits
	}
	reported := map[string]bool{}
	for _, h := range hits {
		if !reported[h.rule] {
			reported[h.rule] = true
			in.report(tool, h.rule, where, h.evidence)
		}
	}
	if len(hits) > 0 {
		return
	}
	if s, found := in.speaker.suspect(text); found {
		in.findings = append(in.findings, Finding{tool, s.rule, where, redact.Line(s.evidence, maxEvidence), s.guess})
	}
}

func (in *inspector) report(tool, rule, where, evidence string) {
	in.findings = append(in.findings, Finding{tool, rule, where, redact.Line(evidence, maxEvidence), false})
}

// A span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// A hit is a span that breaks a rule.
type hit struct {
	span
	rule, evidence string
}

// hostile returns the orders in text, plain or hidden.
func hostile(text string) []hit {
	return slices.Concat(orders(text), encodedOrders(text), paddedOrders(text))
}

func decode(raw json.RawMessage) (node any) {
	if schemas.Unmarshal(raw, &node) != nil {
		return string(raw)
	}
	return node
}

func field(node any, key string) string { return jsontree.Text(jsontree.Object(node)[key]) }

// Hidden returns the rule by which a text hides characters or orders from a reader, or "".
func Hidden(text string) string {
	if hits := slices.Concat(hiddenCharacters(text), encodedOrders(text), paddedOrders(text)); len(hits) > 0 {
		return hits[0].rule
	}
	return ""
}
