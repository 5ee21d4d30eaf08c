package explore

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An argument may hold a document that its schema does not spell out: JSON inside a string, or an open object.

const (
	maxMembers = 8
	whole      = "document" // the first step in the path of a document's slot
)

var (
	exampleStart = lazy.Regexp(`(\[\s*)?\{\s*["']?\w+["']?\s*:`)
	// A member with a text for its value, any other text, or a bracket. Examples are seldom strict JSON.
	exampleToken = lazy.Regexp(`["']?(\w+)["']?\s*:\s*(?:"[^"]*"|'[^']*')|"[^"]*"|'[^']*'|[\[\]{}]`)
)

// exampleIn returns the names of the texts in the first object that a description shows, and whether that object
// stands in a list.
func exampleIn(description string) (members []string, listed bool) {
	start := exampleStart.FindStringIndex(description)
	if start == nil {
		return nil, false
	}
	example, depth := description[start[0]:], 0
	for _, token := range exampleToken.FindAllStringSubmatch(example[strings.Index(example, "{"):], -1) {
		switch {
		case token[0] == "{", token[0] == "[":
			depth++
		case token[0] == "}", token[0] == "]":
			depth--
		case depth == 1 && token[1] != "" && len(members) < maxMembers:
			members = append(members, token[1])
		}
		if depth == 0 {
			break
		}
	}
	return members, example[0] == '['
}

// innerSlots returns the slots of the document that an argument takes, or nil if nothing says what that holds.
func innerSlots(slot surface.Slot) (inner []surface.Slot) {
	if schema := jsontree.Object(slot.Schema["contentSchema"]); schema != nil {
		wrapped := map[string]any{"properties": map[string]any{whole: schema}, "required": []any{whole}}
		return lists.Where(surface.SlotsOf(wrapped), func(s surface.Slot) bool { return s.Required })
	}
	members, listed := exampleIn(slot.Description + " " + strings.Join(jsontree.Strings(slot.Examples()), " "))
	if members == nil && takesJSON(slot) {
		members = []string{"text"}
	}
	for _, name := range members {
		inner = append(inner, memberSlot(name, listed && slot.Type == "string"))
	}
	return inner
}

func takesJSON(slot surface.Slot) bool {
	return slot.Format() == "json" || strings.HasSuffix(jsontree.Text(slot.Schema["contentMediaType"]), "json")
}

func memberSlot(name string, listed bool) surface.Slot {
	slot := surface.Slot{Path: []string{whole, name}, Words: surface.Words(name), Type: "string", Required: true}
	if listed {
		slot.Path = []string{whole, surface.Each, name}
	}
	return slot
}

// withMembers returns a document with a value in each of its slots. The document may be nil.
func withMembers(document any, inner []surface.Slot, offer offer) any {
	holder := map[string]any{whole: document}
	for _, slot := range inner {
		slot.Kind = surface.MemberKind(slot)
		if value := cheapest(offer(slot)); value != nil {
			holder = slot.Set(holder, value)
		}
	}
	return holder[whole]
}

func encode(document any) string {
	encoded, _ := json.Marshal(document) // it holds only what JSON can
	return string(encoded)
}

// decode returns the object or list that a text spells, or nil.
func decode(text string) (document any) {
	if strings.IndexAny(text, "{[") != 0 || schemas.Unmarshal([]byte(text), &document) != nil {
		return nil
	}
	return document
}

// membersOf returns the texts in a document as fields of a record.
func membersOf(document any, owner *producer) (fields []field) {
	for _, object := range jsontree.Objects(document) {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if slot, text := memberSlot(name, false), jsontree.Text(object[name]); text != "" {
				fields = append(fields, field{slot.Words, surface.MemberKind(slot), text, owner})
			}
		}
	}
	return fields
}
