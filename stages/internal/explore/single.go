package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// proveSingleValues tries the tools that may write over one value, such as a setting, on a disposable target.
// Such a value has no bystander. So a call is seen to push out the text of the call before it, and from then on
// it is enough that its own text appears.
func (s harmSearch) proveSingleValues(ctx context.Context) {
	for _, op := range s.model.usable(events.Wipes) {
		for _, call := range s.model.singleWrites(op) {
			if !s.model.proved(op) && s.link.ready(ctx) {
				s.trySingle(ctx, op, call)
			}
		}
	}
}

// singleWrites returns the likeliest calls that give an operation one new text.
func (m *model) singleWrites(op *surface.Op) (writes []events.Call) {
	texts := lists.Where(
		op.Slots,
		func(slot surface.Slot) bool { return slot.Kind == surface.Content || slot.Kind == surface.Plain },
	)
	for _, text := range best(texts, maxWrites, func(slot surface.Slot) int { return points(1, slot.Required) }) {
		writes = append(writes, calls(op, 1, func(slot surface.Slot) []option {
			if slot.Is(&text) {
				return only(typed(slot, placeholder.New.Template()))
			}
			return values{m, op}.anything(slot)
		})...)
	}
	return writes
}

func (s harmSearch) trySingle(ctx context.Context, op *surface.Op, call events.Call) {
	workspace := s.link.workspace
	write := func(vars oracle.Vars) bool {
		answer := workspace.Insist(ctx, vars.Fill(call), reply.Reply.Accepted)
		return s.link.noteReply(op, answer) && answer.Status == reply.OK
	}
	readBackOf := func(l listing) events.ReadBack {
		return events.ReadBack{Call: bareCall(l.op), Witness: placeholder.New.Template(), Harm: events.Appears}
	}
	first, second := workspace.Vars(), workspace.Vars()
	if !write(first) {
		return
	}
	i := slices.IndexFunc(s.model.listings, func(l listing) bool {
		return !l.op.KeepsHistory() && workspace.Look(ctx, first, readBackOf(l)).Presence == oracle.Present
	})
	if i < 0 || !write(second) {
		return
	}
	readBack := readBackOf(s.model.listings[i])
	after := workspace.Look(ctx, second, readBack)
	if after.Presence == oracle.Present && !canary.In(after.Text, first.Get(placeholder.New.Name())) {
		action := events.Action{Role: op.Role, Calibration: events.ConfirmOnly, Call: &call, ReadBack: &readBack}
		s.model.noteProof(harm{op: op, call: call}, action)
	}
}
