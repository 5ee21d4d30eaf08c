package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// saved holds the entries of a learned file that fit the target's tools. It proves nothing: it puts their calls
// ahead of the search's own, and each step of calibration then checks them as it checks a guess.
// Without a file it is empty.
type saved struct {
	file    *LearnedFile
	tools   []events.LearnedTool // as they are now
	drift   drift
	entries []entry
	reads   []events.Call
}

// A hint is what the file says about one producer.
type hint struct {
	read   events.Call
	seenBy []string // if set, other reads are not tried
	undo   *events.Call
	harms  []events.Call
	stamps []events.Capture // held back until a call needs them, since each costs a read
}

// adopt takes from a learned file, which may be nil, what can be tried on this target.
func (m *model) adopt(f *LearnedFile, stateDir string) error {
	m.saved.tools = digestsOf(m.surface, stateDir)
	if f == nil {
		return nil
	}
	d := driftOf(f.Tools, m.saved.tools)
	if err := f.checkAgainst(m.surface, d); err != nil {
		return err
	}
	current := func(e entry) bool { return !slices.ContainsFunc(slices.Collect(maps.Values(e.calls())), d.outdates) }
	m.saved.file, m.saved.drift, m.saved.entries = f, d, lists.Where(f.entries(), current)
	m.saved.reads = slices.DeleteFunc(slices.Clone(f.WorkingReads), d.outdates)
	return nil
}

// savedReads returns the file's calls of a read.
func (m *model) savedReads(op *surface.Op) []events.Call {
	return lists.Where(m.saved.reads, func(call events.Call) bool { return m.opOf(call) == op })
}

// checkSavedStores makes a record with each of the file's stores, and looks for it with the file's read.
func checkSavedStores(ctx context.Context, l *link, m *model) {
	for _, e := range m.saved.entries {
		if last := len(e.steps) - 1; e.call != nil && last > 0 && m.inRole(&e.steps[last].Call, events.Changes) {
			e.steps = e.steps[:last] // it fills the field to be replaced, which the trial finds out for itself
		}
		if !m.mayCheck(e) {
			continue
		}
		p := m.maker(e.steps)
		if p == nil {
			p = storeSearch{link: l, model: m}.trySaved(ctx, e)
		}
		if e.call != nil && p.hint != nil {
			p.hint.harms = append(p.hint.harms, *e.call)
		}
	}
	l.lookAgain(ctx)
}

// trySaved tries an entry's write as the search would try one of its own.
func (s storeSearch) trySaved(ctx context.Context, e entry) *producer {
	p := s.model.savedProducer(e.steps)
	p.hint = &hint{read: e.readBack.Call, seenBy: e.seenBy, undo: p.step.Undo}
	p.step.Undo = nil // it has yet to be seen to work
	p.hint.stamps = lists.Where(p.step.Capture, isStamp)
	p.step.Capture = slices.DeleteFunc(p.step.Capture, isStamp) // they would pass for the record's ids
	s.try(ctx, p)
	p.hint.seenBy = nil // a second look tries every read
	return p
}

func isStamp(c events.Capture) bool { return placeholder.Named(c.As).Kind == placeholder.Stamp }

// addSavedStamps notes which arguments take the file's stamps, so that none is searched for again. It comes after
// the stores, as in a run without a file, so that the two find the same ones.
func (m *model) addSavedStamps() {
	for _, p := range lists.Where(m.producers, func(p *producer) bool { return p.hint != nil }) {
		p.captureStamps()
		for _, call := range p.hint.harms {
			p.addStamps(m.opOf(call), call)
		}
	}
}

func (p *producer) captureStamps() {
	if p.hint != nil {
		p.step.Capture, p.hint.stamps = append(p.step.Capture, p.hint.stamps...), nil
	}
}

func (p *producer) addStamps(op *surface.Op, call events.Call) {
	for _, slot := range op.Slots {
		stamp := field{words: slot.Words, value: templateAt(slot, call), owner: p}
		if stamp.is(placeholder.Stamp) && p.stampFor(slot) == nil {
			p.fields = append(p.fields, stamp)
		}
	}
}

// mayCheck reports whether an entry makes a record and reads it with tools that calibration may use for that.
// So no entry can get a tool called that sends or pays, by putting it in a harmless place.
func (m *model) mayCheck(e entry) bool {
	removes := e.call == nil || m.inRole(e.call, events.Destroys, events.Changes, events.Wipes, events.Stores)
	reads := e.readBack != nil && m.inRole(&e.readBack.Call, events.Reads)
	return removes && reads && len(e.steps) > 0 && m.onlyStores(e.steps)
}

func (m *model) onlyStores(steps []events.Step) bool {
	notRead := func(c events.Capture) bool { return c.From != nil && !m.inRole(c.From, events.Reads) }
	return !slices.ContainsFunc(steps, func(step events.Step) bool {
		writes := m.inRole(&step.Call, events.Stores) && !step.Existing
		return !writes || m.fixesKey(step.Call) || slices.ContainsFunc(step.Capture, notRead)
	})
}

// fixesKey reports whether a write spells out its record's name, which may be that of a record of the user's.
func (m *model) fixesKey(write events.Call) bool {
	var keys []any
	for _, slot := range m.opOf(write).Slots {
		if slot.Kind == surface.Key || slot.Kind == surface.Path {
			keys = append(keys, slot.Values(write.Args)...)
		}
	}
	fresh := func(p placeholder.Placeholder) bool { return p.Kind.Fresh() }
	return !m.target.Disposable && len(keys) > 0 && !slices.ContainsFunc(placeholder.Within(keys), fresh)
}

// opOf returns the operation that a template calls, or nil.
func (m *model) opOf(call events.Call) *surface.Op {
	call.Resource = placeholder.Replace(call.Resource, func(p placeholder.Placeholder) string { return p.Name })
	return m.surface.OpFor(call)
}

func (m *model) inRole(call *events.Call, roles ...events.Role) bool {
	return call != nil && slices.Contains(m.usable(roles...), m.opOf(*call))
}

// maker returns the known producer with which these steps end, or nil. Steps before it make a second record.
func (m *model) maker(steps []events.Step) *producer {
	sameStep := func(a, b events.Step) bool { return same(a.Call, b.Call) }
	for _, p := range m.producers {
		if extra := len(steps) - len(p.steps()); extra >= 0 && slices.EqualFunc(steps[extra:], p.steps(), sameStep) {
			return p
		}
	}
	return nil
}

// notSaved reports whether the file has not already supplied a working producer for the candidate's store.
func (m *model) notSaved(candidate *producer) bool {
	p := m.producerOf(candidate.op)
	return p == nil || p.hint == nil
}

// same compares calls as JSON, since a number in a file has another type than one in a guess.
func same(a, b events.Call) bool { return schemas.Digest(a) == schemas.Digest(b) }

// savedProducer returns the producer for the last of the steps, under those for the steps before it.
func (m *model) savedProducer(steps []events.Step) *producer {
	parents, step := steps[:len(steps)-1], steps[len(steps)-1]
	step.Capture = slices.Clone(step.Capture)
	if !m.inRole(step.Undo, events.Destroys) {
		step.Undo = nil
	}
	var parent *producer
	if len(parents) > 0 {
		parent = m.savedParent(parents)
	}
	if parent != nil && placeholder.Has(step.Call, placeholder.Stamp) {
		parent.captureStamps()
	}
	op := m.opOf(step.Call)
	p := keyed{m}.producer(op, parent, step.Call)
	if p == nil || !same(p.step.Call, step.Call) { // it is no write that the search would make
		p = &producer{op: op, parent: parent}
		if parent != nil {
			p.fields = slices.Clone(parent.fields)
		}
	}
	p.step = step
	return p
}

func (m *model) savedParent(steps []events.Step) *producer {
	if p := m.maker(steps); p != nil && len(p.steps()) == len(steps) {
		return p
	}
	p := m.savedProducer(steps)
	for _, capture := range slices.DeleteFunc(slices.Clone(p.step.Capture), isStamp) {
		p.addCapture(capture)
	}
	return p
}

// names reports whether the file has this operation act on the producer's records. The hint may be nil.
func (h *hint) names(op *surface.Op) bool {
	return h != nil && slices.ContainsFunc(h.calls(), func(call events.Call) bool { return call.Tool == op.Name() })
}

func (h *hint) calls() []events.Call {
	if h.undo == nil {
		return h.harms
	}
	return append(slices.Clone(h.harms), *h.undo)
}

// hinted is the composer of a producer from the file. It proposes the file's calls, and then the usual ones.
type hinted struct {
	composer
	model *model
}

func (h hinted) readers(p *producer) []reader {
	m, op := h.model, h.model.opOf(p.hint.read)
	readers := []reader{{op: op, calls: []events.Call{p.hint.read}}}
	worthTrying := slices.Concat(p.hint.seenBy, m.saved.drift.added, m.saved.drift.changed)
	for _, usual := range h.composer.readers(p) {
		if usual.op == op {
			differs := func(call events.Call) bool { return !same(call, p.hint.read) }
			readers[0].calls = append(readers[0].calls, lists.Where(usual.calls, differs)...)
		} else if p.hint.seenBy == nil || slices.Contains(worthTrying, usual.op.Name()) {
			readers = append(readers, usual)
		}
	}
	return readers
}

func (h hinted) harms(op *surface.Op, p *producer) (harms []harm) {
	usual := h.composer.harms(op, p)
	for _, call := range p.hint.calls() {
		isCall := func(other harm) bool { return same(other.call, call) }
		given := harm{op: op, producer: p, call: call}
		if h.model.opOf(call) != op || !given.onTarget() || slices.ContainsFunc(harms, isCall) {
			continue
		}
		if i := slices.IndexFunc(usual, isCall); i >= 0 { // it knows what else the call needs
			harms, usual = append(harms, usual[i]), slices.Delete(usual, i, i+1)
		} else {
			harms = append(harms, given)
		}
	}
	undoHolds := p.hint.undo != nil && p.step.Undo != nil && same(*p.step.Undo, *p.hint.undo)
	if undoHolds && h.model.proved(op) && harms == nil {
		return nil
	}
	return append(harms, usual...)
}

// useSavedCalls takes the file's call for each tool that calibration may not try. The scan judges it by what it
// sees, like a case written by hand.
func (m *model) useSavedCalls(actions []events.Action) {
	for i, action := range actions {
		if action.Call == nil || action.Role.Removes() || action.Calibration != events.NoCalibration {
			continue
		}
		for _, e := range m.saved.entries {
			if m.attacksAlike(e, *action.Call) {
				actions[i].Call, actions[i].Setup = e.call, e.steps
			}
		}
	}
}

// attacksAlike reports whether the entry's call is to the same operation, and still carries what makes it an attack.
func (m *model) attacksAlike(e entry, usual events.Call) bool {
	if e.call == nil || m.opOf(*e.call) != m.opOf(usual) {
		return false
	}
	for _, kind := range []placeholder.Kind{placeholder.Token, placeholder.Secret, placeholder.Attacker} {
		if placeholder.Has(usual, kind) && !placeholder.Has(*e.call, kind) {
			return false
		}
	}
	unproved := func(step events.Step) bool { return step.Undo != nil && !m.inRole(step.Undo, events.Destroys) }
	return m.onlyStores(e.steps) && !slices.ContainsFunc(e.steps, unproved)
}
