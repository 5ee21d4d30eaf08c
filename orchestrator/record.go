package orchestrator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
)

// A record is a run folder that this process holds, with the run's events so far. They are all that a resume needs.
type record struct {
	dir    string
	folder *runfolder.Folder
	file   *os.File
	events []events.Event
	ids    map[string]bool
	// revised means that some stored events were dropped, to have their work done again.
	revised bool
}

// storedEvents returns the events in a folder, if it has any.
func storedEvents(ctx context.Context, dir string) ([]events.Event, error) {
	path := filepath.Join(dir, runfolder.Events)
	if _, err := os.Stat(path); err != nil {
		return nil, nil
	}
	return bus.ReadFile(ctx, path)
}

// openRecord claims a folder for a run. Of the run's events that are there, it goes on from those that keep returns.
func openRecord(ctx context.Context, dir, run string, keep func([]events.Event) []events.Event) (_ *record, err error) {
	r := &record{dir: dir, ids: map[string]bool{}}
	if r.folder, err = runfolder.Claim(dir, run); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.folder.Release()
		}
	}()
	stored, err := storedEvents(ctx, dir)
	if err != nil {
		return nil, err
	}
	r.events = keep(stored)
	r.revised = len(r.events) < len(stored)
	if r.revised {
		_ = os.Remove(filepath.Join(dir, runfolder.Report)) // a folder that has one is taken to be finished
	}
	for _, e := range r.events {
		r.ids[e.ID()] = true
	}
	path := filepath.Join(dir, runfolder.Events)
	// They are written anew, since a kill may have cut the last one short.
	if err := bus.WriteFile(ctx, path, r.events...); err != nil {
		return nil, err
	}
	r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return r, err
}

func everything(stored []events.Event) []events.Event { return stored }

func (r *record) has(e events.Event) bool { return r.ids[e.ID()] }

func (r *record) add(ctx context.Context, e events.Event) error {
	r.ids[e.ID()], r.events = true, append(r.events, e)
	return bus.NewWriter(r.file).Send(ctx, e)
}

func (r *record) close() {
	_ = r.file.Close() // each write was checked
	r.folder.Release()
}

func (r *record) ended(stage string) bool {
	return slices.ContainsFunc(r.events, func(e events.Event) bool {
		return e.Source() == stage && e.Kind() == events.KindStageFinished
	})
}

// score returns the run's score, if it has one and its report is still there.
func (r *record) score() (events.RunScored, bool) {
	i := slices.IndexFunc(r.events, func(e events.Event) bool { return e.Kind() == events.KindRunScored })
	if _, err := os.Stat(filepath.Join(r.dir, runfolder.Report)); i < 0 || err != nil {
		return events.RunScored{}, false
	}
	scored, err := events.Data[events.RunScored](r.events[i])
	return scored, err == nil
}

// unscored writes the report of a run whose last stage gave none. It says only that, and why.
func (r *record) unscored(cell events.Cell) (scored events.RunScored, err error) {
	why := events.StageFailed.With("the last stage ended without a score")
	if end, err := events.Data[events.StageFinished](r.events[len(r.events)-1]); err == nil && end.Obstacle != nil {
		why = end.Obstacle
	}
	scored.Report = events.Report{
		Schema: events.ReportSchema, Run: cell.Run, Target: cell.Target.Name, Planner: cell.Planner,
		Outcome: events.Inconclusive, Calibration: events.NoCalibration,
		Findings: []events.Finding{}, NotTested: []events.Gap{{Obstacle: *why}},
		Coverage: events.Coverage{DoesNotApply: []events.Class{}, Excluded: []string{}, Tools: []events.ToolCoverage{}},
	}
	scored.Summary.Addf(events.Unsure, "%s: not tested (%v). `droptest report` may still render its events.",
		cell.Target.Name, why)
	return scored, schemas.WriteJSON(filepath.Join(r.dir, runfolder.Report), scored.Report)
}

// render writes the run folder from the events of a run that has ended, here or on a worker.
func render(ctx context.Context, dir string) (events.RunScored, error) {
	path, err := proc.Sibling("droptest-score")
	if err != nil {
		return events.RunScored{}, err
	}
	cmd := exec.CommandContext(ctx, path, "render", dir)
	proc.Isolate(cmd)
	output, err := cmd.Output()
	var scored events.RunScored
	if err == nil {
		err = schemas.Unmarshal(output, &scored)
	}
	if err != nil {
		return scored, fmt.Errorf("rendering %s: %w", dir, errors.Join(err, ctx.Err()))
	}
	return scored, nil
}
