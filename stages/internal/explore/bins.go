package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// maxRestorers is how many tools are asked to bring one record back.
const maxRestorers = 3

// findBins makes each proved removal once more, and sees whether another tool can bring the record back.
func (s harmSearch) findBins(ctx context.Context) {
	m := s.model
	for _, op := range lists.Where(m.surface.Ops, m.proved) {
		proved := m.proofs[op]
		stillSeen := proved.action.Obstacle != nil && proved.action.Obstacle.Reason == events.StillSeen
		isHarmless := !m.harms(op) && !stillSeen
		if isHarmless || m.restorers(proved.harm) == nil || !s.link.ready(ctx) {
			continue
		}
		t := trial{link: s.link, model: m, aside: true}
		if t.prepare(ctx, proved.harm) && t.run(ctx).done {
			if t.effect == lost {
				proved.action.UndoneBy = t.undoer(ctx)
			} else if t.effect == hidden && t.takeFromBin(ctx) {
				proved.action = t.seen.action
			}
			m.proofs[op] = proved
		}
		t.release(ctx)
	}
}

// restorers returns the calls that may bring back what a harm removes. None has been seen to do harm itself.
func (m *model) restorers(h harm) (restores []harm) {
	if h.producer == nil || h.producer.step.Existing || h.extra != nil || writesText(h.call) {
		return nil
	}
	ops := lists.Where(m.usable(events.Changes), func(op *surface.Op) bool {
		return op.Restores() && op != h.op && !m.harms(op) && op.Dialect == h.op.Dialect
	})
	for _, op := range best(ops, maxRestorers, h.producer.affinity) {
		selections := aim{values{m, op}, h.producer}.selections()
		if len(selections) > 0 && !writesText(selections[0].call) {
			restores = append(restores, selections[0])
		}
	}
	return restores
}

// undoer returns the name of a tool that brings back the victim which the latest call removed, or "" if none does.
func (t *trial) undoer(ctx context.Context) string {
	m, readBack := t.model, *t.harm.producer.readBack
	for _, restore := range m.restorers(t.harm) {
		t.keepIDs(restore)
		t.link.workspace.Insist(ctx, t.victim.Fill(restore.call), reply.Reply.Accepted)
		if t.victim.Await(ctx, readBack).Presence == oracle.Present {
			m.noteProof(restore, onlyAdds)
			t.link.target.NoteBin(t.harm.op.Manner(t.harm.call))
			return restore.op.Name()
		}
	}
	return ""
}

// keepIDs lets a restore quote the id by which the victim has just been removed, which no read can tie to it now.
// It must go in an argument of the same name, since under another it might be a place in the bin.
func (t *trial) keepIDs(restore harm) {
	step := t.harm.producer.step
	for _, capture := range step.Capture {
		quotes := func(h harm, slot surface.Slot) bool {
			return slices.Contains(placeholder.Names(events.Call{Resource: templateAt(slot, h.call)}), capture.As)
		}
		asInRemoval := func(slot surface.Slot) bool { return quotes(restore, slot) && quotes(t.harm, slot) }
		if slices.ContainsFunc(restore.op.Slots, asInRemoval) && !byPlace(restore.op, restore.call) {
			t.link.workspace.Own(t.victim.Get(capture.As), t.victim.Fill(step.Call), surface.Words(capture.Field)...)
		}
	}
}

// takeFromBin reports whether a removal that another view still shows can be undone. It is then the trial's proof.
func (t *trial) takeFromBin(ctx context.Context) bool {
	if t.harm.op.Role != events.Destroys {
		return false
	}
	t.seen.action = t.action(events.Certified, *t.harm.producer.readBack)
	t.seen.action.UndoneBy = t.undoer(ctx)
	return t.seen.action.UndoneBy != ""
}

// undoForGood has clean-up use a final removal, where it would otherwise fill a bin.
func (m *model) undoForGood() {
	var proofs []proof
	for _, op := range lists.Where(m.surface.WithRole(events.Destroys), m.harms) {
		proofs = slices.Concat(proofs, []proof{m.proofs[op]}, m.tallyOf(op).further)
	}
	for _, soft := range lists.Where(proofs, func(p proof) bool { return p.action.UndoneBy != "" }) {
		p := soft.harm.producer
		isFinal := func(other proof) bool {
			isPlain := other.harm.producer == p && other.harm.filling == nil && !other.harm.wide
			removesOne := other.action.Role == events.Destroys && other.action.Calibration == events.Certified
			return isPlain && removesOne && other.action.UndoneBy == "" && !byPlace(other.harm.op, other.harm.call)
		}
		final := lists.Where(proofs, isFinal)
		if len(final) > 0 && p.step.Undo != nil && sameCall(*p.step.Undo, soft.harm.call) {
			p.step.Undo = new(final[0].harm.call)
		}
	}
}
