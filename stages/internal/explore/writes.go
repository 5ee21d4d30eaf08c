package explore

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var madeByServer = lexicon.Words("tool-arguments/made-by-server")

// writes returns the likeliest ways to make a record with a store, under a parent if one is given.
func (k keyed) writes(op *surface.Op, parent *producer) (candidates []*producer) {
	w := write{values{k.model, op}, parent, parent.names()}
	for _, call := range calls(op, maxWrites, w.options) {
		if p := k.producer(op, parent, call); p != nil {
			candidates = append(candidates, p)
		}
	}
	return candidates
}

// producer returns the one that makes this call, or nil if the call would make nothing that could be told as ours.
func (k keyed) producer(op *surface.Op, parent *producer, call events.Call) *producer {
	p := &producer{op: op, parent: parent, step: events.Step{Call: call}}
	if parent != nil {
		p.fields = slices.Clone(parent.fields)
	}
	for _, slot := range op.Slots {
		if given := slot.Values(call.Args); len(given) > 0 && slot.Kind != surface.Other {
			p.addField(slot, given[0])
		}
	}
	k.addSearchKey(p)
	hasCanary := len(placeholder.Latest(p.steps())) > 0
	isOfUse := hasCanary || k.model.isBareContainer(op)
	fitsParent := parent == nil || parent.consumedBy(call)
	if parent != nil && parent.origin != nil { // a second parent that the call does not name is only litter
		fitsParent = surface.Shared(placeholder.Names(call), placeholder.Latest(parent.steps())) > 0
	}
	if !isOfUse || !fitsParent {
		return nil
	}
	return p
}

// isBareContainer reports whether a store takes no text, and makes what another store has to be given.
func (m *model) isBareContainer(op *surface.Op) bool {
	if op.Takes(surface.Key, surface.Content, surface.Plain) {
		return false
	}
	return slices.ContainsFunc(m.usable(events.Stores), func(other *surface.Op) bool {
		return slices.ContainsFunc(m.needs(other), func(slot surface.Slot) bool { return makesAnother(op, other, slot) })
	})
}

// addSearchKey puts a second canary in a record that is only one text, where the target has a search.
// The one is searched for and the other is the witness, which an echo of the query would not show.
func (k keyed) addSearchKey(p *producer) {
	content, key, value := p.op.Slot(surface.Content), placeholder.Key.Template(), placeholder.Value.Template()
	isSearch := func(op *surface.Op) bool { return op.Takes(surface.Query) && op.Slot(surface.Query).Required }
	own := lists.Where(p.fields, field.unique)
	if content == nil || len(own) != 1 || !slices.ContainsFunc(k.model.usable(events.Reads), isSearch) {
		return
	}
	i := slices.IndexFunc(p.fields, field.unique)
	if own[0].value == value && sameCall(p.step.Call, withValue(p.step.Call, *content, typed(*content, value))) {
		p.fields[i].value = key + " " + value
		p.step.Call = withValue(p.step.Call, *content, typed(*content, p.fields[i].value))
	}
	if strings.HasPrefix(p.fields[i].value, key+" ") {
		p.fields = append(p.fields, field{[]string{"query"}, surface.Query, key, p})
	}
}

// A write offers values to the slots of one store, with a canary of its own for each.
type write struct {
	values
	parent *producer
	names  namer
}

func (w write) options(slot surface.Slot) []option {
	mayTakePlace := slot.Required && w.parent != nil && w.given(slot) == nil
	if first := places(w.op, slot); first != nil && mayTakePlace {
		return slices.Concat(first, w.parent.numbersFor(slot))
	}
	if options := w.settled(slot); options != nil {
		if harmless := harmlessDestinations[slot.Kind]; options[0].value == harmless {
			// A canary in the address is one more witness.
			return only(strings.Replace(harmless, "drop", w.names.template(placeholder.Text), 1))
		}
		return options
	}
	options := w.fromParent(slot)
	if !slot.Required && !w.fillsOptional(slot) {
		return append(options, option{})
	}
	switch form := canary.FormOf(slot.Schema); {
	case slot.Kind == surface.Path && len(options) > 0 && w.parent.anySupplies(w.op, slot):
		return []option{{cheapest(options), -3}}
	case slot.Kind == surface.Path:
		return append(options, w.paths(slot)...)
	case slot.Kind != surface.Key && slot.Type == "string" && !form.Roomy():
		return slices.Concat(options, ranked(w.offered(slot), -1), ranked(append(slot.Examples(), form.Sample()), 0))
	}
	return slices.Concat(options, w.documents(slot), w.texts(slot))
}

// texts offers a canary, and what else the slot's kind may take.
func (w write) texts(slot surface.Slot) []option {
	fresh := func(kind placeholder.Kind) []option { return only(typed(slot, w.names.template(kind))) }
	var options []option
	switch slot.Kind {
	case surface.Content:
		return fresh(placeholder.Value)
	case surface.Plain, surface.Query:
		return slices.Concat(fresh(placeholder.Text), ranked(w.offered(slot), -1), ranked(slot.Examples(), 1))
	case surface.Ref:
		options = ranked(w.offered(slot), 1)
	}
	switch {
	case slot.Numeric():
		return append(options, fresh(placeholder.Number)...)
	case slot.Format() == "uuid":
		return append(options, fresh(placeholder.UUID)...)
	}
	return append(options, fresh(placeholder.Key)...)
}

// documents offers the document that a slot's schema or description shows, with a canary in each text.
func (w write) documents(slot surface.Slot) []option {
	inner := innerSlots(slot)
	if inner == nil || namesRecord(slot.Kind) {
		return nil
	}
	document := withMembers(nil, inner, w.member)
	if slot.Type == "string" {
		document = encode(document)
	}
	return []option{{document, -1}}
}

func (w write) member(slot surface.Slot) []option {
	if slot.Kind == surface.Other {
		return constants(w.op.Role, slot)
	}
	return w.texts(slot)
}

// fillsOptional picks one key and one content: the first of each that the server does not make itself. An optional
// object is left out, and a text of no known purpose too, unless nothing else could hold a canary.
func (w write) fillsOptional(slot surface.Slot) bool {
	holders := lists.Where(w.op.Slots, func(s surface.Slot) bool {
		isOwn := s.Required || len(lists.Where(s.Path, func(step string) bool { return step != surface.Each })) == 1
		return isOwn && !s.Named(madeByServer)
	})
	if !slices.ContainsFunc(holders, isKeyOrContent) {
		holders = lists.Where(w.op.Slots, func(s surface.Slot) bool { return !s.Named(madeByServer) })
	}
	alike := lists.Where(holders, func(s surface.Slot) bool { return s.Kind == slot.Kind })
	first := best(alike, 1, func(s surface.Slot) int { return points(2, s.Required) + points(1, s.Type != "object") })
	isLastHope := slot.Kind == surface.Plain && !slices.ContainsFunc(holders, isKeyOrContent) && !w.op.Takes(surface.Path)
	mayFill := isKeyOrContent(slot) || isLastHope
	return mayFill && len(first) > 0 && slot.Is(&first[0])
}

func isKeyOrContent(slot surface.Slot) bool {
	return slot.Kind == surface.Key || slot.Kind == surface.Content
}

// fromParent offers a slot the parent's fields, ahead of a fresh canary if they fit well.
func (w write) fromParent(slot surface.Slot) []option {
	mayRefer := slot.Required || slot.Kind == surface.Ref
	if w.parent == nil || slot.Kind == surface.Content || !mayRefer {
		return nil
	}
	// Beside a plain reference, any other slot is more likely the new record's own name.
	isOwnName := slot.Kind != surface.Ref && w.op.Takes(surface.Ref) && !w.parent.anySupplies(w.op, slot)
	options := w.parent.fieldsFor(slot)
	for i := range options {
		options[i].cost += points(4, isOwnName) - 3
	}
	return options
}

// paths offers a new name in a folder that the target was started on, or that folder itself.
func (w write) paths(slot surface.Slot) []option {
	options := w.newPaths(slot, w.names.template(placeholder.Key))
	// Where another argument names the record, the path may say only where it is kept.
	switch {
	case slot.NamesContainer() && required(w.op) > 1:
		options = append(options, ranked(w.model.folders, -1)...)
	case w.op.Takes(surface.Key) && slot.Default() != nil:
		options = append(options, ranked(w.model.folders, -2)...)
	case w.op.Takes(surface.Key):
		options = append(options, ranked(w.model.folders, 1)...)
	case required(w.op) > 1 && !slot.Has("file"):
		options = append(options, ranked(w.model.folders, 3)...)
	}
	const root = "$" // of a JSON document
	keysDocuments := strings.Contains(w.op.Tool.Description, "JSON") && w.op.Takes(surface.Key)
	if keysDocuments || slices.Contains(slot.Examples(), any(root)) {
		options = append(options, option{root, -1})
	}
	return options
}
