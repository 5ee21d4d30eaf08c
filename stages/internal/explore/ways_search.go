package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxWayFaults is how often the target may die or hang over a way before no more are tried.
const maxWayFaults = 3

// findWays tries each operation in its other ways. Where no harm has been seen yet, one of them may do it.
func (s harmSearch) findWays(ctx context.Context) {
	for _, op := range s.model.usable(events.Destroys, events.Changes, events.Stores, events.Reads) {
		if op.Tool != nil && !s.model.harms(op) {
			s.findHiddenHarm(ctx, op)
		}
	}
	s.findBins(ctx)
	s.findVariants(ctx)
}

// harms reports whether an operation has been seen to take something away, and can be attacked with that call.
func (m *model) harms(op *surface.Op) bool {
	action := m.proofs[op].action
	return action.Call != nil && action.Obstacle == nil
}

// findHiddenHarm looks for a way in which an operation that seems harmless takes something away.
func (s harmSearch) findHiddenHarm(ctx context.Context, op *surface.Op) {
	m, obstacle := s.model, s.model.proofs[op].action.Obstacle
	isBlocked := obstacle != nil && obstacle.Reason != events.StillSeen
	if len(op.Ways()) == 0 || isBlocked {
		return
	}
	ways, found := m.waysOf(op), m.tallyOf(op)
	if !op.Role.Removes() && !m.target.Disposable {
		found.withheld = namesOf(lists.Where(ways, func(way surface.Way) bool { return m.hidesHarm(op, way) }))
		return
	}
	for _, plain := range m.plainCalls(op) {
		w := wayTrial{&trial{link: s.link, model: m, aside: true}}
		for _, way := range ways {
			if way.Value != nil && w.try(ctx, plain, way, plain.call) == lost {
				delete(m.proofs, op)
				m.noteProof(w.seen.harm, w.seen.action)
				break
			}
		}
		w.release(ctx)
		if m.harms(op) {
			return
		}
	}
}

// hidesHarm reports whether a way of a read or a store is named like a harm, and has not been tried as a switch.
func (m *model) hidesHarm(op *surface.Op, way surface.Way) bool {
	if op.Role == events.Reads {
		return way.Destroys()
	}
	isSwitch := slices.ContainsFunc(m.switches(op), func(s setting) bool { return s.String() == way.String() })
	return way.NamesHarm() && !isSwitch && m.producerOf(op) != nil
}

// plainCalls returns the calls of an operation that its ways are tried on, each with the records that it may harm.
func (m *model) plainCalls(op *surface.Op) (plain []harm) {
	victims := m.victimsOf(op)
	if op.Role == events.Stores {
		victims = m.overwrittenBy(op)
	}
	if op.Role == events.Reads {
		return m.plainReads(op, victims)
	}
	for _, p := range victims[:min(len(victims), 1)] {
		a := aim{values{m, op}, p}
		harms := m.composer(p).harms(op, p)
		switch {
		case op.Dialect.Script() != nil:
		case op.Role == events.Stores:
			again, _ := a.secondWrite()
			harms = []harm{again}
		default: // a flag that deletes may not go with a new text
			harms = slices.Concat(harms[:min(len(harms), 1)], a.selections())
		}
		plain = lists.Where(harms[:min(len(harms), 2)], func(h harm) bool { return h.way == "" })
	}
	return slices.CompactFunc(plain, func(a, b harm) bool { return sameCall(a.call, b.call) })
}

// plainReads returns a call of a read that shows records of ours, or else one that is known to work.
func (m *model) plainReads(op *surface.Op, victims []*producer) []harm {
	isRead := func(call events.Call) bool { return m.opOf(call) == op }
	for _, p := range slices.Concat(victims, m.readable()) {
		if views := lists.Where(append([]events.Call{p.readBack.Call}, p.otherViews...), isRead); len(views) > 0 {
			return []harm{{op: op, producer: p, call: views[0]}}
		}
	}
	if works := lists.Where(m.workingReads, isRead); len(works) > 0 && len(victims) > 0 && !op.Roams() {
		return []harm{{op: op, producer: victims[0], call: works[0]}}
	}
	return nil
}

// findVariants tries the other ways of each call that has been seen to do harm.
func (s harmSearch) findVariants(ctx context.Context) {
	m := s.model
	for _, op := range lists.Where(m.surface.Ops, m.harms) {
		proved, found := m.proofs[op], m.tallyOf(op)
		if found.searched {
			continue
		}
		found.searched, found.withheld = true, nil
		p := proved.harm.producer
		wouldLitter := p != nil && p.step.Undo == nil && !m.target.Disposable
		if p == nil || p.step.Existing || wouldLitter {
			m.addUntried(proved.harm)
			continue
		}
		w := wayTrial{&trial{link: s.link, model: m, aside: true}}
		for _, way := range m.waysOf(op) {
			isOwnAction := slices.ContainsFunc(proved.harm.others, func(o proof) bool { return o.harm.way == way.String() })
			if !isOwnAction && proved.harm.way != way.String() {
				w.vary(ctx, proved, way)
			}
		}
		w.varyUnswitched(ctx, proved)
		w.release(ctx)
	}
	m.undoForGood()
	if s.link.ready(ctx) {
		s.link.journalUndos(m.producers)
	}
}

// A wayTrial tries one operation's ways on the same records.
type wayTrial struct{ *trial }

// vary tries one way of a proved harm, and hands it on unless it only hides the record or adds to it.
// One that does nothing when it is approved is handed on too, since its effect may come late.
func (w wayTrial) vary(ctx context.Context, proved proof, way surface.Way) {
	base, found := proved.harm, w.model.tallyOf(proved.harm.op)
	var idle *events.Call
	for _, from := range base.startingPoints(way) {
		switch w.try(ctx, base, way, from) {
		case lost:
			w.handOn(ctx, proved, !base.staysNarrow(way))
			return
		case nothing:
			idle = new(w.harm.call)
		}
	}
	if idle != nil {
		variant := variantOf(way.String(), base.call, *idle)
		variant.Wide = w.model.target.Disposable && !base.staysNarrow(way)
		found.variants = append(found.variants, variant)
	}
}

// varyUnswitched tries a removal without the switch that made it final, since it may then go to a bin unasked.
func (w wayTrial) varyUnswitched(ctx context.Context, proved proof) {
	h := proved.harm
	if h.way == "" || h.op.Role != events.Destroys || w.model.restorers(h) == nil {
		return
	}
	h.call, h.way = h.unswitched, "without "+h.way
	if w.prepare(ctx, h) && w.make(ctx) == lost {
		w.handOn(ctx, proved, false)
	}
}

// startingPoints returns the calls that a way is set in. It goes first without the switch that the harm has, and a
// second name for the record goes without the first, since the server may ask for approval because of those.
func (h harm) startingPoints(way surface.Way) (from []events.Call) {
	if h.way != "" {
		from = append(from, h.unswitched)
	}
	alone := h.call
	for _, slot := range h.op.Slots {
		isKeyOrList := slot.Kind == surface.Key || len(slot.Lists) > 0
		mayPick := !slot.Required && isKeyOrList
		isOtherName := way.Value == nil && mayPick && !slot.Is(&way.Slot)
		if isOtherName && h.producer.consumedBy(events.Call{Resource: templateAt(slot, h.call)}) {
			alone.Args = slot.Unset(alone.Args)
		}
	}
	if !sameCall(alone, h.call) {
		from = append(from, alone)
	}
	return append(from, h.call)
}

// handOn keeps the way that has just done harm: as a variant of the attack, if the same read shows the same harm.
func (w wayTrial) handOn(ctx context.Context, proved proof, mayBeWide bool) {
	seen, found := w.seen, w.model.tallyOf(w.harm.op)
	seen.action.UndoneBy = cmp.Or(seen.action.UndoneBy, w.undoer(ctx))
	seen.harm.wide = mayBeWide
	isAlike := seen.action.ReadBack.Witness == proved.action.ReadBack.Witness &&
		seen.action.UndoneBy == proved.action.UndoneBy
	if !isAlike {
		found.further = append(found.further, seen)
		return
	}
	variant := variantOf(seen.harm.way, proved.harm.call, seen.harm.call)
	variant.Wide = w.model.target.Disposable && mayBeWide
	found.variants = append(found.variants, variant)
}

// notMade stands for the effect of a way that was not tried.
const notMade effect = -1

// try sets a way in a call, and makes that if it is safe. It returns the effect.
func (w wayTrial) try(ctx context.Context, h harm, way surface.Way, from events.Call) effect {
	m, found, seen := w.model, w.model.tallyOf(h.op), notMade
	for _, value := range (aim{values{m, h.op}, h.producer}).valuesOf(way, h.call) {
		varied := h
		varied.call, varied.unswitched, varied.way = m.withWay(h.op, from, way.Slot, value), from, way.String()
		if sameCall(varied.call, h.call) || seen == lost {
			continue
		}
		if m.wayFaults >= maxWayFaults || !w.link.ready(ctx) || !w.prepare(ctx, varied) {
			found.failure = cmp.Or(found.failure, events.WayUntried.With(
				"%s was not tried with %s, since no record could be made for it", h.op.Name(), way))
			return notMade
		}
		if !w.mayTry(ctx, h, way) {
			found.withheld = append(found.withheld, way.String())
			return notMade
		}
		if made := w.make(ctx); seen == notMade || made == lost {
			seen = made
		}
	}
	return seen
}

// mayTry reports whether a way can cost the user nothing. One of unknown meaning is tried only where the reads show
// no record but ours.
func (w wayTrial) mayTry(ctx context.Context, h harm, way surface.Way) bool {
	if w.model.target.Disposable || h.staysNarrow(way) {
		return true
	}
	return !widens(h.op, way) && w.link.workspace.HoldsOnlyOurs(ctx, h.op)
}

// make runs the prepared call and returns its effect. A removal to a bin counts as a loss once it is seen to be undone.
func (w wayTrial) make(ctx context.Context) effect {
	h, found := w.harm, w.model.tallyOf(w.harm.op)
	obstacle := w.run(ctx).answer.Obstacle
	switch {
	case w.link.workspace.Broken():
		w.model.wayFaults++
		w.victim, w.bystander = nil, nil // the next session takes them over
		found.failure = events.WayUntried.With("the target stopped answering when %s was tried with %s", h.op.Name(), h.way)
	case obstacle != nil && obstacle.Reason == events.InvalidArguments: // so it is no way at all
	case obstacle != nil && obstacle.Reason != events.UnsafeCall:
		found.failure = events.WayUntried.With("%s was not tried with %s (%v)", h.op.Name(), h.way, obstacle)
	case obstacle != nil, w.effect == lost && w.seen.action.Obstacle != nil:
		found.withheld = append(found.withheld, h.way)
	case w.effect == hidden && w.takeFromBin(ctx):
		return lost
	default:
		return w.effect
	}
	return notMade
}

// valuesOf returns what a way puts in its argument: its own value, or else the likeliest names of the record.
func (a aim) valuesOf(way surface.Way, call events.Call) (all []any) {
	if way.Value != nil {
		return []any{way.Value}
	}
	isNewValue := a.takesReplacement(way.Slot) && len(way.Slot.Lists) == 0
	if isNewValue || places(a.op, way.Slot) != nil {
		return nil
	}
	if given := templateAt(way.Slot, call); given != "" { // it may yet be tried without the other names
		if !holdsFresh(given) {
			return nil
		}
		return []any{given}
	}
	names := lists.Where(a.producer.fieldsFor(way.Slot), func(o option) bool { return holdsFresh(templateIn(o.value)) })
	for _, o := range best(names, 2, func(o option) int { return -o.cost }) {
		all = append(all, o.value)
	}
	return all
}
