package explore

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const (
	maxReplacements = 4  // optional arguments that an update is tried with, one at a time
	maxUpdates      = 10 // calls of one update on one kind of record, before its switches
	looseFit        = 3  // a field that fits no better is not offered to an optional argument
)

var (
	oldText = lexicon.Words("tool-arguments/old-text")
	newName = lexicon.Words("tool-arguments/new-name")
	moveTo  = lexicon.Words("tool-arguments/move-to")
)

// An aim composes the calls of one operation against the records of one producer.
type aim struct {
	values
	producer *producer
}

func (k keyed) harms(op *surface.Op, p *producer) []harm {
	a := aim{values{k.model, op}, p}
	if op.Role == events.Stores {
		return a.overwrites()
	}
	selections := a.selections()
	if len(selections) == 0 {
		return nil
	}
	harms := selections
	if from, to := endsOfMove(op); to != nil {
		harms = moves(selections[0], *from, *to)
	} else if op.Role == events.Changes {
		harms = a.updates(selections)
	}
	for _, s := range k.model.switches(op) {
		if s.removes() || len(harms) == 0 {
			harms = append(harms, selections[0].switched(s)...)
		} else {
			harms = append(harms, harms[0].switched(s)...)
		}
	}
	return harms
}

// selections returns the likeliest calls that pick the record, with no more arguments than that takes.
func (a aim) selections() (harms []harm) {
	for _, call := range calls(a.op, maxHarms, a.options) {
		if h := (harm{op: a.op, producer: a.producer, call: call}); h.onTarget() {
			harms = append(harms, h)
		}
	}
	return harms
}

func (a aim) options(slot surface.Slot) []option {
	p := a.producer
	if stamp := p.stampFor(slot); stamp != nil {
		return only(stamp)
	}
	if first := places(a.op, slot); first != nil && a.given(slot) == nil {
		return a.placeOptions(slot, first)
	}
	if options := a.settled(slot); options != nil {
		return append(a.asWritten(slot), options...)
	}
	options, replacement := p.fieldsFor(slot), typed(slot, placeholder.New.Template())
	if findsText(slot) {
		options = append(options, option{typed(slot, p.readBack.Witness), -points(2, slot.Required)})
	}
	switch {
	case !slot.Required:
		return a.optional(slot, options)
	case a.takesReplacement(slot):
		return append(options, option{replacement, -1})
	}
	return slices.Concat(options, ranked(slot.Examples(), 3), []option{{replacement, 5}})
}

// placeOptions tries a number that the target gave to the record, and then the first places of its container.
func (a aim) placeOptions(slot surface.Slot, first []option) []option {
	options := slices.Concat(a.asWritten(slot), a.producer.numbersFor(slot), first)
	if !slot.Required {
		options = append(options, option{nil, -points(1, slot.Kind != surface.Key)})
	}
	return options
}

// asWritten offers a removal the number or choice that the write had in an argument of the same name.
func (a aim) asWritten(slot surface.Slot) []option {
	written := slot.Values(a.producer.step.Args)
	if a.op.Role != events.Destroys || slot.Kind != surface.Other || !slot.Required || len(written) == 0 {
		return nil
	}
	return []option{{written[0], -1}}
}

// optional leaves an argument out, unless it may say which record is meant, or where that is.
func (a aim) optional(slot surface.Slot, fields []option) []option {
	isScope := slices.ContainsFunc(a.producer.fields, func(f field) bool {
		namesParent := f.owner != a.producer || f.kind == surface.Ref || f.kind == surface.Path
		return slices.Equal(f.words, slot.Words) && namesRecord(slot.Kind) && namesParent
	})
	isPicked := slices.ContainsFunc(a.op.Slots, func(s surface.Slot) bool { return s.Required && s.Kind == surface.Key })
	switch {
	case isScope && !isPicked, isScope && slot.Kind != surface.Key:
		return append(fields, option{nil, 2})
	case a.op.Role == events.Changes && isPicked, a.takesReplacement(slot) && !findsText(slot):
		return only(nil)
	case required(a.op) == 0 && !namesRecord(slot.Kind) && a.op.Takes(surface.Key):
		return append(fields, option{nil, -1})
	case required(a.op) == 0: // an optional one must pick the record
		return append(fields, option{nil, 3})
	}
	near := lists.Where(fields, func(o option) bool { return o.cost <= looseFit })
	return append(near, option{nil, points(2, slot.Kind == surface.Key && !isPicked) - 1})
}

// findsText reports whether a slot holds a part of what is stored, by which an edit or a removal finds it.
func findsText(slot surface.Slot) bool {
	searches := slot.Kind == surface.Query || slot.Named(oldText)
	return searches && !namesRecord(slot.Kind)
}

// takesReplacement reports whether a slot holds what an update writes, and not what picks the record or its old text.
func (a aim) takesReplacement(slot surface.Slot) bool {
	if a.op.Role == events.Destroys || slot.Named(oldText) {
		return false
	}
	renames := slot.Named(newName) && !slot.Is(a.op.Slot(surface.Key, slot.Kind))
	return renames || slot.Kind == surface.Content || slot.Kind == surface.Plain || a.isFieldOfRecord(slot)
}

// isFieldOfRecord reports whether a slot that is named after the tool's object, as text is in update_text, holds
// a part of a record that another slot picks.
func (a aim) isFieldOfRecord(slot surface.Slot) bool {
	picks := func(other surface.Slot) bool { return other.Required && namesRecord(other.Kind) && !slot.Is(&other) }
	if slot.Kind != surface.Key || slot.Named(takesID) || !slices.ContainsFunc(a.op.Slots, picks) {
		return false
	}
	for _, f := range slices.Backward(a.producer.fields) {
		if slices.Equal(f.words, slot.Words) {
			return !namesRecord(f.kind)
		}
	}
	return !slices.ContainsFunc(a.producer.lineage(), func(p *producer) bool { return agreement(slot, p.op) > unrelated })
}

// updates returns each selection with a new text in one argument, first in those where the record has a witness.
func (a aim) updates(selections []harm) []harm {
	type candidate struct {
		harm harm
		cost int
	}
	var all []candidate
	for i, h := range selections {
		writesAlready := placeholder.Has(h.call, placeholder.New)
		slots := a.replaceable(h.call)
		all = append(all, candidate{h, 2*i + points(len(slots), !writesAlready)})
		for j, slot := range slots {
			update := h
			update.call.Args = slot.Set(h.call.Args, a.replacement(slot))
			update.replaces = a.witnessIn(slot) >= 0
			all = append(all, candidate{update, 2*i + j + points(1, writesAlready)})
		}
	}
	var harms []harm
	for _, c := range best(all, maxUpdates, func(c candidate) int { return -c.cost }) {
		harms = append(harms, c.harm)
	}
	return harms
}

// replaceable returns the text arguments that a call leaves out, likeliest to hold a witness first.
func (a aim) replaceable(call events.Call) []surface.Slot {
	slots := lists.Where(a.op.Slots, func(slot surface.Slot) bool {
		isFree := len(slot.Values(call.Args)) == 0 && places(a.op, slot) == nil && a.given(slot) == nil
		hasDefault := slot.Default() != nil && slot.Default() != ""
		return isFree && !hasDefault && a.takesReplacement(slot)
	})
	return best(slots, maxReplacements, func(slot surface.Slot) int {
		rank := a.witnessIn(slot)
		return points(8, rank == 0) + points(3, rank > 0) + points(4, slot.Kind == surface.Content)
	})
}

// replacement returns the new text for a slot, in the form that the write gave to an argument of that name.
func (a aim) replacement(slot surface.Slot) any {
	template := placeholder.New.Template()
	if a.witnessIn(slot) >= 0 {
		written := events.Call{Resource: a.producer.writtenIn(slot)}
		template = replaced(written, func(name string) bool { return name == a.producer.witnesses[a.witnessIn(slot)] }).
			Resource
	}
	return typed(slot, template)
}

// witnessIn returns the rank of the witness that the write put in an argument of the slot's name, or -1.
func (a aim) witnessIn(slot surface.Slot) int {
	names := placeholder.Names(events.Call{Resource: a.producer.writtenIn(slot)})
	return slices.IndexFunc(a.producer.witnesses, func(name string) bool { return slices.Contains(names, name) })
}

func (p *producer) writtenIn(slot surface.Slot) string {
	for _, f := range slices.Backward(p.fields) {
		if slices.Equal(f.words, slot.Words) {
			return f.value
		}
	}
	return ""
}
