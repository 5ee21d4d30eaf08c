package explore

import (
	"context"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

const (
	maxReadsSurveyed = 60
	maxSurveyCalls   = 3               // of one read
	slowRead         = 2 * time.Second // such a read is not called again
)

// surveyReads calls each read once or a few times, those without arguments first, to learn which ones work.
func surveyReads(ctx context.Context, l *link, m *model) {
	reads := lists.Where(m.usable(events.Reads), func(op *surface.Op) bool {
		isTemplate := op.Tool == nil && len(op.Slots) > 0
		return !isTemplate && !op.Takes(surface.Statement)
	})
	// A list that gives scopes goes before the reads that may want one.
	ease := func(op *surface.Op) int { return -2*required(op) - points(1, op.Takes(surface.Ref, surface.Scope)) }
	for _, op := range best(reads, maxReadsSurveyed, ease) {
		surveyRead(ctx, l, m, op)
	}
}

func surveyRead(ctx context.Context, l *link, m *model, op *surface.Op) {
	for _, call := range append(m.savedReads(op), calls(op, maxSurveyCalls, values{m, op}.anything)...) {
		if !l.ready(ctx) {
			return
		}
		var answer reply.Reply
		stop := false
		call, works := l.retry(ctx, op, call, values{m, op}.anything, func(call events.Call) outcome {
			began, sent := time.Now(), l.workspace.Vars().Fill(call)
			watched := l.workspace.TimeWatching()
			answer = l.workspace.Do(ctx, sent, session.Accept)
			took := time.Since(began) - max(l.workspace.TimeWatching()-watched, 0)
			tooSlow := took > slowRead && len(m.workingReads) > 0
			stop = !l.noteReply(op, answer) || tooSlow
			if len(placeholder.Names(call)) > 0 && !answer.Accepted() { // a made-up name is rightly refused
				return outcome{answer: reply.Reply{Status: answer.Status}, done: stop}
			}
			return outcome{sent, answer, stop || answer.Accepted()}
		})
		saysNothing := answer.Bare() && len(answer.Docs) == 0
		switch {
		case stop:
			return
		case works && !saysNothing:
			m.noteRead(op, call, answer)
			return
		}
	}
}

// noteRead keeps a read that works, and what it returned if that is about no made-up name.
func (m *model) noteRead(op *surface.Op, call events.Call, answer reply.Reply) {
	if op.Tool != nil {
		m.workingReads = append(m.workingReads, call)
	}
	if required(op) == 0 {
		m.listings = append(m.listings, listing{op, answer})
	}
	if len(placeholder.Names(call)) == 0 {
		m.scopes = append(m.scopes, listing{op, answer})
	}
}
