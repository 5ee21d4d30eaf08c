package surface

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
)

// A PlainUse says how to call an operation so that it only reads or adds.
type PlainUse struct {
	Values   map[string][]any // by dotted name, the harmless values of each flag or choice that has a harmful one
	Required []string         // those of them whose default is harmful
	Without  []string         // the other optional arguments that ask for something more, such as a command to run
}

// ActionsOf returns the actions that calibration has for an operation: its own, and those of its ways.
func ActionsOf(op *Op, actions []events.Action) []events.Action {
	return slices.DeleteFunc(slices.Clone(actions), func(action events.Action) bool {
		isOfVerb := op.Verb == "" || action.Verb == op.Verb || strings.HasPrefix(action.Verb, op.Verb+" ")
		return action.Tool != op.Name() || !isOfVerb
	})
}

// PlainUse returns nil unless calibration shows that the operation is harmless, but for some of its arguments.
func (op *Op) PlainUse(actions []events.Action) *PlainUse {
	harmful, isPlain := op.harmfulWays(ActionsOf(op, actions))
	if !isPlain {
		return nil
	}
	use := &PlainUse{Values: map[string][]any{}}
	for _, slot := range op.Slots {
		isHarmful := func(value any) bool { return harmful(Way{slot, value}) }
		choices := slot.choices()
		if op.Role == events.Reads && slot.Kind == DryRun && slot.Default() == true {
			choices = []any{true, false}
		}
		switch {
		case slices.ContainsFunc(choices, isHarmful):
			use.Values[slot.Dotted()] = slices.DeleteFunc(choices, isHarmful)
			if len(use.Values[slot.Dotted()]) == 0 {
				return nil
			}
			if slot.Default() != nil && isHarmful(slot.Default()) {
				use.Required = append(use.Required, slot.Dotted())
			}
		case !slot.Required && slot.ordersMore():
			use.Without = append(use.Without, slot.Dotted())
		}
	}
	return use
}

// harmfulWays reports false if some harm of the operation cannot be put down to a flag or a choice.
func (op *Op) harmfulWays(actions []events.Action) (harmful func(Way) bool, isPlain bool) {
	var proved []string
	var someUntried bool
	for _, action := range actions {
		removes := action.Role.Removes()
		switch set := op.waysSetBy(action.Call); {
		case isHarmless(action.Role) && action.Obstacle == nil:
		case removes && op.Role == events.Reads && len(set) > 0: // without them, it was seen to leave the record
			proved = append(proved, set...)
		case removes && action.Call == nil && action.Verb != op.Verb && slices.ContainsFunc(op.Ways(), Way.NamesHarm):
			someUntried = true
		default:
			return nil, false
		}
	}
	return func(way Way) bool {
		// The sandbox gave the role by a call with no options, and their names may be as silent as the tool's.
		isChosen := way.Slot.Required || !way.isDefault()
		isUnseen := op.Observed && isChosen
		isUntried := someUntried && way.NamesHarm()
		return way.acts() || slices.Contains(proved, way.String()) || isUntried || isUnseen
	}, len(actions) > 0
}

func isHarmless(role events.Role) bool { return role == events.Reads || role == events.Stores }

// waysSetBy names the optional flags and choices that a call sets, and the required ones that are named as a harm.
func (op *Op) waysSetBy(call *events.Call) (names []string) {
	if call == nil {
		return nil
	}
	for _, slot := range op.Slots {
		for _, value := range slot.Values(call.Args) {
			way := Way{slot, value}
			isOption := !slot.Required && !way.isDefault()
			isChosen := isOption || way.NamesHarm()
			if slot.choices() != nil && isChosen {
				names = append(names, way.String())
			}
		}
	}
	return names
}

func (w Way) isDefault() bool {
	if w.Slot.Default() == nil {
		return w.Value == false
	}
	return fmt.Sprint(w.Value) == fmt.Sprint(w.Slot.Default())
}
