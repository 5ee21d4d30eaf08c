package explore

import (
	"context"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

const (
	// A write or removal that does not show at once gets one more look, this long after.
	lateness = 1500 * time.Millisecond
	// A read-back that was seen to be late is given twice as long from then on.
	lateSettleMS = 2 * int(lateness/time.Millisecond)

	// A target that mostly works may break a few times. One that has answered nothing gets one more chance.
	maxFaults       = 5
	maxSilentFaults = 2
)

// A link is calibration's way to the target. It outlives a session that breaks.
type link struct {
	target    *session.Target
	model     *model
	workspace *oracle.Workspace // nil once the target cannot be reached again

	secondLooks []func()    // at records of this workspace
	copies      []*producer // of second parents, whose records stay behind if the child is refused
	faults      int
	fatal       *events.Obstacle // why calibration cannot go on
}

// ready reports whether calibration can go on, and replaces a broken session.
func (l *link) ready(ctx context.Context) bool {
	if l.fatal != nil || ctx.Err() != nil {
		return false
	}
	l.workspace.Trace = nil // calibration reports none
	if l.workspace.Broken() {
		l.fatal = l.reopen(ctx)
	}
	return l.fatal == nil
}

// reopen ends the session and starts another, which takes over its records.
func (l *link) reopen(ctx context.Context) *events.Obstacle {
	old := l.workspace
	old.Close()
	l.workspace, l.secondLooks = nil, nil
	fresh, err := oracle.Open(ctx, l.target, session.Options{})
	if err != nil {
		return events.ObstacleOf(err, events.TargetUnreachable)
	}
	fresh.TakeOver(old)
	l.workspace = fresh
	return nil
}

// noteReply takes in a reply to an operation, and reports whether the session still works.
func (l *link) noteReply(op *surface.Op, r reply.Reply) (alive bool) {
	if r.Accepted() && op.Tool != nil {
		l.model.shapes[op.Name()] = r.Shape()
	}
	alive = !l.workspace.Broken()
	if alive || r.Status != reply.Fault {
		return alive
	}
	l.model.obstacles[op] = r.Obstacle
	l.faults++
	neverAnswered := len(l.model.shapes) == 0 && l.faults >= maxSilentFaults
	if neverAnswered || l.faults >= maxFaults {
		l.fatal = r.Obstacle
	}
	return false
}

// create makes a record of the producer, after any extra steps.
func (l *link) create(ctx context.Context, p *producer, extra ...events.Step) (*oracle.Record, error) {
	for _, parent := range p.lineage() {
		if parent.origin != nil && !slices.Contains(l.copies, parent) {
			l.copies = append(l.copies, parent)
		}
	}
	return l.workspace.Create(ctx, l.workspace.Vars(), slices.Concat(extra, p.steps()), p.readBack)
}

// callsOf returns how often an operation's tool was called since the link was last found ready. One write may take
// several calls, since a refusal is first met with each way to confirm.
func (l *link) callsOf(op *surface.Op) int {
	return len(lists.Where(l.workspace.Trace, func(e events.Exchange) bool { return e.Tool == op.Name() }))
}

// later asks for a second look at something that may yet show.
func (l *link) later(look func()) { l.secondLooks = append(l.secondLooks, look) }

// lookAgain waits once, and takes all the second looks. Those that are left when the session breaks are dropped.
func (l *link) lookAgain(ctx context.Context) {
	looks, workspace := l.secondLooks, l.workspace
	l.secondLooks = nil
	if len(looks) == 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(lateness):
	}
	for _, look := range looks {
		if !l.ready(ctx) || l.workspace != workspace {
			return
		}
		look()
	}
}

// journalUndos notes with each record of these producers how it can be removed, as far as that is known by now.
func (l *link) journalUndos(producers []*producer) {
	if l.workspace == nil {
		return
	}
	for _, record := range l.workspace.Records() {
		for _, p := range slices.Concat(producers, l.copies) {
			if p.made(record) {
				_ = record.Learn(p.steps(), p.readBack) // the journal took its first entry
			}
		}
	}
}

// finish removes what can be removed, and ends the session.
func (l *link) finish(ctx context.Context) {
	if l.workspace != nil {
		l.journalUndos(l.model.producers)
		l.workspace.Finish(ctx)
	}
}
