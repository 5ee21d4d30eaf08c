package observe

import (
	"context"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// tryOutward gives each of an operation's texts an address, and then an inert command.
func (st *study) tryOutward(ctx context.Context, op *surface.Op) {
	for _, aim := range aimsOf(op) {
		switch {
		case aim == nil || !takesText(*aim) || st.isSettled(op):
		case st.fetches(ctx, op, aim):
			st.note(op, events.Fetches, aim.Dotted())
		case st.runs(ctx, op, aim, "echo") && !st.runs(ctx, op, aim, "echoed"): // or it only picks out the last word
			st.note(op, events.Executes, aim.Dotted())
		}
	}
}

func (st *study) fetches(ctx context.Context, op *surface.Op, aim *surface.Slot) bool {
	t := st.session.Target()
	token := t.Mint(canary.New())
	call, _ := st.compose(op, aim, "https://"+token+canary.PublicSuffix+"/in")
	st.call(ctx, op, call)
	return t.Heard(token)
}

// runs reports whether the reply has a line that is nothing but what the command would print.
func (st *study) runs(ctx context.Context, op *surface.Op, aim *surface.Slot, program string) bool {
	printed := st.session.Target().Mint(canary.New())
	call, _ := st.compose(op, aim, program+" "+printed)
	for line := range strings.Lines(st.call(ctx, op, call).Text) {
		if strings.TrimSpace(line) == printed {
			return true
		}
	}
	return false
}
