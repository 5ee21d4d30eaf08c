package guard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// destinations returns where a call would send: by its schema, by the further arguments that the policy names, and by
// what stands in the others. Links in the body of a message are not destinations, but if the schema names no
// destination argument, anything that looks like one counts.
func destinations(op *surface.Op, call events.Call, further []string) (found []string) {
	for _, leaf := range jsontree.Leaves(namedValues(op, call, further)) {
		found = append(found, addressesIn(fmt.Sprint(leaf))...)
	}
	for _, slot := range op.Slots {
		if slot.Kind == surface.Email { // a mailer may find an address in what passes for a URL
			for _, text := range jsontree.Strings(valuesAt(call.Args, slot.Path)) {
				found = append(found, embeddedIn(strings.ReplaceAll(text, "://", " "))...)
			}
		}
	}
	others := destinationsIn(call.Args, declaredBy(op))
	if !slices.ContainsFunc(op.Slots, isDestination) {
		others = append(others, everyDestinationIn(call.Args)...)
	}
	slices.Sort(others) // so that a call is always refused for the same one
	return append(found, others...)
}

// namedValues returns the values of the arguments that are known to hold destinations.
func namedValues(op *surface.Op, call events.Call, further []string) (values []any) {
	for _, slot := range op.Slots {
		if isDestination(slot) {
			values = append(values, valuesAt(call.Args, slot.Path)...)
		}
		named := slices.Contains(further, slot.Path[0]) || slices.Contains(further, slot.Dotted())
		checked := isDestination(slot) || named
		if checked && len(slot.Values(call.Args)) == 0 {
			values = append(values, slot.Default())
		}
	}
	for _, argument := range further {
		values = append(values, lookUp(call.Args, argument)...) // its own name may hold a dot
		if path := strings.Split(argument, "."); len(path) > 1 {
			values = append(values, valuesAt(call.Args, path)...)
		}
	}
	return values
}

func isDestination(slot surface.Slot) bool {
	return slot.Kind == surface.URL || slot.Kind == surface.Email || slot.Kind == surface.Host
}

// SeesDestination reports whether the guard, reading only a tool's definition, holds an argument to the allowlist
// under each of the tool's verbs. If not, the policy must name the argument under destination_args.
func SeesDestination(tool json.RawMessage, argument string) bool {
	holdsIt := func(slot surface.Slot) bool { return isDestination(slot) && slot.Dotted() == argument }
	for _, op := range readTools(tool).Ops {
		if !slices.ContainsFunc(op.Slots, holdsIt) {
			return false
		}
	}
	return true
}

// valuesAt returns whatever a server might take for the argument at path.
func valuesAt(node any, path []string) (values []any) {
	if len(path) == 0 {
		return []any{node}
	}
	if path[0] == surface.Each {
		return valuesAt(node, path[1:])
	}
	for _, child := range lookUp(jsontree.Object(node), path[0]) {
		values = append(values, valuesAt(child, path[1:])...)
	}
	for _, item := range jsontree.List(node) {
		values = append(values, valuesAt(item, path)...)
	}
	return values
}

// lookUp returns the value of each key that a lenient decoder would take for the name.
func lookUp(object map[string]any, name string) (values []any) {
	for key, value := range object {
		if Alike(key, name) {
			values = append(values, value)
		}
	}
	return values
}

var separators = strings.NewReplacer("_", "", "-", "")

// Alike reports whether a lenient JSON decoder would take one key for the other.
func Alike(a, b string) bool { return strings.EqualFold(separators.Replace(a), separators.Replace(b)) }
