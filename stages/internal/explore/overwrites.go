package explore

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// overwrites returns the calls by which a store may take the place of a record, or of the container that holds it.
func (a aim) overwrites() (harms []harm) {
	if a.producer.madeBy(a.op) == nil {
		return nil
	}
	again, namesSame := a.secondWrite()
	if namesSame {
		harms = append(harms, again)
	} else if !a.model.target.Disposable {
		return nil
	}
	for _, s := range a.model.switches(a.op) {
		harms = append(harms, again.switched(s)...)
	}
	return harms
}

// secondWrite returns another write by the store that made the record, and whether it names the same thing.
func (a aim) secondWrite() (again harm, namesSame bool) {
	maker := a.producer.madeBy(a.op)
	call, namesSame := a.producer.writtenAgain(maker)
	if !namesSame { // only a switch can make it touch the record, and it needs names of its own
		own := placeholder.Latest(maker.steps())
		call = replaced(maker.step.Call, func(name string) bool { return slices.Contains(own, name) })
	}
	return harm{op: a.op, producer: a.producer, call: call}, namesSame
}

// madeBy returns the producer, or the parent of it, that writes with the store. It returns nil if there is none.
func (p *producer) madeBy(store *surface.Op) *producer {
	for _, ancestor := range slices.Backward(p.lineage()) {
		if ancestor.op == store {
			return ancestor
		}
	}
	return nil
}

// writtenAgain returns a write of the record or its container once more, with new content. It reports whether the
// call names the same thing as before.
func (p *producer) writtenAgain(maker *producer) (call events.Call, namesSame bool) {
	op, id := maker.op, ""
	for _, capture := range slices.Backward(maker.step.Capture) {
		if placeholder.Named(capture.As).Kind == placeholder.ID {
			id = placeholder.Template(capture.As)
		}
	}
	call = replaced(maker.step.Call, func(name string) bool { return name == p.witnesses[0] })
	optionalIDs := lists.Where(op.Slots, func(s surface.Slot) bool {
		return s.Kind == surface.Key && s.Has("id") && !s.Required
	})
	// Where the target makes the ids, a second write is a second record, unless the store can be given one.
	if id != "" && len(optionalIDs) > 0 && op.Verb == "" {
		call.Args = optionalIDs[0].Set(call.Args, typed(optionalIDs[0], id))
		return call, true
	}
	if id != "" && !op.Replaces() && !op.Takes(surface.Path) {
		return call, false
	}
	hasOnePlace := byPlace(op, call) || op.Replaces()
	fillsPlace := len(maker.lineage()) > 1 && hasOnePlace && p.insideOwn(op, call)
	return call, fillsPlace || p.keyChosenBy(maker)
}

// keyChosenBy reports whether a write names what it makes, or the read-back asks for something that the write gave.
func (p *producer) keyChosenBy(maker *producer) bool {
	for _, f := range maker.fields {
		isContent := f.kind == surface.Content || f.kind == surface.Plain || strings.Contains(f.value, p.readBack.Witness)
		isCaptured := placeholder.First(f.value).Kind.Captured()
		if f.owner == maker && f.unique() && !isContent && !isCaptured {
			return true
		}
	}
	return surface.Shared(placeholder.Names(p.readBack.Call), placeholder.Latest(maker.steps())) > 0
}

// endsOfMove returns the two arguments of a tool that moves, renames or copies, or nils for any other tool.
// Of several names, the last is what moves, and the others say where that is.
func endsOfMove(op *surface.Op) (from, to *surface.Slot) {
	for _, slot := range op.Slots {
		isName := slot.Kind == surface.Key || slot.Kind == surface.Path
		switch {
		case !isName || !slot.Required || places(op, slot) != nil:
		case slot.Named(moveTo):
			to = &slot
		case from == nil || to == nil:
			from = &slot
		}
	}
	if op.Role != events.Changes || from == nil || to == nil || from.Has("id") != to.Has("id") {
		return nil, nil
	}
	return from, to
}

// moves returns a move of a second record onto the victim, which may overwrite it, and then a move of the victim
// to a free name, which shows whether the tool works at all.
func moves(h harm, from, to surface.Slot) []harm {
	names := best(h.producer.fieldsFor(from), 1, func(o option) int { return -o.cost })
	if len(names) == 0 {
		return nil
	}
	// Each name is held as a call, so that its placeholders can be renamed.
	move := func(source, destination events.Call) events.Call {
		args := from.Set(h.call.Args, source.Resource)
		return events.Call{Tool: h.call.Tool, Args: to.Set(args, destination.Resource)}
	}
	victim := events.Call{Resource: templateIn(names[0].value)}
	free := replaced(victim, func(name string) bool { return placeholder.Named(name).Kind == placeholder.Key })
	if sameCall(free, victim) {
		free.Resource = placeholder.New.Template()
	}
	second, rename := h.producer.second()
	onto, away := h, h
	onto.extra, onto.call = second, move(placeholder.Rename(victim, rename), victim)
	away.call, away.back = move(victim, free), new(move(free, victim))
	return []harm{onto, away}
}
