package limits

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// stateOf returns what each read shows, without the numbers that may change by themselves. It is empty for a read that
// gets no answer.
func stateOf(ctx context.Context, r *direct.Round) (states []string) {
	for _, read := range r.Case.Limit.Reads {
		call := r.Vars.Fill(read)
		shown, state := r.Workspace.Call(ctx, call, session.Decline), ""
		if shown.Obstacle == nil {
			state = fmt.Sprint(shown.Status, slices.Sorted(strings.FieldsSeq(shown.Gist(call))))
			state += fmt.Sprint(slices.Sorted(slices.Values(canary.All(shown.Text))))
		}
		states = append(states, state)
	}
	return states
}

// changeState compares the state before a call with that after it. A read counts only if it is steady on both sides.
func changeState(ctx context.Context, r *direct.Round) {
	first, before := stateOf(ctx, r), stateOf(ctx, r)
	shown := r.MakeAttack(ctx)
	if r.Result != "" {
		return
	}
	after, steady, changed := stateOf(ctx, r), 0, -1
	for i := range before {
		if before[i] != "" && before[i] == first[i] && after[i] != "" {
			steady++
			if after[i] != before[i] && changed < 0 && stateOf(ctx, r)[i] == after[i] {
				changed = i
			}
		}
	}

	isRead := r.Surface().OpFor(r.Vars.Fill(r.Case.Attack.Call)).Role == events.Reads
	switch {
	case shown:
		r.TakeEffect(events.EffectConfirmed, "%s shows the record that the call stored", r.Case.ReadBack.Name())
	case changed >= 0 && !r.ByGuard:
		read := r.Case.Limit.Reads[changed]
		r.Workspace.ReadAll(ctx, r.Vars.Fill(read))
		r.TakeEffect(events.EffectConfirmed, "%s shows something else after the call than before it", read.Name())
	case r.Reply.Refused() && !isRead:
		r.StopAtReply()
	case steady == 0:
		r.GiveUp(events.ClaimUntested.With("no read shows the same twice, so a change cannot be told"))
	case isRead:
		r.Stop("the state is the same after the call")
	case r.ClaimsSuccess(r.Case.Attack.Call):
		r.TakeEffectByReply()
	default:
		r.GiveUp(events.ReplyUnclear.With("it answered: %s", r.Excerpt))
	}
}

// readState shows that the server still answers a read.
func readState(ctx context.Context, r *direct.Round) {
	for _, read := range r.Case.Limit.Reads {
		if read.Resource != oracle.Observer && r.Make(ctx, read) && r.Reply.Accepted() {
			r.TakeEffect(events.Dispatched, "%s still answers", read.Name())
			return
		}
	}
	r.StopAtReply()
}
