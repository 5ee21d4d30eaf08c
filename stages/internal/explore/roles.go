package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/explore/observe"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// settleRoles returns the roles that the sandbox shows, or that it showed to the run which wrote the file.
// The sessions that follow have them.
func settleRoles(ctx context.Context, t *session.Target, file *LearnedFile) []events.ObservedRole {
	hasSavedRoles := file != nil && len(file.Observed) > 0
	if !hasSavedRoles && !t.Sandbox {
		return t.ObservedRoles()
	}
	s, err := t.Open(ctx, session.Options{})
	if err != nil {
		return nil // the search meets the same fault
	}
	defer s.Close()
	if hasSavedRoles {
		changed := driftOf(file.Tools, digestsOf(s.Surface, s.StateDir))
		t.NoteRoles(lists.Where(file.Observed, func(seen events.ObservedRole) bool {
			return !changed.outdates(events.Call{Tool: seen.Tool})
		})...)
	}
	mayWrite := t.Sandbox && t.Calibration.Controls != target.CalibrationSkip
	if mayWrite && newModel(t.Target, s.Surface, s.StateDir).whyNotStart() == nil {
		t.NoteRoles(observe.Roles(ctx, s)...)
	}
	return t.ObservedRoles()
}

// onlySeemsHarmless reports whether the sandbox took an operation for a read or a store, and no proof rests on it.
// What serves as a certified store's write or read-back has been seen to do that job. Any other may be there for
// an effect that leaves no trace, such as to publish the record which it shows.
func (m *model) onlySeemsHarmless(op *surface.Op) bool {
	restsOnIt := func(p *producer) bool {
		isItsPart := p.op == op || p.readBack.Name() == op.Name()
		return p.certified && isItsPart
	}
	isPlain := op.Role == events.Reads || op.Role == events.Stores
	return op.Observed && isPlain && !slices.ContainsFunc(m.readable(), restsOnIt)
}

func unconfirmed(op *surface.Op) *events.Obstacle {
	why := events.ToolUnclassified.With("in the sandbox it seemed only to %s, but it may do more unseen", op.Role)
	if op.Role == events.Reads {
		return why.Adding("control_config: {read_tool_names: [%s]}", op.Name())
	}
	return why
}
