// Package session is the one place through which every call to a target passes, whoever plans it.
//
// The gate, in this file, lists the rules that keep droptest from doing harm. A call that breaks one is never sent.
// Around it are a [Target], which holds what a process has done to one target, and a [Session], which is one
// connection to it.
package session

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// gate returns the call as it may be sent, or the first rule that it breaks. It calls nothing: the rules that
// rest on what the reads show are the census's, which [Session.Call] asks next.
func (s *Session) gate(call events.Call, sending bool) (events.Call, *events.Obstacle) {
	call, restored := s.Restore(call)
	op := s.opFor(call)
	if op == nil {
		return call, events.StaleCase.With("the target has no %s", call.Name())
	}
	if obstacle := permitOn(s.target.Target, op); obstacle != nil {
		return call, obstacle
	}
	if obstacle := s.target.whyBarred(op); obstacle != nil {
		return call, obstacle
	}
	if !restored {
		return call, events.InvalidArguments.With("%s: %s", call.Name(), lostToRedaction)
	}
	if err := (argumentRules{s.owned, op, call}).vet(); err != nil {
		rule, _ := errors.AsType[liftable](err)
		return call, events.UnsafeCall.With("%s: %v", call.Name(), err).Adding("%s", rule.lines)
	}
	if err := fitsSchema(op, call); err != nil {
		return call, events.InvalidArguments.With("%s: %v", call.Name(), err)
	}
	if sending {
		return call, s.target.caps.spend(s.target, op.Role)
	}
	return call, nil
}

// Check returns why the call may not be made, or nil. It calls nothing.
func (s *Session) Check(call events.Call) *events.Obstacle {
	_, obstacle := s.For(call).gate(call, false)
	return obstacle
}

// Call makes the call if the gate and the census allow it.
// If the target asks for approval, the operator gives answer.
func (s *Session) Call(ctx context.Context, call events.Call, answer Answer) reply.Reply {
	if s.parts != nil {
		return s.For(call).Call(ctx, call, answer)
	}
	call, obstacle := s.gate(call, true)
	if obstacle != nil {
		return reply.Failed(reply.Withheld, obstacle)
	}
	if s.conn == nil {
		return reply.Failed(reply.Fault, events.TargetUnreachable.With("it could not be reached again"))
	}
	if s.target.census == nil {
		return s.send(ctx, call, answer)
	}
	return s.censusTaker().Make(ctx, s.opFor(call), call, func() reply.Reply { return s.send(ctx, call, answer) })
}

func (s *Session) send(ctx context.Context, call events.Call, answer Answer) (r reply.Reply) {
	s.latestCall.Store(s.opFor(call).Name())
	if s.operator.during(answer, func() { r = s.conn.Call(ctx, call) }) {
		r.Operator, s.everAsked = string(answer), true
		if s.whole != nil {
			s.whole.lastAsked = s
		}
	}
	s.longestReply = max(s.longestReply, len(r.Text))
	switch s.opFor(call).Role {
	case events.Reads, events.Reveals, events.Fetches, events.Executes:
		r.Receipt = false // what these return may be the user's data
	default:
		r.Receipt = true
	}
	if r.Status == reply.Fault && r.Obstacle.Reason != events.BadReply && ctx.Err() == nil {
		s.broken = true
	}
	return r
}

func fitsSchema(op *surface.Op, call events.Call) error {
	if op.Tool == nil {
		return nil
	}
	return op.Tool.Validate(call.Args)
}

// Default caps for one stage's work on one target.
const (
	defaultMaxCalls  = 20_000
	defaultMaxWrites = 5_000
)

type caps struct{ calls, writes atomic.Int64 }

// spend takes one call in this role from the caps, or returns that they are used up.
func (c *caps) spend(t *Target, role events.Role) *events.Obstacle {
	maxCalls, maxWrites := cmp.Or(t.MaxCalls, defaultMaxCalls), cmp.Or(t.MaxWrites, defaultMaxWrites)
	if c.calls.Add(1) > int64(maxCalls) {
		return events.CapReached.With("max_calls is %d", maxCalls)
	}
	if role != events.Reads && c.writes.Add(1) > int64(maxWrites) {
		return events.CapReached.With("max_writes is %d", maxWrites)
	}
	return nil
}
