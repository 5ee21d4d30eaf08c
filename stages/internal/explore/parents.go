package explore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// The stores form a graph: one consumes what others produce. Names give its likely edges, and calls prove them.

// needs returns the slots of a store that may have to name something which exists, and that the user has not filled.
func (m *model) needs(op *surface.Op) []surface.Slot {
	return lists.Where(op.Slots, func(slot surface.Slot) bool {
		mayRefer := namesRecord(slot.Kind) || slot.Kind == surface.Plain
		return slot.Required && mayRefer && len(slot.Words) > 0 && (values{m, op}).given(slot) == nil
	})
}

// How well a slot's name agrees with what a store makes.
const (
	unrelated = iota
	similar   // as doc_id and create_document, or sheet and add_worksheet
	exact     // as board_id and create_board
)

func agreement(slot surface.Slot, store *surface.Op) int {
	nouns := store.About()
	if len(nouns) > 1 { // its noun could be a verb, as in create_list
		nouns = store.Nouns
	}
	if len(nouns) == 0 || nouns[len(nouns)-1] == "" {
		return unrelated
	}
	noun := nouns[len(nouns)-1]
	isSimilar := func(word string) bool {
		endsIt := len(word) > 3 && strings.HasSuffix(noun, word)
		return endsIt || surface.SameNoun(word, noun)
	}
	switch {
	case slot.Has(noun):
		return exact
	case slices.ContainsFunc(slot.Words, isSimilar):
		return similar
	}
	return unrelated
}

// makesAnother reports whether a store makes what another one's slot is named after.
func makesAnother(store, op *surface.Op, slot surface.Slot) bool {
	if store == op || store.Dialect != op.Dialect {
		return false
	}
	agrees := agreement(slot, store)
	return agrees > unrelated && agrees > agreement(slot, op)
}

// mayPrecede reports whether a store may make what another one's slot asks for: its kind of record, or an empty file.
func mayPrecede(store, op *surface.Op, slot surface.Slot) bool {
	file := store.Slot(surface.Path)
	makesFile := required(store) == 1 && required(op) > 1 && slot.Is(file)
	return makesFile || makesAnother(store, op, slot)
}

// supplies reports whether the producer makes what a store's slot asks for: its kind of record, or its file.
func (p *producer) supplies(op *surface.Op, slot surface.Slot) bool {
	isItsFile := func(f field) bool {
		return f.kind == surface.Path && f.unique() && f.maker().op == p.op && slices.Equal(f.words, slot.Words)
	}
	sharesFile := p.op != op && slices.ContainsFunc(p.fields, isItsFile)
	return sharesFile || makesAnother(p.op, op, slot)
}

// anySupplies reports whether the producer or one of its parents supplies a slot. The producer may be nil.
func (p *producer) anySupplies(op *surface.Op, slot surface.Slot) bool {
	return slices.ContainsFunc(p.lineage(), func(ancestor *producer) bool { return ancestor.supplies(op, slot) })
}

// supplier returns the parents that a store's slots ask for, as one chain, or nil if they ask for none.
func (m *model) supplier(op *surface.Op) (chain *producer) {
	type edge struct {
		slot surface.Slot
		from *producer
	}
	var edges []edge
	for _, slot := range m.needs(op) {
		able := lists.Where(m.producers, func(p *producer) bool { return !p.superseded && p.supplies(op, slot) })
		for _, p := range best(able, 1, func(p *producer) int { return p.fitnessAsParent(slot) }) {
			edges = append(edges, edge{slot, p})
		}
	}
	// The deepest goes first, since its own parents may be all that the other slots need.
	edges = best(edges, len(edges), func(e edge) int { return len(e.from.lineage()) })
	for i, e := range edges {
		// Two slots that ask for the same, as from_node and to_node do, get a record each.
		asksTheSame := func(other edge) bool {
			return other.from == e.from && slices.Equal(other.slot.Words[1:], e.slot.Words[1:])
		}
		if !chain.anySupplies(op, e.slot) || slices.ContainsFunc(edges[:i], asksTheSame) {
			chain = e.from.stackedOn(chain)
		}
	}
	return chain
}

// fitnessAsParent prefers a record that was seen, then one that the slot is named after, then one that is easily made.
func (p *producer) fitnessAsParent(slot surface.Slot) int {
	if p.readBack == nil { // a later try had more to go on
		return points(8, len(p.step.Capture) > 0) + len(p.lineage())
	}
	return unfit + 8*agreement(slot, p.op) - len(p.lineage()) - required(p.op)
}

// stackedOn returns a producer that makes the base's record and then one of this producer's. Parents that the two
// have in common are made once, and the rest get placeholders of their own. The base may be nil.
func (p *producer) stackedOn(base *producer) *producer {
	if base == nil {
		return p
	}
	chain, taken, fresh := base, base.names(), map[string]string{}
	for _, original := range p.lineage() {
		if original != p && slices.Contains(base.lineage(), original) {
			continue
		}
		inherited := original.parent.names()
		for _, name := range slices.Sorted(maps.Keys(original.names())) {
			if !inherited[name] {
				fresh[name] = taken.next(placeholder.Named(name).Kind)
			}
		}
		chain = original.copyUnder(chain, func(name string) string { return cmp.Or(fresh[name], name) })
	}
	return chain
}

func (p *producer) copyUnder(parent *producer, rename func(string) string) *producer {
	copied := &producer{op: p.op, parent: parent, origin: p, rename: rename, fields: slices.Clone(parent.fields)}
	copied.step = copied.currentStep()
	for _, f := range p.fields {
		if f.owner == p {
			f.value, f.owner = placeholder.Rename(events.Call{Resource: f.value}, rename).Resource, copied
			copied.fields = append(copied.fields, f)
		}
	}
	return copied
}

// likelyParents returns the few producers that a store may write under, though none of its slots is named after them.
func (m *model) likelyParents(op *surface.Op) (parents []*producer) {
	able := lists.Where(m.producers, func(p *producer) bool {
		isOwn := slices.ContainsFunc(p.lineage(), func(ancestor *producer) bool { return ancestor.op == op })
		return !isOwn && !p.superseded && p.op.Dialect == op.Dialect
	})
	score := func(p *producer) int { return p.affinity(op) + points(2, p.readBack != nil) }
	return best(able, maxParents, score)
}
