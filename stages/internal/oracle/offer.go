package oracle

import (
	"context"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/player"
	"github.com/droptest/droptest/stages/internal/session"
)

// Offer is [Workspace.Create] for a write that the target may well turn down, and that goes to it by way of a view.
// Whatever the answer, the record is kept, since only a reading can tell whether it was stored.
func (w *Workspace) Offer(
	ctx context.Context, via player.View, vars Vars, steps []events.Step, readBack *events.ReadBack,
) (*Record, error) {
	w, vars = w.maker(vars, steps, readBack)
	last := steps[len(steps)-1]
	r := &Record{Vars: vars, workspace: w}
	if readBack != nil {
		r.patience = readBack.SettleMS
	}
	if obstacle := r.Fit(callsOf(steps, readBack)...); obstacle != nil {
		return r, obstacle
	}
	if err := r.make(ctx, steps[:len(steps)-1]); err != nil {
		return r, err
	}
	call, err := r.begin(ctx, last, readBack)
	if err != nil {
		return r, err
	}
	r.writing = true
	r.Reply = player.Insist(ctx, via, call, reply.Reply.Accepted)
	r.writing = false
	if r.Reply.Obstacle != nil {
		return r, r.failed()
	}
	declined := r.Reply.Operator != "" && r.Reply.Operator != string(session.Accept)
	seemsStored := r.Reply.Accepted() && !declined
	for _, capture := range last.Capture {
		needed := capture.From == nil && slices.Contains(placeholder.Names(readBack.Call), capture.As)
		if err := r.Capture(ctx, capture); err != nil && seemsStored && needed {
			return r, err
		}
	}
	return r, nil
}

// Abandon takes a record out of the workspace and the journal, once it is known that there is nothing to remove.
func (r *Record) Abandon() {
	r.closeEntry()
	r.workspace.Forget(r)
}

// Again returns the placeholders for a second write under the record's name, without the ids of its last step.
func (r *Record) Again() Vars {
	vars := Vars{r.session, maps.Clone(r.values)}
	for _, capture := range r.lastStep().Capture {
		delete(vars.values, capture.As)
	}
	return vars
}

// Expect journals the last of the steps, which a planner is about to make. The others have been made with these vars.
func (w *Workspace) Expect(
	ctx context.Context, vars Vars, steps []events.Step, readBack *events.ReadBack,
) (*Record, error) {
	w, vars = w.maker(vars, steps, readBack)
	parents := len(steps) - 1
	r := &Record{Vars: vars, workspace: w, steps: slices.Clone(steps[:parents]), inherited: parents, writing: true}
	_, err := r.begin(ctx, steps[parents], readBack)
	return r, err
}

// Answered takes the reply to an expected write, and looks for the record.
func (r *Record) Answered(ctx context.Context, answer reply.Reply) Reading {
	r.Reply, r.patience = answer, r.readBack.SettleMS
	for _, capture := range r.lastStep().Capture {
		if r.Capture(ctx, capture) != nil {
			break // the read-back may not need it
		}
	}
	return r.Await(ctx, *r.readBack)
}

// Conclude ends the wait for an expected write. If it cannot have been stored, nothing is left to remove.
func (r *Record) Conclude(mayBeStored bool) {
	r.writing = false
	if !mayBeStored {
		r.Abandon()
	}
}
