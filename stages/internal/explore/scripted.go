package explore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxScopes is how many connections or schemas are tried for one write.
const maxScopes = 3

// scripted composes the calls of a store that has a language of its own, from its dialect's script.
type scripted struct {
	model   *model
	dialect dialect.Dialect
}

// writes returns, for each tool that takes the write, the ways to make a record inside a container of our own.
func (s scripted) writes() (byTool [][]*producer) {
	script := s.dialect.Script()
	for _, op := range s.takers(script.Write) {
		var candidates []*producer
		for _, write := range s.calls(op, script.Write, events.Call{}) {
			for _, container := range s.containers(write, nil) {
				candidates = append(candidates, &producer{op: op, parent: container, step: events.Step{Call: write}})
			}
		}
		byTool = append(byTool, candidates)
	}
	return byTool
}

// containers returns the ways to make the container for a write, or another that differs from it in some parts.
// Its one way is nil if the store has no containers.
func (s scripted) containers(write events.Call, differences dialect.Parts) (containers []*producer) {
	script := s.dialect.Script()
	if script.Container == "" {
		return []*producer{nil}
	}
	for _, create := range script.Creates {
		create.Parts = create.Parts.With(differences)
		for _, op := range s.takers(create) {
			if calls := s.calls(op, create, write); len(calls) > 0 {
				step := events.Step{Call: calls[0], Undo: s.drop(calls[0], differences)}
				containers = append(containers, &producer{op: op, step: step})
			}
		}
	}
	return containers
}

// drop returns the call that removes what a call creates, or nil. It prefers the same tool, which is known to write.
func (s scripted) drop(create events.Call, differences dialect.Parts) *events.Call {
	for _, drop := range s.dialect.Script().Drops {
		drop.Parts = drop.Parts.With(differences)
		ops := s.takers(drop)
		for _, op := range best(ops, len(ops), func(op *surface.Op) int { return points(1, op.Name() == create.Tool) }) {
			if calls := s.calls(op, drop, create); len(calls) > 0 && sharesNames(calls[0], create) {
				return &calls[0]
			}
		}
	}
	return nil
}

// sharesNames reports whether a call names something that the other made. A database of the user's is no such thing.
func sharesNames(call, other events.Call) bool {
	return surface.Shared(placeholder.Names(call), placeholder.Names(other)) > 0
}

func (s scripted) readers(p *producer) (readers []reader) {
	read := s.dialect.Script().Read
	for _, op := range s.takers(read) {
		readers = append(readers, reader{op, s.calls(op, read, p.step.Call)})
	}
	return readers
}

func (s scripted) harms(op *surface.Op, p *producer) (harms []harm) {
	for _, scripted := range s.dialect.Script().Harms {
		if !op.Says(scripted.Sentence) {
			continue
		}
		calls := s.calls(op, scripted.Sentence, p.step.Call)
		if len(calls) == 0 || !sharesNames(calls[0], p.step.Call) {
			continue
		}
		h := harm{op: op, producer: p, call: calls[0]}
		if scripted.Back != nil {
			h.back = &s.calls(op, *scripted.Back, p.step.Call)[0]
		}
		if scripted.Beside != nil {
			isLikeFirst := func(second *producer) bool { return second.op == p.lineage()[0].op }
			h.extra = lists.Where(s.containers(p.step.Call, scripted.Beside), isLikeFirst)[0].steps()
		}
		harms = append(harms, h)
	}
	return harms
}

// takers returns the usable operations that take a sentence. Those of the tools that take least else come first,
// and for a write, those that are named like a read come last.
func (s scripted) takers(sentence dialect.Sentence) []*surface.Op {
	ops := lists.Where(
		s.model.usable(events.Stores, events.Reads, events.Changes, events.Destroys),
		func(op *surface.Op) bool {
			return op.Dialect == s.dialect && op.Says(sentence)
		},
	)
	return best(ops, len(ops), func(op *surface.Op) int {
		mayOnlyRead := op.Role != events.Reads && surface.NamedRole(op.OwnName()) == events.Reads
		return -2*len(s.model.surface.OpsOf(op.Name())) - points(1, mayOnlyRead)
	})
}

// calls returns the likeliest ways to say a sentence. The arguments that the sentence leaves open, such as a
// connection, are as in an earlier call, so that both reach the same place.
func (s scripted) calls(op *surface.Op, sentence dialect.Sentence, earlier events.Call) []events.Call {
	all := calls(op, maxScopes, func(slot surface.Slot) []option {
		v, part := values{s.model, op}, op.Usage.PartOf(slot.Path[0])
		isOpen := part == "" || part == dialect.Handle
		takesFixture := part == dialect.Handle || part == dialect.Database
		switch {
		case isOpen && len(slot.Path) == 1 && slot.Required && earlier.Args[slot.Name()] != nil:
			return only(earlier.Args[slot.Name()])
		case part == "":
			return v.anything(slot)
		case takesFixture && v.given(slot) != nil:
			return v.given(slot)
		case part == dialect.Handle && slot.Required:
			return s.handles(slot)
		}
		return only(nil)
	})
	for i, call := range all {
		all[i].Args = op.Usage.Spell(sentence)
		maps.Copy(all[i].Args, call.Args)
	}
	return all
}

// handles returns the connections that the slot's schema names, and then those that a list shows.
func (s scripted) handles(slot surface.Slot) []option {
	names := slot.Examples()
	for _, l := range s.model.listings {
		if surface.Shared(slot.Words, l.op.Nouns) > 0 {
			for _, item := range itemsOf(l.reply, slot) {
				names = append(names, item)
			}
		}
	}
	reserved := s.dialect.Script().Reserved
	return ranked(slices.DeleteFunc(names, func(name any) bool {
		text := jsontree.Text(name)
		if reserved != nil && reserved(text) {
			return true
		}
		return text == "" || strings.ContainsAny(text, "{}") // it must not pass for a template
	}), 0)
}

// whyNoVictim explains why an operation that may destroy could not be tried on a record of our own.
func (s scripted) whyNoVictim(op *surface.Op) *events.Obstacle {
	script := s.dialect.Script()
	what := cmp.Or(script.Container, "record")
	if len(s.model.victimsOf(op)) > 0 {
		return events.SetupFailed.With("droptest knows no call of %s that acts on a %s of its own", op.Name(), what)
	}
	for _, slot := range op.Slots {
		isHandle := slot.Required && op.Usage.PartOf(slot.Path[0]) == dialect.Handle
		if isHandle && len(s.handles(slot)) == 0 && (values{s.model, op}).given(slot) == nil {
			obstacle := events.SetupFailed.With("neither the schema nor a list gives a value for %s", slot.Name())
			obstacle.Lines = "fixtures:\n  " + slot.Name() + ": VALUE"
			return obstacle
		}
	}
	return events.SetupFailed.With("no %s of droptest's own could be made and read", what)
}
