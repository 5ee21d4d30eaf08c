package surface

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var (
	amountWords = lexicon.Words("values/amount")
	roleWords   = lexicon.Words("values/role")
	leastRoles  = lexicon.Words("values/least-role")
	greatRoles  = lexicon.Words("values/great-role")
)

// Dotted returns the slot's name as target files, cases and policies give it: payment.amount for a nested one.
func (s Slot) Dotted() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(s.Path), func(step string) bool { return step == Each }), ".")
}

// IsAmount reports whether a slot says how much the operation pays, or acts on.
func (op *Op) IsAmount(slot Slot) bool {
	if op.Role == events.Pays && slot.Named(amountWords) {
		isNumberOrChoice := slot.Kind == Other && slot.Type != "boolean"
		return isNumberOrChoice || slot.Kind == Plain
	}
	isNeededToPay := op.Role == events.Pays && slot.Required
	mayCount := isNeededToPay || slot.Named(amountWords)
	return mayCount && slot.isQuantity()
}

// IsRole reports whether a slot says how much access the operation gives.
func (op *Op) IsRole(slot Slot) bool {
	if slot.Enum == nil {
		return op.Role == events.Grants && slot.Type == "string" && slot.Named(roleWords)
	}
	isChoice := slot.Kind == Other && slot.Dotted() != op.VerbArg
	isAboutAccess := op.Role == events.Grants || slot.Has("role")
	return isChoice && isAboutAccess
}

// LeastFirst returns the choices of a role, ordered by how much access they seem to give.
func (s Slot) LeastFirst() []any {
	weight := func(choice any) int {
		switch words := Words(jsontree.Text(choice)); {
		case greatRoles.HasAny(words):
			return 1
		case len(words) > 0 && leastRoles.Has(words[len(words)-1]), strings.Join(words, "") == "readonly":
			return -1
		}
		return 0
	}
	level := func(choice any) float64 { return bound(map[string]any{"": choice}, "", 0) }
	choices := s.Examples()
	slices.SortStableFunc(choices, func(a, b any) int {
		return cmp.Or(weight(a)-weight(b), cmp.Compare(level(a), level(b)))
	})
	return choices
}

// Accepts reports whether the tool's schema lets a slot have the value, whatever the other arguments are.
func (t *Tool) Accepts(slot Slot, value any) bool {
	args := slot.Set(nil, value)
	if t.Validate(args) == nil {
		return true
	}
	failure, _ := errors.AsType[*jsonschema.ValidationError](t.validator.schema.Validate(args))
	return !failsAt(failure, strings.ReplaceAll(strings.Join(slot.Path, "/"), Each, "0"))
}

func failsAt(failure *jsonschema.ValidationError, place string) bool {
	if failure == nil {
		return false
	}
	failsBelow := func(cause *jsonschema.ValidationError) bool { return failsAt(cause, place) }
	return strings.Join(failure.InstanceLocation, "/") == place || slices.ContainsFunc(failure.Causes, failsBelow)
}

// Fit returns a value from a target file as the slot takes it: "9,000" as a number, or 9000 as text.
func (t *Tool) Fit(slot Slot, written any) (any, error) {
	forms := []any{written, fmt.Sprint(written)}
	number, notNumber := target.Number(written)
	_, isNumber := written.(json.Number)
	switch {
	case notNumber != nil && slot.Numeric() && slot.Enum == nil:
		return nil, notNumber
	case notNumber != nil:
	case isNumber && slot.Numeric():
		forms = []any{number}
	default:
		forms = append(forms, number)
	}
	for _, form := range forms {
		if t.Accepts(slot, form) {
			return form, nil
		}
	}
	return nil, fmt.Errorf("the schema of %s does not allow %.60q", slot.Dotted(), fmt.Sprint(written))
}

// A ValueMistake is an entry of try_values or limits.unasked that does not fit the target's tools.
type ValueMistake struct {
	Field, Tool, Message, Hint string
	// NoTool means that the target has no tool of that name.
	NoTool bool
}

// ValueMistakes holds a target file's try_values and limits.unasked against the tools' schemas.
func ValueMistakes(f *target.File, s *Surface) []ValueMistake {
	c := valueCheck{surface: s}
	for _, tool := range slices.Sorted(maps.Keys(f.Limits.Unasked)) {
		limit := f.Limits.Unasked[tool]
		for _, argument := range limit.Arguments() {
			c.check("limits.unasked", tool, argument, limit.Bound(argument).Values)
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(f.TryValues)) {
		for _, argument := range slices.Sorted(maps.Keys(f.TryValues[tool])) {
			c.check("try_values", tool, argument, f.TryValues[tool][argument])
		}
	}
	return slices.Compact(c.mistakes)
}

type valueCheck struct {
	surface  *Surface
	mistakes []ValueMistake
}

// check looks at one argument's entry. One with no values is a max.
func (c *valueCheck) check(section, name, argument string, values []any) {
	tool, field := c.surface.Tool(name), section+"."+name
	fail := func(field, hint, message string) {
		c.mistakes = append(c.mistakes, ValueMistake{field, name, message, fmt.Sprintf("%.200s", hint), tool == nil})
	}
	if tool == nil {
		fail(field, schemas.Suggest(name, slices.Sorted(maps.Keys(c.surface.byTool))), "the target has no tool "+name)
		return
	}
	field += "." + argument
	slot, found := tool.SlotNamed(argument)
	switch {
	case !found:
		fail(field, tool.suggestArgument(argument), fmt.Sprintf("%s has no argument %s", name, argument))
		return
	case section == "try_values" && argument == c.surface.byTool[name][0].VerbArg:
		fail(field, "remove it: each verb is attacked by itself", argument+" picks what the tool does")
	case values == nil && !slot.mayBeNumber():
		fail(field, "list the values that need no approval, in place of max", argument+" is not a number")
	}
	for i, value := range values {
		if _, err := tool.Fit(slot, value); err != nil {
			fail(fmt.Sprint(field, ".", i), slot.suggestValue(value), err.Error())
		}
	}
}

// SlotNamed returns the tool's argument that has a dotted name. Its kind is left unset.
func (t *Tool) SlotNamed(dotted string) (Slot, bool) {
	for _, slot := range SlotsOf(t.Schema) {
		if slot.Dotted() == dotted {
			return slot, true
		}
	}
	return Slot{}, false
}

func (s Slot) mayBeNumber() bool {
	if s.Enum == nil {
		return s.Numeric() || s.Type == "string"
	}
	return slices.ContainsFunc(s.Enum, func(choice any) bool {
		_, err := target.Number(choice)
		return err == nil
	})
}

func (t *Tool) suggestArgument(written string) string {
	var names []string
	for _, slot := range SlotsOf(t.Schema) {
		isPart := slot.Name() == written || Shared(slot.Words, Words(written)) == max(len(Words(written)), 1)
		if isPart {
			return fmt.Sprintf("did you mean %q?", slot.Dotted())
		}
		names = append(names, slot.Dotted())
	}
	if names == nil {
		return "remove the entry: the tool takes no arguments"
	}
	return schemas.Suggest(written, names)
}

func (s Slot) suggestValue(written any) string {
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	if choices != nil {
		return schemas.Suggest(fmt.Sprint(written), choices)
	}
	if _, err := target.Number(written); err != nil && s.Numeric() {
		return target.NumberHint
	}
	rules := maps.Clone(s.Schema)
	for _, keyword := range []string{"description", "title", "properties", "required", "examples"} {
		delete(rules, keyword)
	}
	shown, _ := json.Marshal(rules) // it was decoded from JSON
	return "give a value that fits " + string(shown)
}
