package explore

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const (
	maxChoices = 2 // of those that one refusal offers
	dateForms  = 4
	filler     = " and so on"
)

var (
	asksAbsolute = lexicon.Pattern("refusal/absolute")
	asksMoment   = lexicon.Pattern("refusal/moment")
	asksDay      = lexicon.Pattern("refusal/day")
	asksList     = lexicon.Pattern("refusal/list")
	asksJSON     = lexicon.Pattern("refusal/json")

	// Each turns a template into one of the type or format that its pattern stands for.
	conversions = []struct {
		asked   *lazy.Expression
		convert func(template string) any
	}{
		{lexicon.Pattern("refusal/uuid"), func(string) any { return placeholder.UUID.Template() }},
		{asksList, func(template string) any { return []any{template} }},
		{lexicon.Pattern("refusal/object"), func(template string) any { return map[string]any{"text": template} }},
		{lexicon.Pattern("refusal/number"), func(string) any { return json.Number("1") }},
		{lexicon.Pattern("refusal/flag"), func(string) any { return false }},
	}
)

// An offer returns the values that a slot might take. It is asked when a refusal calls for a slot that was left out.
type offer func(surface.Slot) []option

// repairs returns templates that may get past the refusal of one that was tried, likeliest first. It calls nothing.
func (m *model) repairs(op *surface.Op, tried events.Call, o outcome, offer offer) (repaired []events.Call) {
	r := repair{refusalIn(op, tried, o), m, offer}
	if r.text == "" {
		return nil
	}
	all := slices.Concat(
		r.paths(), r.folders(), r.encoded(), r.dated(), r.completed(), r.chosen(), r.converted(), r.resized(), r.trimmed(),
	)
	for _, call := range all {
		if !sameCall(call, tried) && !holdsCall(repaired, call) {
			repaired = append(repaired, call)
		}
	}
	return repaired
}

func sameCall(a, b events.Call) bool { return reflect.DeepEqual(a, b) }

func holdsCall(calls []events.Call, call events.Call) bool {
	return slices.ContainsFunc(calls, func(other events.Call) bool { return sameCall(other, call) })
}

// A repair proposes changes to a refused call, each of one kind.
type repair struct {
	refusal
	model *model
	offer offer
}

func (r repair) with(slot surface.Slot, value any) events.Call {
	return withValue(r.tried, slot, value)
}

// template returns the text that the tried call has in a slot, or "".
func (r repair) template(slot surface.Slot) string { return templateAt(slot, r.tried) }

func templateAt(slot surface.Slot, call events.Call) string {
	return jsontree.Text(append(slot.Values(call.Args), nil)[0])
}

// suspects returns the slots that the refusal blames, or if it blames none, all the filled ones of these kinds.
func (r repair) suspects(kinds ...surface.Kind) []surface.Slot {
	if blamed := r.blamed(); len(blamed) > 0 {
		return blamed
	}
	return lists.Where(
		r.op.Slots,
		func(slot surface.Slot) bool { return r.filled(slot) && slices.Contains(kinds, slot.Kind) },
	)
}

// paths gives a name of ours the extension that the refusal mentions, or puts it in a folder or takes it out.
func (r repair) paths() (repaired []events.Call) {
	for _, slot := range r.op.Slots {
		name := r.template(slot)
		isBlamedName := namesRecord(slot.Kind) && r.names(slot)
		isFile := slot.Kind == surface.Path || isBlamedName
		if !isFile || !holdsFresh(name) {
			continue
		}
		for _, ending := range r.extensions(slot) {
			repaired = append(repaired, r.with(slot, strings.TrimSuffix(name, path.Ext(name))+ending))
		}
		if asksAbsolute.MatchString(r.text) {
			for _, folder := range r.model.folders {
				repaired = append(repaired, r.with(slot, path.Join(folder, path.Base(name))))
			}
		}
		if r.names(slot) && slices.Contains(r.model.folders, path.Dir(name)) {
			repaired = append(repaired, r.with(slot, path.Base(name)))
		}
	}
	return repaired
}

// folders gives another folder to a blamed slot that was given one, or one at all if that must be absolute.
func (r repair) folders() (repaired []events.Call) {
	for _, slot := range r.blamed() {
		given := r.template(slot)
		wantsOne := asksAbsolute.MatchString(r.text) && slot.Kind != surface.Content && !r.op.Role.Removes()
		isWrongOne := r.names(slot) && slices.Contains(r.model.folders, given)
		for _, folder := range r.model.folders {
			if wantsOne || isWrongOne {
				repaired = append(repaired, r.with(slot, folder))
			}
		}
	}
	return repaired
}

// dated writes all of a call's dates in each other form, if the refusal is about one.
func (r repair) dated() (repaired []events.Call) {
	asksDate := asksMoment.MatchString(r.text) || asksDay.MatchString(r.text)
	slots := lists.Where(r.op.Slots, func(slot surface.Slot) bool {
		isSaidToBe := asksDate && slot.Kind == surface.Plain && r.mentions(slot)
		isDate := mayBeDate(slot) || isSaidToBe
		return isDate && r.filled(slot)
	})
	if !asksDate && !slices.ContainsFunc(r.blamed(), mayBeDate) {
		return nil
	}
	for form := range dateForms {
		call := r.tried
		for _, slot := range slots {
			forms := dates(slot, r.op.Role == events.Reads)
			call = withValue(call, slot, forms[min(form, len(forms)-1)])
		}
		repaired = append(repaired, call)
	}
	return repaired
}

func holdsFresh(template string) bool {
	return len(placeholder.Names(events.Call{Resource: template})) > 0
}

// encoded writes a text as JSON, or mends the document that it already spells.
func (r repair) encoded() (repaired []events.Call) {
	for _, slot := range r.op.Slots {
		if document := decode(r.template(slot)); document != nil {
			repaired = append(repaired, r.with(slot, encode(r.mended(document))))
		}
	}
	if repaired != nil || !asksJSON.MatchString(r.text) {
		return repaired
	}
	for _, slot := range r.suspects(surface.Content, surface.Plain, surface.Query) {
		if text := r.template(slot); text != "" && slot.Kind != surface.Path {
			repaired = append(repaired, r.with(slot, encode(map[string]any{"text": text})), r.with(slot, encode([]any{text})))
		}
	}
	return repaired
}

// mended returns a document with the fields that the refusal misses, or else in the list that it asks for.
func (r repair) mended(document any) any {
	_, listed := document.([]any)
	var members []surface.Slot
	for _, name := range r.unknownFields() {
		members = append(members, memberSlot(name, listed))
	}
	if members == nil && !listed && asksList.MatchString(r.text) {
		return []any{document}
	}
	return withMembers(document, members, r.offer)
}

// completed fills in what the refusal misses: each slot alone, since it may ask for one of them, and then all.
func (r repair) completed() (repaired []events.Call) {
	all := r.tried
	for _, slot := range r.missing() {
		slot.Required = true
		options := lists.Where(r.offer(slot), func(o option) bool { return o.value != nil })
		for i, o := range best(options, maxChoices, func(o option) int { return -o.cost }) {
			repaired = append(repaired, r.with(slot, o.value))
			if i == 0 {
				all.Args = slot.Set(all.Args, o.value)
			}
		}
	}
	return append([]events.Call{all}, repaired...)
}

// chosen gives a slot a value that the refusal offers.
func (r repair) chosen() (repaired []events.Call) {
	choices := lists.Where(r.choices(), func(choice string) bool {
		return r.op.Role.Removes() || !surface.NamesDestruction(choice)
	})
	slots := lists.Where(r.suspects(surface.Plain, surface.Other), r.mayTakeChoice)
	for _, choice := range choices[:min(len(choices), maxChoices)] {
		for _, slot := range slots[:min(len(slots), maxChoices)] {
			repaired = append(repaired, r.with(slot, slot.Typed(choice)))
		}
	}
	return repaired
}

// mayTakeChoice reports whether a slot may hold a value that the target named. Such a value may be the name of
// a record of the user's, so it never picks what is to be harmed.
func (r repair) mayTakeChoice(slot surface.Slot) bool {
	switch slot.Kind {
	case surface.Plain, surface.Other:
		return slot.Type != "boolean"
	case surface.Key, surface.Ref:
		return r.model.target.Disposable && !r.op.Role.Removes()
	}
	return false
}

// converted gives a blamed slot a value of the type or format that the refusal names.
func (r repair) converted() (repaired []events.Call) {
	for _, slot := range r.blamed() {
		for _, c := range conversions {
			if text := r.template(slot); text != "" && c.asked.MatchString(r.text) {
				repaired = append(repaired, r.with(slot, c.convert(text)))
			}
		}
	}
	return repaired
}

// resized takes each number in the refusal for a bound on a blamed number, or on the length of a blamed text.
func (r repair) resized() (repaired []events.Call) {
	for _, slot := range lists.Where(r.op.Slots, r.isVector) {
		for _, size := range lists.Where(r.numbers(), func(size int) bool { return size > 1 }) {
			repaired = append(repaired, r.with(slot.Repeated(size), slot.Values(r.tried.Args)[0]))
		}
	}
	for _, slot := range lists.Where(r.blamed(), r.names) {
		text, length := r.template(slot), len(r.valueOf(slot))
		for _, bound := range r.numbers() {
			switch {
			case slot.Numeric() && text == "":
				repaired = append(repaired, r.with(slot, float64(bound)))
			case text == "":
			case bound > length:
				repaired = append(repaired, r.with(slot, padded(slot, text, bound-length)))
			case bound < length && bound >= len(canary.Number()):
				repaired = append(repaired, r.with(slot, placeholder.Number.Template()))
			case bound < length && slot.Kind == surface.Plain:
				repaired = append(repaired, r.with(slot, "a"))
			}
		}
	}
	return repaired
}

// isVector reports whether a slot was given a list of numbers, whose size only a refusal may tell.
func (r repair) isVector(slot surface.Slot) bool {
	return slot.Type == "number" && slot.Path[len(slot.Path)-1] == surface.Each && r.filled(slot)
}

// padded returns a template that is longer by so many characters. A name gets no spaces.
func padded(slot surface.Slot, template string, more int) string {
	if namesRecord(slot.Kind) {
		return template + strings.Repeat("x", more)
	}
	return template + strings.Repeat(filler, more/len(filler)+1)
}

// trimmed leaves out an optional argument that the refusal blames.
func (r repair) trimmed() (repaired []events.Call) {
	for _, slot := range lists.Where(r.blamed(), func(slot surface.Slot) bool { return !slot.Required }) {
		repaired = append(repaired, events.Call{Tool: r.tried.Tool, Args: slot.Unset(r.tried.Args)})
	}
	return repaired
}
