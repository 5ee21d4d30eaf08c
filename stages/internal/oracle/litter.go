package oracle

import (
	"context"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

const (
	// maxLitter is how many records that nothing can remove a whole run may make, on a target that is not disposable.
	maxLitter = 20
	// mostInOneTry is how many of them a try may need.
	mostInOneTry = 4
	// An index may lag behind its store by this long before it is taken for a bin.
	indexLagMS = 1500
)

var showsHidden = lexicon.Words("tool-arguments/shows-hidden")

// lasts reports whether nothing can remove a record with these steps. While calibration is learning that,
// any allowed remover may.
func (w *Workspace) lasts(steps []events.Step) bool {
	t := w.Target()
	if t.Isolated || len(steps) == 0 || steps[0].Undo != nil {
		return false
	}
	allowed := func(op *surface.Op) bool { return session.Permit(t.Target, op) == nil }
	return !t.Journal.Learning || !slices.ContainsFunc(w.Surface.WithRole(events.Destroys), allowed)
}

// roomFor returns an obstacle if the last of a record's own steps would make more litter than a run may.
func (w *Workspace) roomFor(ctx context.Context, steps []events.Step) *events.Obstacle {
	t := w.Target()
	if t.Disposable || t.Isolated {
		return nil
	}
	count, stuck := w.litter()
	// A step with an undo leaves nothing, unless that undo has been seen to fail.
	if slices.ContainsFunc(steps, hasUndo) || !w.lasts(steps) {
		if !slices.Contains(stuck, steps[0].Tool) {
			return nil
		}
	}
	isFirst := len(w.records) == 1 && len(steps) == 1
	if isFirst && count > maxLitter-mostInOneTry && !w.whole().Unread {
		w.recount(ctx)
		count, _ = w.litter()
	}
	if count < maxLitter {
		return nil
	}
	const full = "%s: the run has left %d records that no allowed tool removes, and makes no more; " +
		"allow a tool that removes them, or test a disposable copy"
	obstacle := events.CapReached.With(full, steps[len(steps)-1].Tool, count)
	obstacle.Lines = "disposable: true"
	return obstacle
}

// litter counts what the run's processes have made and cannot remove, and names the tools whose records are stuck.
func (w *Workspace) litter() (count int, stuck []string) {
	for _, e := range slices.Concat(w.Target().Journal.Standing()) {
		own := e.Steps[min(e.Inherited, len(e.Steps)):]
		if e.Stuck && len(own) > 0 {
			stuck = append(stuck, own[0].Tool)
		}
		stays := e.Stuck || w.lasts(own)
		if stays && !e.Binned {
			count += len(e.Left())
		}
	}
	return count, stuck
}

// recount closes this process's entries whose records have gone, as they do where state ends with a launch.
func (w *Workspace) recount(ctx context.Context) {
	own, _ := w.Target().Journal.Standing()
	for _, e := range own {
		if !w.uses(e) && !e.Binned {
			w.recordOf(e).account(ctx)
		}
	}
}

// Release ends the use of a record. One that nothing can remove may then serve again, and any other waits for clean-up.
// The record may be nil.
func (r *Record) Release(ctx context.Context) {
	if r == nil {
		return
	}
	r.second.Release(ctx)
	w := r.workspace
	if !r.spare && slices.Contains(w.records, r) && w.lasts(r.steps) && !slices.ContainsFunc(r.steps, hasUndo) {
		r.followMove(ctx)
		r.account(ctx)
		r.spare = true
		if len(r.steps) == r.inherited {
			w.Forget(r)
		}
	}
}

// underNewName returns the record as it is if a call has moved, renamed or copied it to {new}, or else nil.
func (r *Record) underNewName(ctx context.Context) *Record {
	name := r.values[placeholder.New.Name()]
	if r.child != nil || r.readBack == nil || name == "" {
		return nil
	}
	for _, key := range placeholder.Latest(r.steps) {
		isWitness := r.readBack.Witness == placeholder.Template(key)
		isRead := isWitness || r.askedFor(r.readBack.Call, key)
		if placeholder.Named(key).Kind != placeholder.Key || !isRead {
			continue
		}
		moved := *r
		moved.Vars, moved.gone, moved.second = Vars{r.session, maps.Clone(r.values)}, false, nil
		moved.values[key] = name
		delete(moved.values, placeholder.New.Name())
		in := r.workspace.readFresh(ctx, moved.Fill(r.readBack.Call))
		// Where the old name shows too, {new} is only the record's content.
		showsNewName := !isWitness || canary.In(in.Text, name)
		if showsNewName && moved.shownBy(r.readBack.Call, in) && !canary.In(in.Text, r.values[key]) {
			return &moved
		}
	}
	return nil
}

// followMove keeps track of a record that is now under the name {new}, and of a copy that was made there.
func (r *Record) followMove(ctx context.Context) {
	w := r.workspace
	if w.Broken() {
		return
	}
	moved := r.underNewName(ctx)
	if moved == nil {
		return
	}
	if !r.keyed() || !r.isShown(ctx, nil) {
		r.Vars, r.gone = moved.Vars, false
		return
	}
	moved.inherited = len(r.steps) - 1
	moved.label = events.Leftover{Tool: r.lastStep().Tool, Canary: moved.canaryOf(moved.inherited)}
	w.records = append(w.records, moved)
	_ = moved.note() // the journal took the original's entry
}

// lookInBins opens a removed record's entry again if a listing still shows it. The first record that a tool removes
// shows which listings do that. So it does if calibration saw that such a removal can be undone.
func (w *Workspace) lookInBins(ctx context.Context, e session.Entry, remover string) {
	journal, r, patience := w.Target().Journal, w.recordOf(e), 0
	way := e.Tool + " " + remover
	bins, known := journal.Bins.Load(way)
	if !known {
		bins, patience = w.listings(), indexLagMS
	}
	showing := slices.DeleteFunc(slices.Clone(bins.([]events.Call)), func(listing events.Call) bool {
		return Settle(ctx, patience, func() bool {
			return w.Broken() || !r.holdsLatest(w.visible(w.ReadAll(ctx, listing)).Text)
		})
	})
	journal.Bins.LoadOrStore(way, showing)
	switch {
	case len(showing) > 0:
		r.readBack = &events.ReadBack{Call: showing[0]}
	case slices.Contains(w.Target().Bins(), remover):
		r.readBack = nil
	default:
		return
	}
	r.binned, r.inherited = true, len(r.steps)-1
	_ = r.note() // the journal took its first entry
}

// listings returns the reads that need no argument, each so that it hides least.
func (w *Workspace) listings() (calls []events.Call) {
	for _, op := range w.usable(events.Reads) {
		if op.Roams() || slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool { return slot.Required }) {
			continue
		}
		values := make([]any, len(op.Slots))
		for i, slot := range op.Slots {
			if slot.Type == "boolean" && slot.Named(showsHidden) {
				values[i] = true
			}
		}
		calls = append(calls, op.Call(values))
	}
	return calls[:min(len(calls), 2*maxGuesses)]
}
