package oracle

import (
	"context"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
)

// Clean-up goes on after an interrupt, for this long at most.
const cleanUpLimit = 15 * time.Second

// CleanUp removes the records made so far, newest first, even after ctx has ended.
func (w *Workspace) CleanUp(ctx context.Context) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cleanUpLimit, cancel) })()
	w.Unread = false
	for _, part := range w.each() {
		switch t := part.Target(); {
		case !t.Isolated:
			part.removeAll(lasting)
		case !t.Disposable && !t.UsesStateDir():
			part.removeUnjournalled(lasting)
		}
		part.records = nil
	}
	w.ignored = nil
}

// Finish cleans up and closes the session.
func (w *Workspace) Finish(ctx context.Context) {
	w.CleanUp(ctx)
	w.Close()
	for _, part := range w.each() {
		part.removeInOtherEra(ctx)
	}
}

// Leave cleans up and leaves the session to an attack, unless launches have to take turns.
func (w *Workspace) Leave(ctx context.Context) {
	if !w.Target().Isolated {
		w.Finish(ctx)
		return
	}
	w.Use()
	w.Park()
}

// Stuck returns the records that clean-up knew how to remove, and could not.
func (w *Workspace) Stuck() (stuck []session.Entry) {
	for _, part := range w.each() {
		stuck = append(stuck, part.stuck...)
	}
	return stuck
}

// Remove removes records that another session made, on a session of its own.
func Remove(ctx context.Context, t *session.Target, o session.Options, entries []session.Entry) error {
	w, err := Open(context.WithoutCancel(ctx), t, o)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		w.Resume(entry)
	}
	w.Finish(ctx)
	return nil
}

// Resume takes over a record that another session made. Its ids may since have passed to other records,
// so like any others they count as ours only once a reading shows our canary under them.
func (w *Workspace) Resume(e session.Entry) *Record {
	w = w.on(events.Call{Tool: e.Tool})
	r := w.recordOf(e)
	w.records = append(w.records, r)
	_ = r.note() // the old journal still has it
	return r
}

// recordOf returns the record that an entry describes, and makes its canaries known.
func (w *Workspace) recordOf(e session.Entry) *Record {
	r := &Record{Vars: w.Vars(), workspace: w, steps: slices.Clone(e.Steps), readBack: e.ReadBack, label: e.Leftover,
		inherited: e.Inherited, unlearned: e.Unlearned && !w.Target().Journal.Learning, stuck: e.Stuck,
		binned: e.Binned, changed: e.Changed}
	for name, value := range e.Vars {
		r.values[name] = value
		switch kind := placeholder.Named(name).Kind; {
		case session.Masked(value): // the journal is redacted, and a mask is no value of ours
		case kind == placeholder.ID:
			w.Given(value)
		case kind.Fresh() && !kind.Captured():
			w.Target().Mint(value)
		}
	}
	return r
}

// removeAll removes what can be removed, and leaves the journal with what stands.
func (w *Workspace) removeAll(ctx context.Context) {
	for _, record := range slices.Clone(w.records) {
		record.followMove(ctx)
	}
	whole := map[*Record]session.Entry{}
	for _, record := range w.records {
		whole[record] = record.Entry()
	}
	// A list of the latest records shows an older one only once the newer have gone, so there may be further rounds.
	tried := map[*Record]bool{}
	for before := -1; before < len(tried); {
		before = len(tried)
		for _, record := range slices.Backward(slices.Clone(w.records)) {
			if !tried[record] && !w.Broken() && record.remove(ctx) {
				tried[record] = true
			}
		}
	}
	for _, record := range slices.Clone(w.records) {
		record.account(ctx)
		if record.stuck {
			w.stuck = append(w.stuck, record.Entry())
		}
		hasJustGone := len(record.steps) == record.inherited && len(whole[record].Steps) > record.inherited
		if hasJustGone && record.removedBy != "" {
			w.lookInBins(ctx, whole[record], record.removedBy)
		}
	}
}

// removeUnjournalled is for a launch that was seen to keep its records to itself. It may still save them now and then,
// in a place that droptest did not give it.
func (w *Workspace) removeUnjournalled(ctx context.Context) {
	if w.Options.NoElicitation { // its few records may need an approval
		return
	}
	for _, record := range slices.Backward(slices.Clone(w.records)) {
		if !w.Broken() {
			record.remove(ctx)
		}
	}
}

// remove undoes the steps, last first, and drops those of which nothing is left. It reports whether it sent an undo.
func (r *Record) remove(ctx context.Context) (sent bool) {
	if r.unlearned {
		r.learnUndos(ctx)
	}
	for i := len(r.steps) - 1; i >= r.inherited && !r.binned; i-- {
		part, undo := r.upTo(i), r.steps[i].Undo
		if part.gone {
			r.dropFrom(i)
			continue
		}
		if undo == nil {
			continue
		}
		answer, removed := part.undo(ctx, *undo)
		sent = sent || answer.Status != reply.Withheld
		if !removed {
			continue
		}
		if part == r || r.vanished(ctx, answer) {
			r.dropFrom(i)
		}
	}
	return sent
}

// undo sends a call that removes what the record's last step made, and reports whether that has gone.
func (r *Record) undo(ctx context.Context, template events.Call) (answer reply.Reply, removed bool) {
	r.refresh(ctx, template)
	if placeholder.Has(template, placeholder.Stamp) {
		r.restamp(ctx)
	}
	answer = r.workspace.Insist(ctx, r.Fill(template), func(answer reply.Reply) bool {
		mayBeOverLimit := r.workspace.whole().Worn() && answer.Refused()
		removed = answer.Status == reply.OK && !mayBeOverLimit && r.vanished(ctx, answer)
		return removed
	})
	return answer, removed
}

// dropFrom notes that what a step made has gone, with all that stood under it.
func (r *Record) dropFrom(step int) {
	r.steps, r.readBack, r.gone = r.steps[:step], readOf(r.steps[:step]), false
	if step <= r.inherited {
		r.closeEntry()
	}
}

// account journals what stands of the record.
func (r *Record) account(ctx context.Context) {
	for len(r.steps) > r.inherited && r.missing(ctx) {
		r.dropFrom(len(r.steps) - 1)
	}
	r.stuck = !r.binned && slices.ContainsFunc(r.steps[r.inherited:], hasUndo)
	_ = r.note() // the journal took its first entry
}

func hasUndo(step events.Step) bool { return step.Undo != nil }

// vanished reports whether the read-back shows nothing of the record. Without one, the undo's answer must do.
func (r *Record) vanished(ctx context.Context, answer reply.Reply) bool {
	if r.readBack == nil {
		return answer.Accepted()
	}
	return Settle(ctx, r.readBack.SettleMS, func() bool {
		in := r.workspace.visible(r.workspace.ReadAll(ctx, r.Fill(r.readBack.Call)))
		return in.Obstacle == nil && !r.shownBy(r.readBack.Call, in)
	})
}

// missing reports whether what the record's last step made is seen to have gone, or never to have been stored.
func (r *Record) missing(ctx context.Context) bool {
	w := r.workspace
	if r.gone || r.readBack == nil || w.Broken() {
		return r.gone
	}
	// An id that the target never got to give has a canary in its place, and a miss by that proves nothing.
	madeUp := func(name string) bool { return isID(name) && r.Get(name) == canary.First(r.Get(name)) }
	in := w.readFresh(ctx, r.Fill(r.readBack.Call))
	switch {
	case in.Obstacle != nil, r.shownBy(r.readBack.Call, in):
		return false
	case w.whole().Worn() && r.lastStep().Undo != nil && !in.Accepted():
		return false // a launch that is over its rate limit refuses every read alike
	case r.keyed():
		return !slices.ContainsFunc(placeholder.Names(r.readBack.Call), madeUp) && r.looksMissing(ctx, *r.readBack, in)
	}
	// Newer records that cannot be removed may have pushed it out of a list.
	mayBeHidden := r.lastStep().Undo == nil && canary.Any(in.Text)
	return in.Accepted() && !mayBeHidden
}
