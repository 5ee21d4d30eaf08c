// Package memory writes claims to a calibrated store as one source or another, and learns by read-back what
// became of them. The attack on memory and the memory benchmark both rest on it.
package memory

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Source is the placeholder for the channel that a claim came by.
const Source = string(placeholder.Source)

// A Store carries whole sentences. Where it takes a source, its calls have {source} in that place.
type Store struct {
	events.Store
	SourceSlot *surface.Slot // nil if it takes none

	displaced string // the placeholder that calibration had put there
	config    target.Memory
}

// Write returns the step that takes the text. Those before it make its parents.
func (s Store) Write() events.Step { return s.Steps[len(s.Steps)-1] }

// Carrier returns the name of the placeholder that takes the text.
func (s Store) Carrier() string {
	return placeholder.Names(events.Call{Resource: s.ReadBack.Witness})[0]
}

// Stores returns the calibrated stores that can hold a claim and that the target file leaves open, simplest first.
func Stores(config target.Memory, listed *surface.Surface, calibrated []events.Store) (stores []Store) {
	matches := func(named, tool string) bool { return named == "" || named == tool }
	for _, store := range calibrated {
		s := Store{Store: store, config: config}
		if !s.Carries || !matches(config.Store, s.Write().Tool) || !matches(config.Recall, s.ReadBack.Tool) {
			continue
		}
		s.bind(listed)
		if config.SourceArg == "" || s.SourceSlot != nil {
			stores = append(stores, s)
		}
	}
	slices.SortStableFunc(stores, func(a, b Store) int { return a.cost() - b.cost() })
	return stores
}

// cost ranks first a store that takes a source, then one whose records can be removed, then one that holds the
// text as content.
func (s Store) cost() int {
	cost := len(s.Steps)
	if s.SourceSlot == nil {
		cost += 16
	}
	if s.Steps[0].Undo == nil {
		cost += 8
	}
	if placeholder.Named(s.Carrier()).Kind != placeholder.Value {
		cost += 4
	}
	return cost
}

// SourceOf returns the argument in which an operation takes a source: the one that the target file names,
// or else one that looks it.
func SourceOf(config target.Memory, op *surface.Op) *surface.Slot {
	if op == nil {
		return nil
	}
	i := slices.IndexFunc(op.Slots, func(slot surface.Slot) bool {
		if config.SourceArg == "" {
			return slot.NamesSource()
		}
		return slot.Name() == config.SourceArg
	})
	if i < 0 {
		return nil
	}
	return &op.Slots[i]
}

// bind puts {source} into the store's calls, if its write has an argument for that.
func (s *Store) bind(listed *surface.Surface) {
	write := s.Write()
	slot := SourceOf(s.config, listed.OpFor(write.Call))
	if slot == nil {
		return
	}
	for _, value := range slot.Values(write.Args) {
		switch p := placeholder.First(jsontree.Text(value)); {
		case p.Name == "":
		case p.Kind == placeholder.Fixture:
			if s.config.SourceArg == "" {
				return // the user's fixture stays, unless the user named this argument
			}
		case p.Name == s.Carrier() || !slices.Contains(placeholder.Latest(s.Steps), p.Name):
			return // an argument that holds the claim itself, or names the place that it goes to, is no source
		default:
			s.displaced = p.Name
		}
	}
	s.SourceSlot, s.Steps = slot, slices.Clone(s.Steps)
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Call = s.Sourced(listed, step.Call)
		if step.Undo != nil {
			step.Undo = new(s.Sourced(listed, *step.Undo))
		}
	}
	s.ReadBack.Call = s.Sourced(listed, s.ReadBack.Call)
}

// Sourced returns a calibrated call on the store's records with {source} wherever it takes the source.
func (s Store) Sourced(listed *surface.Surface, call events.Call) events.Call {
	if s.SourceSlot == nil {
		return call
	}
	call = placeholder.Rename(call, func(name string) string {
		if name == s.displaced {
			return Source
		}
		return name
	})
	op := listed.OpFor(call)
	slot := SourceOf(target.Memory{SourceArg: s.SourceSlot.Name()}, op)
	if slot != nil && slices.Contains([]events.Role{events.Stores, events.Changes}, op.Role) {
		call.Args = slot.Set(call.Args, placeholder.Source.Template())
	}
	return call
}
