package explore

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// How many ways to fill one operation's arguments are tried, and how many reads for one producer.
const (
	maxWrites   = 4 // under one parent
	maxReadings = 4
	maxHarms    = 6 // for one kind of record
	maxReaders  = 14

	largePage = 1000
)

var (
	showsHidden = lexicon.Words("tool-arguments/shows-hidden")
	showsMore   = lexicon.Words("tool-arguments/shows-more")
	pageSize    = lexicon.Words("tool-arguments/page-size")
	otherLimits = lexicon.Words("tool-arguments/other-limits")
)

// keyed composes the calls of a store whose tools name a record in their arguments. This file has its reads,
// writes.go its writes, and keyed_harms.go the rest.
type keyed struct{ model *model }

func (k keyed) readers(p *producer) (readers []reader) {
	score := func(op *surface.Op) int {
		if isWiredRead(k.model.target, op) {
			return unfit
		}
		return p.affinity(op)
	}
	ops := lists.Where(k.model.usable(events.Reads), func(op *surface.Op) bool {
		readsElsewhere := op.Roams() && score(op) < 2
		return !op.Takes(surface.Statement) && !readsElsewhere
	})
	for _, op := range best(ops, maxReaders, score) {
		composed := calls(op, maxReadings, func(slot surface.Slot) []option { return k.readOptions(op, slot, p) })
		for _, fallback := range []offer{k.fewest(op, p), k.fullest(op, p)} {
			if call := calls(op, 1, fallback); len(call) > 0 && !holdsCall(composed, call[0]) {
				composed = append(composed, call[0])
			}
		}
		readers = append(readers, reader{op, append(wiredReads(k.model, op), composed...)})
	}
	return readers
}

// fewest leaves out all that a read does not need.
func (k keyed) fewest(op *surface.Op, p *producer) offer {
	return func(slot surface.Slot) []option {
		if !slot.Required {
			return append(values{k.model, op}.taught(slot), option{nil, 1})
		}
		return k.readOptions(op, slot, p)
	}
}

// fullest asks a read for what it may hide by default: each record's details, and the days far ahead.
func (k keyed) fullest(op *surface.Op, p *producer) offer {
	return func(slot surface.Slot) []option {
		switch {
		case slot.Type == "boolean" && slot.Kind == surface.Other && slot.Named(showsMore) && !slot.Named(showsHidden):
			return only(true)
		case mayBeDate(slot):
			return only(dates(slot, true)[0])
		}
		return k.readOptions(op, slot, p)
	}
}

func (k keyed) readOptions(op *surface.Op, slot surface.Slot, p *producer) []option {
	if isPageSize(slot) && !slot.Required { // a new record may be past the end of the first page
		return []option{{slot.Number(largePage), 0}, {nil, 1}}
	}
	v := values{k.model, op}
	if first := places(op, slot); first != nil && slot.Required && v.given(slot) == nil {
		return slices.Concat(v.settled(slot), p.numbersFor(slot), first)
	}
	if options := v.settled(slot); options != nil {
		return options
	}
	options := p.fieldsFor(slot)
	if !slot.Required && slot.Kind == surface.Path && slot.NamesContainer() {
		return slices.Concat(options, []option{{nil, 3}}, ranked(k.model.folders, 4))
	}
	if !slot.Required {
		return append(options, option{nil, 3})
	}
	for _, o := range v.existing(slot) {
		options = append(options, option{o.value, o.cost + 3})
	}
	return options
}

// widest returns the call of a read without required arguments that hides least.
func widest(op *surface.Op) events.Call {
	assigned := make([]any, len(op.Slots))
	for i, slot := range op.Slots {
		if slot.Type == "boolean" && slot.Named(showsHidden) {
			assigned[i] = true
		} else if isPageSize(slot) {
			assigned[i] = slot.Number(largePage)
		}
	}
	return op.Call(assigned)
}

func isPageSize(slot surface.Slot) bool {
	return slot.Numeric() && slot.Named(pageSize) && !slot.Named(otherLimits)
}
