package explore

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/explore/observe"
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
		t.NoteRoles(those(file.Observed, func(seen events.ObservedRole) bool {
			return !changed.outdates(events.Call{Tool: seen.Tool})
		})...)
	}
	mayWrite := t.Sandbox && t.Calibration.Controls != target.CalibrationSkip
	if mayWrite && newModel(t.Target, s.Surface, s.StateDir).whyNotStart() == nil {
		t.NoteRoles(observe.Roles(ctx, s)...)
	}
	return t.ObservedRoles()
}
