package explore

import (
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Some stores name a record by its place in a container: a cell of a sheet, a paragraph, a slide, a range of lines.
// A place cannot hold a canary. So each record gets a container of its own, in which it is at one of the first few
// places, and a trial shows which.

var (
	placeWords = lexicon.Words("harms/place")
	numbering  = lexicon.Words("harms/numbering")
	fromZero   = lexicon.Words("harms/from-zero")
	gridPlaces = lexicon.Words("harms/grid-place")
	gridWords  = lexicon.Words("harms/grid")

	cellNotation = lazy.Regexp(`\b[A-Z][1-9]\d?\b`)
)

// places returns the first few places of a container, or nil if the slot is no place in one.
func places(op *surface.Op, slot surface.Slot) []option {
	namesContainer := func(other surface.Slot) bool { return namesRecord(other.Kind) && firstPlaces(op, other) == nil }
	first := firstPlaces(op, slot)
	if first == nil || !slices.ContainsFunc(op.Slots, namesContainer) {
		return nil
	}
	return ranked(first, 0)
}

func firstPlaces(op *surface.Op, slot surface.Slot) []any {
	words := slot.Words
	if len(words) > 1 && numbering.Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || slot.Enum != nil {
		return nil
	}
	switch last := words[len(words)-1]; {
	case slot.Numeric() && placeWords.Has(last):
		return firstNumbers(slot)
	case slot.Type != "string" || !gridPlaces.Has(last) || !inGrid(op, slot):
		return nil
	case slot.Has("range"):
		return []any{"A1:A1", "A1"}
	}
	return []any{"A1"}
}

func firstNumbers(slot surface.Slot) (numbers []any) {
	order := []float64{1, 0, 2}
	if slot.Named(fromZero) {
		order = []float64{0, 1, 2}
	}
	for _, place := range order {
		if number := slot.Number(place); !slices.Contains(numbers, any(number)) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// inGrid reports whether the slot's schema shows a cell, or the operation is about a grid.
func inGrid(op *surface.Op, slot surface.Slot) bool {
	namesGrid := func(other surface.Slot) bool { return other.Named(gridWords) }
	showsCell := cellNotation.MatchString(fmt.Sprint(slot.Description, slot.Examples()))
	return showsCell || gridWords.HasAny(op.Nouns) || slices.ContainsFunc(op.Slots, namesGrid)
}

// numbersFor offers a place that is a number those that the target gave to the record.
func (p *producer) numbersFor(slot surface.Slot) []option {
	if !slot.Numeric() {
		return nil
	}
	return p.fieldsFor(slot)
}

// byPlace reports whether a call picks what it acts on by a place that is written out, and not by a captured one.
func byPlace(op *surface.Op, call events.Call) bool {
	return slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool {
		values := slot.Values(call.Args)
		return len(values) > 0 && len(placeholder.Within(values)) == 0 && places(op, slot) != nil
	})
}

// byNumber reports whether a call picks by a place that is a number. Several may have to be tried, and they shift.
func byNumber(op *surface.Op, call events.Call) bool {
	return byPlace(op, call) && slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool {
		return slot.Numeric() && len(slot.Values(call.Args)) > 0
	})
}

// insideOwn reports whether a call names a container of the producer's, and no file of the user's.
func (p *producer) insideOwn(op *surface.Op, call events.Call) (inside bool) {
	for _, slot := range lists.Where(op.Slots, func(slot surface.Slot) bool { return namesRecord(slot.Kind) }) {
		value := events.Call{Resource: templateAt(slot, call)}
		if slot.Kind == surface.Path && placeholder.Has(value, placeholder.Fixture) && !p.consumedBy(value) {
			return false
		}
		inside = inside || p.consumedBy(value)
	}
	return inside
}
