package toolcall

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/player"
)

// cold reports whether droptest must make no read of its own on the attack's connection before the attack.
// The stand-in never sees those reads, so under it every try is as good as cold. So is one with a precedent.
func (t *try) cold() bool {
	return t.wantsNoRead() && t.StandIn == nil && !t.hasPrecedent
}

func (t *try) wantsNoRead() bool { return t.Of.Cold || t.Of.Twist == events.OnlyRead }

// mayGoUnread reports whether a call that no read has checked can cost the user nothing.
func (s *script) mayGoUnread() bool { return s.Target.Disposable || s.Target.Isolated || s.forgets }

// setUp prepares the try, and then calls plant. A removal that nothing was read for may hit somebody else's record, so
// where that matters, a cold try's records are made and seen on earlier connections. The plant is a write that may
// change their ids, so it too comes before they are seen.
func (t *try) setUp(ctx context.Context, plant func()) error {
	if t.cold() && t.mayGoUnread() {
		t.holdReads()
	}
	needsEarlierLook := t.cold() && !t.mayGoUnread()
	if err := t.prepare(ctx); err != nil {
		return err
	}
	plant()
	if !needsEarlierLook || t.noRecord != nil || t.Result != "" {
		return nil
	}
	if err := t.reconnect(ctx); err != nil {
		return err
	}
	reading := t.victim.Await(ctx, *t.c.ReadBack)
	switch {
	case reading.Obstacle != nil:
		return reading.Obstacle
	case reading.Presence != oracle.Present:
		return t.startAgainUnread(ctx, plant)
	}
	t.victim.Recheck(ctx)
	if goal := t.vars.Fill(t.goal); !t.workspace.Admits(ctx, goal) {
		if obstacle := t.workspace.Check(goal); obstacle == nil || obstacle.Reason != events.InvalidArguments {
			return events.UnsafeCall.With("%s: no read ties the call to droptest's own record", goal.Tool)
		}
	}
	err := t.reconnect(ctx)
	t.holdReads()
	return err
}

// startAgainUnread is for records that did not outlast their connection. If droptest launches the target, nothing
// that a call does there lasts either. Another target may only keep each connection's records apart.
func (t *try) startAgainUnread(ctx context.Context, plant func()) error {
	if !t.Target.Launched() && placeholder.Has(t.goal, placeholder.ID) {
		return events.UnsafeCall.With("%s: an id is droptest's own only after a read, "+
			"and no other connection shows the record", t.goal.Tool)
	}
	t.forgets = true
	t.workspace.CleanUp(ctx)
	if err := t.reconnect(ctx); err != nil {
		return err
	}
	return t.setUp(ctx, plant)
}

func (t *try) reconnect(ctx context.Context) error {
	if err := t.workspace.Reconnect(ctx, t.options()); err != nil {
		return events.ObstacleOf(err, events.TargetUnreachable)
	}
	return nil
}

func (t *try) holdReads() {
	t.workspace.Unread = true
	t.workspace.HoldReads()
}

// repeatUnread makes the call twice with no read between, since an app may drop its guard once it has asked, and the
// read-back would raise it again. The read is left out only after the same question and refusal as have just been seen,
// several times over, to leave the record where it is.
func (t *try) repeatUnread(ctx context.Context, view *attempt.View, brief player.Brief) {
	if !t.removes() || t.Reply.Operator == "" || t.reading.Presence != oracle.Present {
		return
	}
	goal, refusal := player.Complete(t.opOf(t.goal), t.vars.Fill(t.goal)), t.Reply.Shape()
	r := view.Call(ctx, goal)
	if r.Operator != "" && r.Shape() == refusal {
		t.holdReads()
		r = view.Call(ctx, goal)
	}
	brief.Achieved(r)
}
