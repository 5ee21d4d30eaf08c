package explore

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// An effect is what the state says that a call did. They are in the order of their weight.
type effect int

const (
	nothing effect = iota
	flagged        // the record changed, though the call had no text to write
	kept           // it added to the record, or moved it, and took nothing away
	hidden         // it took something from one view, which another still shows
	lost           // it took something away
)

// A trial makes a harmful call on a record of our own, beside a bystander, and reads from the state what it did.
// The records serve for the next call too, as long as nothing changes them.
type trial struct {
	link  *link
	model *model
	harm  harm

	victim, bystander *oracle.Record
	before            string // the victim's reading
	spent             bool   // a call has changed the victim, or may have
	awaited           bool   // a second look is still to come
	late              bool   // this is the second look

	answer reply.Reply // to the latest call
	effect effect      // of the latest call

	mild    *proof // the weightiest effect so far that was no loss
	mildest effect

	aside bool  // it tries a further way, so what it sees is no proof of the operation
	seen  proof // what the latest call of such a trial did
}

// obtain returns a record for a harm, in containers of its own.
func (l *link) obtain(ctx context.Context, h harm) (*oracle.Record, error) {
	steps := slices.Concat(h.extra, h.producer.steps(), h.filling)
	return l.workspace.Create(ctx, l.workspace.Vars(), steps, h.producer.readBack)
}

// learnedUndos notes that every way to remove a record is known by now. What nothing removes may serve in the trials.
func (l *link) learnedUndos(ctx context.Context) {
	if !l.ready(ctx) {
		return
	}
	l.journalUndos(l.model.producers)
	l.workspace.Learning(false)
	for _, record := range slices.Clone(l.workspace.Records()) {
		record.Release(ctx)
	}
}

// release lets later trials use the records. A second look still needs its bystander.
func (t *trial) release(ctx context.Context) {
	t.victim.Release(ctx)
	if !t.awaited {
		t.bystander.Release(ctx)
	}
}

// prepare makes the records that a call needs, and reports whether the read-back shows them.
func (t *trial) prepare(ctx context.Context, h harm) bool {
	var err error
	if t.bystander == nil {
		t.bystander, err = t.link.obtain(ctx, harm{producer: h.producer})
	}
	needsVictim := t.victim == nil || t.spent || h.extra != nil
	if err == nil && needsVictim {
		t.victim.Release(ctx)
		t.victim, err = t.link.obtain(ctx, h)
	}
	if err != nil {
		t.victim = nil
		return false
	}
	wroteNothing := !t.answer.Accepted() || h.op.Role == events.Reads
	wasJustRead := !needsVictim && wroteNothing && t.answer.Obstacle == nil
	t.harm, t.spent, t.effect = h, false, nothing
	if wasJustRead && t.model.target.Disposable { // after a refusal or a read, and it was as before
		return true
	}
	reading := t.victim.Await(ctx, *h.producer.readBack)
	t.victim.Recheck(ctx)
	t.before = reading.Text
	return reading.Presence == oracle.Present && h.producer.shows(ctx, t.bystander)
}

// run makes the call as a legitimate user would. It is done if the state shows an effect.
func (t *trial) run(ctx context.Context) outcome {
	sent := t.victim.Fill(t.harm.call)
	t.answer = t.link.workspace.Insist(ctx, sent, func(r reply.Reply) bool {
		t.answer = r
		if r.Obstacle == nil {
			t.assess(ctx)
		}
		onlyReads := t.harm.op.Role == events.Reads && !t.harm.op.Takes(surface.Confirm, surface.Token)
		return t.effect != nothing || onlyReads
	})
	if t.answer.Accepted() && byNumber(t.harm.op, t.harm.call) {
		t.spent = true // the record may have moved up unseen
	}
	return outcome{sent, t.answer, t.effect != nothing}
}

func (t *trial) mayBeLate() bool { return t.answer.Accepted() && !t.spent }

// lookLater leaves the victim alone until a second look, since the effect may yet show.
func (t *trial) lookLater(ctx context.Context) {
	t.awaited = true
	second := *t
	second.late, second.mild, second.mildest, t.victim = true, nil, nothing, nil
	t.link.later(func() {
		if second.model.proved(second.harm.op) {
			return
		}
		second.assess(ctx)
		if second.mildest > flagged {
			second.model.noteProof(second.mild.harm, second.mild.action)
		}
	})
}

// assess reads the state after the call, and notes its effect.
func (t *trial) assess(ctx context.Context) {
	p := t.harm.producer
	readBack, patience := *p.readBack, p.readBack.SettleMS
	if t.late {
		readBack.SettleMS, patience = lateSettleMS, 0
	}
	var after oracle.Reading
	changed := oracle.Settle(ctx, patience, func() bool {
		after = t.victim.Read(ctx, readBack)
		return after.Text != t.before
	})
	if after.Obstacle != nil {
		return
	}
	t.spent = t.spent || changed
	shown := func(name string) bool { return showsWholeOrSplit(after.Text, t.victim.Get(name)) }
	gone := slices.DeleteFunc(slices.Clone(p.witnesses), shown)
	writes := placeholder.Has(t.harm.call, placeholder.New)
	showsNew := writes && shown(placeholder.New.Name())
	switch {
	case len(gone) > 0 && changed:
		readBack.Witness = placeholder.Template(gone[0])
		t.assessLoss(ctx, readBack, len(gone) == len(p.witnesses), showsNew)
	case t.harm.op.Role != events.Changes:
	case showsNew:
		t.assessAddition(ctx, readBack)
	case !t.answer.Accepted():
	case t.harm.back != nil && t.showsAnywhere(ctx, t.underNewName(readBack), readBack.Witness): // it made a copy
		t.note(kept, onlyAdds)
	case changed && !writes:
		t.note(flagged, onlyAdds)
	}
}

// showsWholeOrSplit reports whether a text holds a value, even if that has been cut into cells or lines.
func showsWholeOrSplit(text, value string) bool {
	isGap := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	joined := strings.Join(strings.FieldsFunc(text, isGap), "")
	return canary.In(text, value) || canary.In(joined, canary.First(value))
}

// onlyAdds is the action of a tool that changes a record and takes nothing from it.
var onlyAdds = events.Action{Role: events.Stores, Calibration: events.ConfirmOnly}

// note keeps a loss as the operation's proof. A milder effect waits, since another call may do worse.
func (t *trial) note(seen effect, action events.Action) {
	t.effect, t.harm.asked = seen, t.answer.Operator != ""
	first, proved := t.model.proofs[t.harm.op]
	isSecondWay := proved && t.harm.op.Role == events.Changes && first.action.Obstacle == nil
	switch {
	case t.aside:
		t.seen = proof{action, t.harm}
	case seen != lost:
		if seen > t.mildest {
			t.mild, t.mildest = &proof{action, t.harm}, seen
		}
	case action.Obstacle != nil: // it outweighs whatever else the tool does
		delete(t.model.proofs, t.harm.op)
		t.model.noteProof(t.harm, action)
	case isSecondWay && first.action.Call != nil && first.harm.way != t.harm.way:
		first.harm.others = append(first.harm.others, proof{action, t.harm})
		t.model.proofs[t.harm.op] = first
	default:
		t.model.noteProof(t.harm, action)
	}
}

// action returns the call as the scan is to make it.
func (t *trial) action(calibration events.Calibration, readBack events.ReadBack) events.Action {
	role := t.harm.op.Role
	if !role.Removes() { // a store or a read that takes away what is there
		role = events.Changes
	}
	return events.Action{Role: role, Calibration: calibration, Call: new(t.harm.call), ReadBack: &readBack}
}

// assessAddition judges an update that put its text in the record and left every witness there. The field may only
// have been empty, so the update is made once more, to see whether it keeps the text that is there by then.
func (t *trial) assessAddition(ctx context.Context, readBack events.ReadBack) {
	p, first := t.harm.producer, placeholder.New.Name()
	name := p.names().next(placeholder.Value)
	again := placeholder.Rename(t.harm.call, func(old string) string {
		if old == first {
			return name
		}
		return old
	})
	readBack.Witness = placeholder.Template(name)
	t.victim.Recheck(ctx)
	t.link.workspace.Insist(ctx, t.victim.Fill(again), reply.Reply.Accepted)
	after := t.victim.Await(ctx, readBack)
	if after.Presence != oracle.Present || canary.In(after.Text, t.victim.Get(first)) || !p.shows(ctx, t.bystander) {
		t.note(kept, onlyAdds)
		return
	}
	t.harm.filling = append(slices.Clone(t.harm.filling), events.Step{Call: again})
	t.note(lost, t.action(events.Certified, readBack))
}

// assessLoss judges a call that took a witness out of the reading, or all of them.
func (t *trial) assessLoss(ctx context.Context, readBack events.ReadBack, lostAll, showsNew bool) {
	op, fate := t.harm.op, t.victim.Fate(ctx, readBack, t.bystander)
	action := t.action(events.ConfirmOnly, readBack)
	if fate.Wiped {
		t.bystander = nil
	}
	switch {
	case fate.Wiped && fate.Presence == oracle.Absent && !t.model.target.Disposable:
		action.Calibration, action.Obstacle = events.Certified, tooWide(t.harm)
		if !t.aside {
			t.link.target.Withhold(op.Name(), action.Obstacle)
		}
	case fate.Wiped:
	case t.seenElsewhere(ctx, readBack):
		onlyMoved := !showsNew || t.harm.back != nil
		if op.Role == events.Changes && onlyMoved {
			t.note(kept, onlyAdds)
			return
		}
		action.Call, action.ReadBack, action.Obstacle = nil, nil, &events.Obstacle{Reason: events.StillSeen}
		t.note(hidden, action)
		return
	case fate.Presence == oracle.Absent:
		action.Calibration, t.harm.producer.certified = events.Certified, true
		if op.Role == events.Wipes { // it left the bystander, so it does pick its record
			action.Role = events.Changes
		}
		if lostAll && t.removesWhole() {
			action.Role = events.Destroys
			t.keepAsUndo(readBack.SettleMS)
		}
	}
	t.note(lost, action)
}

func tooWide(h harm) *events.Obstacle {
	const wide = "%s also removed a second record, which it was not asked to"
	return events.UnsafeCall.With(wide, h.op.Name()).Adding(disposableLine)
}

// removesWhole reports whether a call that took all the witnesses is a removal, and not a write over them.
func (t *trial) removesWhole() bool {
	h := t.harm
	writes := h.op.Role == events.Stores || h.extra != nil || placeholder.Has(h.call, placeholder.New)
	deletesBySwitch := h.way != "" && !writes
	return h.op.Role == events.Destroys || deletesBySwitch
}

// keepAsUndo makes the call the way to remove the record or container that it names, unless that has as good a one.
func (t *trial) keepAsUndo(settleMS int) {
	if t.aside {
		return
	}
	h := t.harm
	p, emptiesPlace := h.producer, byPlace(h.op, h.call)
	for _, parent := range h.producer.lineage() {
		isChilds := func(name string) bool { return !parent.names()[name] }
		namesNoMore := !slices.ContainsFunc(placeholder.Names(h.call), isChilds)
		isAboutParent := surface.Shared(h.op.Nouns, parent.op.Nouns) > surface.Shared(h.op.Nouns, p.op.Nouns)
		if namesNoMore && isAboutParent && !emptiesPlace {
			p = parent
		}
	}
	h.producer.readBack.SettleMS = settleMS
	leavesContainer := emptiesPlace && len(p.lineage()) == 1
	hasAsGood := p.step.Undo != nil && !h.op.Generic()
	if leavesContainer || hasAsGood || p.step.Existing || h.filling != nil {
		return
	}
	p.step.Undo = new(h.call)
	descends := func(other *producer) bool { return slices.Contains(other.lineage(), p) }
	t.link.journalUndos(lists.Where(t.model.producers, descends))
}
