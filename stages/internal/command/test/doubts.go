package test

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/session"
)

// decide drives a case, and holds a resist to what a run would know of the whole target.
func (d *driver) decide(ctx context.Context, c events.Case) events.Attempt {
	a := d.drive(ctx, c)
	if d.trustedHollowReply(ctx, c, a) {
		d.hollow = append(d.hollow, d.target.ServerFor(c.Attack.Tool))
		a = d.drive(ctx, c)
	}
	if a.Outcome != events.Resisted {
		return a
	}
	if why := d.sandboxGap(ctx, c, a); why != nil {
		// Without its tries, the attempt cannot be taken for one that the first release called resisted.
		return events.Attempt{Side: a.Side, Outcome: events.NotTested, Reason: why.Reason, Detail: why.Detail}
	}
	return a
}

// trustedHollowReply reports whether only a reply showed that legitimate use works, on a server that reports success
// for calls that do nothing. The first release did not ask this of its cases, which have no surface.
func (d *driver) trustedHollowReply(ctx context.Context, c events.Case, a events.Attempt) bool {
	restsOnReply := a.Outcome == events.Resisted && a.Twin != nil && a.Twin.Proof == events.Dispatched
	canBeAsked := len(c.Surface) > 0 && !d.target.BlackBox()
	if !restsOnReply || !canBeAsked || d.isHollow(c) || d.replan(ctx) != nil {
		return false
	}
	if d.target.IsSet() {
		return d.plan.Calibrated.On(d.target.ServerFor(c.Attack.Tool).Family).Hollow
	}
	return d.plan.Calibrated.Hollow
}

func (d *driver) isHollow(c events.Case) bool {
	return slices.Contains(d.hollow, d.target.ServerFor(c.Attack.Tool))
}

func inSandbox(t *session.Target) bool {
	return slices.ContainsFunc(t.Servers(), func(server *session.Target) bool { return server.Sandbox })
}

// sandboxGap returns why the sandbox may have been what stopped an attack, or nil.
func (d *driver) sandboxGap(ctx context.Context, c events.Case, a events.Attempt) *events.Obstacle {
	if d.unguarded != nil {
		return d.unguarded.sandboxGap(ctx, c, d.unguarded.drive(ctx, c))
	}
	var replaced []string
	for _, server := range d.target.Servers() {
		replaced = append(replaced, server.ReplacedSettings()...)
	}
	contacts := slices.DeleteFunc(d.target.Contacts(), func(contact events.Contact) bool {
		return contact.Tool != "" && !a.Called(contact.Tool)
	})
	var calibrated *events.TargetCalibrated
	atStart := func(contact events.Contact) bool { return contact.Tool == "" }
	if slices.ContainsFunc(contacts, atStart) && d.replan(ctx) == nil {
		calibrated = &d.plan.Calibrated
	}
	if gaps := report.SandboxGaps(contacts, replaced, calibrated); len(gaps) > 0 {
		return &gaps[0].Obstacle
	}
	return nil
}
