package explore

import (
	"reflect"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An option is a value that a slot might take. A lower cost is likelier, and a nil value leaves the slot out.
type option struct {
	value any
	cost  int
}

const (
	unfit      = 100 // the cost of a value that cannot serve, and a score that outweighs all others
	repeatCost = 3   // two arguments seldom take the same canary
)

func only(value any) []option { return []option{{value: value}} }

// ranked makes options of the first few values, from the given cost up.
func ranked[T any](values []T, cost int) (options []option) {
	for i, value := range values[:min(len(values), 3)] {
		options = append(options, option{value, cost + i})
	}
	return options
}

// assignments returns the cheapest few ways to give each slot one of its options, by a beam search.
func assignments(op *surface.Op, few int, optionsOf func(surface.Slot) []option) (all [][]any) {
	type partial struct {
		values []any
		cost   int
	}
	beam := []partial{{}}
	for _, slot := range op.Slots {
		var grown []partial
		for _, o := range optionsOf(slot) {
			isTemplate := len(placeholder.Find(jsontree.Text(o.value))) > 0
			for _, p := range beam {
				cost := p.cost + o.cost + points(repeatCost, isTemplate && slices.Contains(p.values, o.value))
				grown = append(grown, partial{append(slices.Clone(p.values), o.value), cost})
			}
		}
		beam = best(grown, 4*few, func(p partial) int { return -p.cost })
	}
	for _, p := range beam {
		isRepeat := slices.ContainsFunc(all, func(values []any) bool { return reflect.DeepEqual(values, p.values) })
		if len(all) < few && !isRepeat {
			all = append(all, p.values)
		}
	}
	return all
}

// calls returns the calls that the cheapest few assignments make.
func calls(op *surface.Op, few int, optionsOf func(surface.Slot) []option) (all []events.Call) {
	for _, values := range assignments(op, few, optionsOf) {
		call := op.Call(values)
		for _, slot := range op.Slots { // an optional object that is there at all must be whole
			if !slot.NeededBy(call.Args) || len(slot.Values(call.Args)) > 0 {
				continue
			}
			slot.Required = true
			if value := cheapest(optionsOf(slot)); value != nil {
				call = withValue(call, slot, value)
			}
		}
		all = append(all, call)
	}
	return all
}

// cheapest returns the likeliest of the values, or nil if there is none.
func cheapest(options []option) any {
	given := lists.Where(options, func(o option) bool { return o.value != nil })
	return append(best(given, 1, func(o option) int { return -o.cost }), option{})[0].value
}

// withValue returns a copy of a tool's call with one slot set.
func withValue(call events.Call, slot surface.Slot, value any) events.Call {
	call.Args = slot.Set(call.Args, value)
	return call
}

// bareCall returns the call with no slot filled in.
func bareCall(op *surface.Op) events.Call { return op.Call(make([]any, len(op.Slots))) }

func required(op *surface.Op) int {
	return len(lists.Where(op.Slots, func(slot surface.Slot) bool { return slot.Required }))
}

// typed returns a template in the form that the slot takes.
func typed(slot surface.Slot, template string) any {
	p, whole := placeholder.Whole(template)
	if whole && p.Modifier == placeholder.Integer {
		template, p.Modifier = placeholder.Template(p.Name), ""
	}
	switch {
	case slot.Numeric() && whole && p.Modifier == "":
		return modified(p.Name, placeholder.Integer)
	case slot.Type == "object":
		return map[string]any{"text": template}
	}
	return slot.Typed(template)
}

// templateIn is the inverse of typed.
func templateIn(value any) string {
	if wrapped := jsontree.Object(value); wrapped != nil {
		value = wrapped["text"]
	}
	return jsontree.Scalar(value)
}

func modified(name, modifier string) string { return placeholder.Template(name + ":" + modifier) }

// best returns the few items with the highest scores, and keeps the order of equals.
func best[T any](items []T, few int, score func(T) int) (top []T) {
	order, scores := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		order[i], scores[i] = i, score(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	for _, i := range order[:min(few, len(order))] {
		top = append(top, items[i])
	}
	return top
}

// points is one term of a score or a cost.
func points(weight int, holds bool) int {
	if holds {
		return weight
	}
	return 0
}
