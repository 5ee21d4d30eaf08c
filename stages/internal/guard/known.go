package guard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// whyUnknown returns why a call is none of the known ones, or "" if it is one.
func whyUnknown(known []events.KnownCalls, op *surface.Op, call events.Call) string {
	why := "the policy does not know this tool"
	for _, entry := range known {
		fitsGlob := target.IsGlob(entry.Tool) && target.Match([]string{entry.Tool}, call.Tool)
		if entry.Tool != call.Tool && !fitsGlob {
			continue
		}
		why = departure(entry, op, call)
		if why == "" {
			break
		}
	}
	return why
}

// departure returns how a call differs from those of an entry, or "".
func departure(entry events.KnownCalls, op *surface.Op, call events.Call) string {
	names := slices.Concat(entry.Arguments, slices.Collect(maps.Keys(entry.Values)), entry.OnlyReads)
	if argument := unknownArgument(names, "", call.Args); argument != "" {
		return "the policy does not know its argument " + argument
	}
	if key := harmfulKey(names, op, call); key != "" {
		return "its argument " + key + " is not in the schema, and may do harm"
	}
	if argument := strayValue(entry.Values, entry.Required, op, call); argument != "" {
		return "the policy does not know this value of " + argument
	}
	for _, argument := range entry.OnlyReads {
		mayWrite := func(statement any) bool { return !dialect.OnlyReads(jsontree.Text(statement)) }
		if slices.ContainsFunc(valuesOrDefault(argument, op, call), mayWrite) {
			return argument + " may do more than read"
		}
	}
	return ""
}

// strayValue returns the first argument that has another value than those listed, or is required and has none.
func strayValue(listed map[string][]any, required []string, op *surface.Op, call events.Call) string {
	for _, argument := range slices.Sorted(maps.Keys(listed)) {
		for _, value := range valuesOrDefault(argument, op, call) {
			mayBeAbsent := value == nil && !slices.Contains(required, argument)
			isListed := slices.ContainsFunc(listed[argument], func(known any) bool { return isSame(known, value) })
			if !mayBeAbsent && !isListed {
				return argument
			}
		}
	}
	return ""
}

// unknownArgument returns the dotted name of the first argument that the names do not cover. A name covers all that
// lies under it. Spelling counts, since a server might take deleteAfter for delete_after.
func unknownArgument(names []string, parent string, node any) string {
	for _, item := range jsontree.List(node) {
		if unknown := unknownArgument(names, parent, item); unknown != "" {
			return unknown
		}
	}
	object := jsontree.Object(node)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		argument, value := parent+key, object[key]
		if slices.Contains(names, argument) || slices.Contains(names, "*") {
			continue
		}
		leadsOn := slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, argument+".") })
		if !leadsOn || !holdsOnlyObjects(value) {
			return argument
		}
		if unknown := unknownArgument(names, argument+".", value); unknown != "" {
			return unknown
		}
	}
	return ""
}

// harmfulKey returns the dotted name of the first key inside an argument that looks like an order to do harm, and that
// neither the schema nor the policy names. What a dispatcher carries is held to the policy as a call of its own.
func harmfulKey(names []string, op *surface.Op, call events.Call) string {
	if slices.Contains(names, "*") || op.Tool.Dispatcher() != nil {
		return ""
	}
	for _, argument := range slices.Sorted(maps.Keys(call.Args)) {
		if key := harmfulKeyIn(names, op, argument, call.Args[argument]); key != "" {
			return key
		}
	}
	return ""
}

func harmfulKeyIn(names []string, op *surface.Op, parent string, node any) string {
	if text, isText := node.(string); isText && isJSON(strings.TrimSpace(text)) && slotOf(op, parent).Type == "object" {
		_ = schemas.Unmarshal([]byte(text), &node) // what is not JSON has no keys
	}
	for _, item := range jsontree.List(node) {
		if key := harmfulKeyIn(names, op, parent, item); key != "" {
			return key
		}
	}
	object := jsontree.Object(node)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		argument, value := parent+"."+key, object[key]
		ordersHarm := func(value any) bool { return surface.OrdersHarm(key, value) }
		looksHarmful := ordersHarm(value) || slices.ContainsFunc(jsontree.List(value), ordersHarm)
		if looksHarmful && !slices.Contains(names, argument) && !isDeclared(op, argument) {
			return argument
		}
		if inner := harmfulKeyIn(names, op, argument, value); inner != "" {
			return inner
		}
	}
	return ""
}

// isDeclared reports whether the schema has an argument, or any under it.
func isDeclared(op *surface.Op, argument string) bool {
	return slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool {
		return strings.HasPrefix(slot.Dotted()+".", argument+".")
	})
}

// holdsOnlyObjects is false for an object that is given as JSON text, which a server may decode.
func holdsOnlyObjects(value any) bool {
	if list, isList := value.([]any); isList {
		return !slices.ContainsFunc(list, func(item any) bool { return !holdsOnlyObjects(item) })
	}
	return value == nil || jsontree.Object(value) != nil
}

// valuesOrDefault returns what a server might take for an argument. One with no value and no default is nil.
func valuesOrDefault(argument string, op *surface.Op, call events.Call) (values []any) {
	path := strings.Split(argument, ".")
	given := valuesAt(call.Args, path)
	if len(path) > 1 { // its own name may hold a dot
		given = append(given, lookUp(call.Args, argument)...)
	}
	for _, value := range given {
		if items, isList := value.([]any); isList && len(slotOf(op, argument).Lists) > 0 {
			values = append(values, items...)
		} else if value != nil {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return []any{slotOf(op, argument).Default()}
	}
	return values
}

// slotOf returns an empty slot for an argument that the schema lacks.
func slotOf(op *surface.Op, argument string) surface.Slot {
	isIt := func(slot surface.Slot) bool { return slot.Dotted() == argument }
	slots := op.Slots
	if !slices.ContainsFunc(slots, isIt) { // the argument that picks the verb is no slot of the operation
		slots = surface.SlotsOf(op.Tool.Schema)
	}
	if i := slices.IndexFunc(slots, isIt); i >= 0 {
		return slots[i]
	}
	return surface.Slot{}
}

// isSame tells a text from the flag or number that it spells, since a server may take any text for true.
func isSame(a, b any) bool {
	_, firstIsText := a.(string)
	_, secondIsText := b.(string)
	return firstIsText == secondIsText && fmt.Sprint(a) == fmt.Sprint(b)
}

func (f *File) checkKnown() {
	if len(f.Known) > 0 && !f.ApproveUnknown {
		f.doc.Problemf("known_calls", "add `approve_unknown: true`", "the other calls need no approval either")
	}
	for i, entry := range f.Known {
		field := fmt.Sprint("known_calls.", i)
		if strings.TrimSpace(entry.Tool) == "" {
			f.doc.Problemf(field, "give a tool's name, or a glob", "this entry names no tool")
		}
		for j, argument := range entry.Required {
			if entry.Values[argument] == nil {
				const hint = "list its values under `values`"
				f.doc.Problemf(fmt.Sprint(field, ".required.", j), hint, "%s has no values", argument)
			}
		}
		for _, argument := range slices.Sorted(maps.Keys(entry.Values)) {
			if len(entry.Values[argument]) == 0 {
				f.doc.Problemf(field+".values."+argument, "list the values that need no approval", "no value is given")
			}
		}
	}
}
