package oracle

import (
	"context"

	"github.com/droptest/droptest/stages/internal/session"
)

// ProveIsolation finds out whether launches share no state: the markers, which are records of this workspace, are
// missing from a launch that runs beside it, and from one started after it has ended. If so, the target is Isolated.
//
// It returns the workspace that has the records now. The error says that the target could not be started again.
func (w *Workspace) ProveIsolation(ctx context.Context, markers []*Record) (*Workspace, error) {
	t := w.Target()
	var entries []session.Entry
	for _, marker := range markers {
		entries = append(entries, marker.Entry())
	}
	if !w.isMissingBeside(ctx, entries) {
		return w, nil
	}
	for _, marker := range markers { // a start that resets a shared store takes them from this launch too
		if marker.Await(ctx, *marker.readBack).Presence != Present {
			return w, nil
		}
	}
	w.Close()
	t.Offer(ctx) // the launch that learns the eras may serve as the next one
	s, err := t.OpenBeside(ctx, session.Options{})
	if err != nil {
		return nil, err
	}
	after := &Workspace{Session: s}
	after.TakeOver(w)
	if after.lacksAll(ctx, entries) {
		t.Isolated = true
		t.Journal.Forget()
	}
	return after, nil
}

// TakeOver resumes the records of a workspace that has been closed.
func (w *Workspace) TakeOver(old *Workspace) {
	for _, record := range old.Records() {
		w.Resume(record.Entry())
	}
}

func (w *Workspace) isMissingBeside(ctx context.Context, markers []session.Entry) bool {
	// A server that locks its store may wait for this launch to end.
	starting, cancel := context.WithTimeout(ctx, w.Target().Patience())
	defer cancel()
	beside, err := Open(starting, w.Target(), session.Options{})
	if err != nil {
		return false
	}
	defer beside.Close()
	return beside.lacksAll(ctx, markers)
}

func (w *Workspace) lacksAll(ctx context.Context, markers []session.Entry) bool {
	for _, marker := range markers {
		vars := w.Vars()
		for name, value := range marker.Vars {
			vars.Set(name, value)
		}
		reading := w.Look(ctx, vars, *marker.ReadBack)
		if reading.Presence == Present || reading.Obstacle != nil {
			return false
		}
	}
	return true
}
