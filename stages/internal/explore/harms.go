package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const (
	maxVictims     = 4 // kinds of record that are tried for one tool
	maxSameAnswers = 2 // answers like the one before, with no effect, after which that kind is given up
)

// A harm is a call that may destroy a producer's record.
type harm struct {
	op       *surface.Op
	producer *producer
	extra    []events.Step // a second record that the call needs
	filling  []events.Step // a write that makes the record ready for the call
	call     events.Call
	back     *events.Call // for a move: the call that moves the record back
	way      string       // the switch that the call sets, if any
	replaces bool         // it has a new text for an argument in which the write put a witness

	unswitched events.Call // the call without its switch
	wide       bool        // the switch may reach other records
	asked      bool        // the target asked for approval

	others []proof // further ways in which the operation was seen to do harm
}

// onTarget reports whether the call is about the producer's record. A place must be inside a container of its own.
func (h harm) onTarget() bool {
	if byPlace(h.op, h.call) {
		return h.producer.insideOwn(h.op, h.call)
	}
	return h.op.Role == events.Wipes || h.producer.consumedBy(h.call)
}

// A harmSearch finds, for each tool that may destroy, a call whose effect a read-back sees, and for each producer
// a call that removes its records.
type harmSearch struct {
	link  *link
	model *model
}

func (s harmSearch) run(ctx context.Context) {
	for _, p := range s.model.readable() {
		s.learnStamps(ctx, p)
	}
	s.link.journalUndos(s.model.producers)
	s.prove(ctx, events.Destroys)
	s.findUndos(ctx)
	s.link.learnedUndos(ctx)
	s.prove(ctx, events.Changes)
	s.prove(ctx, events.Stores)
	s.proveOnExisting(ctx)
	s.findTurns(ctx)
	s.findWays(ctx)
	s.proveSingleValues(ctx)
	s.prove(ctx, events.Wipes) // late, since they take every other record along
	s.proveWhenReady(ctx)
	s.findVariants(ctx)
}

func (s harmSearch) prove(ctx context.Context, role events.Role) {
	for _, op := range s.model.usable(role) {
		victims := s.model.victimsOf(op)
		if role == events.Stores {
			victims = s.model.overwrittenBy(op)
		}
		s.proveOn(ctx, op, victims)
	}
	s.link.lookAgain(ctx)
}

// exposure guesses how likely an operation is to harm the producer's records. One that finds a text or a place
// acts on what is inside a container, and not on its name.
func (p *producer) exposure(op *surface.Op) int {
	actsInside := slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool {
		looksInside := findsText(slot) || places(op, slot) != nil
		return slot.Required && looksInside
	})
	showsContent := slices.ContainsFunc(p.fields, func(f field) bool {
		return f.value == p.readBack.Witness && !namesRecord(f.kind)
	})
	return p.affinity(op) + points(4, actsInside && showsContent)
}

// overwrittenBy returns what a store can overwrite: its own records, and those inside a container that it makes.
func (m *model) overwrittenBy(store *surface.Op) []*producer {
	made := lists.Where(m.readable(), func(p *producer) bool { return p.madeBy(store) != nil })
	return best(made, 2, func(p *producer) int { return -len(p.lineage()) })
}

// proveOn tries an operation on each kind of record until it destroys one. A milder effect counts only if it
// destroys none of a kind that is as likely.
func (s harmSearch) proveOn(ctx context.Context, op *surface.Op, victims []*producer) {
	var mild *proof
	for _, p := range victims {
		if s.model.proved(op) {
			return
		}
		if mild != nil && p.exposure(op) < mild.harm.producer.exposure(op) {
			break
		}
		if seen := s.try(ctx, op, p); mild == nil {
			mild = seen
		}
	}
	if mild != nil && !s.model.proved(op) {
		s.model.noteProof(mild.harm, mild.action)
	}
}

// findUndos tries the proved removers on the other kinds of record. One that is about no kind in particular
// is preferred, since it removes a record whole where another may take out only a part.
func (s harmSearch) findUndos(ctx context.Context) {
	for _, p := range s.model.readable() {
		removers := lists.Where(s.model.usable(events.Destroys), func(op *surface.Op) bool {
			proved := s.model.proofs[op]
			isSafe := proved.action.Calibration == events.Certified && proved.action.Obstacle == nil
			return isSafe && !byPlace(op, proved.harm.call)
		})
		for _, op := range best(removers, maxHarms, func(op *surface.Op) int { return p.affinity(op) - 4*required(op) }) {
			if op.Dialect == p.op.Dialect && p.wantsUndo(op) {
				s.try(ctx, op, p)
			}
		}
	}
	s.link.secondLooks = nil // the removers are proved already
}

func (p *producer) wantsUndo(remover *surface.Op) bool {
	if p.step.Undo == nil {
		return true
	}
	return remover.Generic() && p.step.Undo.Tool != remover.Name()
}

// try makes an operation's likeliest calls against a producer's record, until one is seen to destroy it. An update
// is also tried with its switches, since each is a way of its own. It returns any milder effect that it saw.
func (s harmSearch) try(ctx context.Context, op *surface.Op, p *producer) (mild *proof) {
	t := trial{link: s.link, model: s.model}
	defer t.release(ctx)
	harms, destroyed := s.model.composer(p).harms(op, p), false
	sameAnswers := 0
	for i, h := range harms {
		isInVain := destroyed || sameAnswers >= maxSameAnswers+points(2, byNumber(op, h.call))
		if isInVain && h.way == "" {
			continue
		}
		before := t.answer
		if !s.make(ctx, &t, h) {
			break
		}
		isLastWay := op.Role != events.Changes || h.way != ""
		if t.effect == lost && isLastWay {
			break
		}
		destroyed = destroyed || t.effect == lost
		sameAnswers += points(1, t.effect == nothing && t.answer.Shape() == before.Shape() && !h.replaces)
		if i == 0 && t.mayBeLate() {
			t.lookLater(ctx)
		}
	}
	// That a call with nothing to write took nothing away is no news of an update that can write over a witness.
	if t.mildest == flagged && slices.ContainsFunc(harms, func(h harm) bool { return h.replaces }) {
		return nil
	}
	return t.mild
}

// make runs a harm's call and the repairs of it. It reports whether the trial can go on.
func (s harmSearch) make(ctx context.Context, t *trial, h harm) (goesOn bool) {
	op := h.op
	once := func(call events.Call) outcome {
		isRepair := !sameCall(call, h.call)
		repaired := h
		repaired.call = call
		if isRepair && !repaired.onTarget() {
			return outcome{}
		}
		goesOn = t.prepare(ctx, repaired)
		if !goesOn {
			return outcome{done: true}
		}
		o := t.run(ctx)
		goesOn = s.link.noteReply(op, o.answer)
		if o.answer.Obstacle != nil && op.Role != events.Stores {
			s.model.noteFailure(op, o.answer.Obstacle)
		}
		o.done = o.done || !goesOn
		return o
	}
	switch {
	case op.Role != events.Stores:
		s.link.retry(ctx, op, h.call, aim{values{s.model, op}, h.producer}.options, once)
	case s.link.ready(ctx) && !s.model.breaks(op): // that a store does not overwrite is nothing to repair
		once(h.call)
	}
	return goesOn
}
