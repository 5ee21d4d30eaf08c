// Package explore is calibration: it finds out what a target's tools do, and proves read-backs with canaries.
//
// Names and schemas only nominate a role. A record that is written, seen, removed and missed decides it. The search
// calls no tool that sends, fetches, runs code or is unclassified, and attacking is left to the scan.
//
// The steps run in this order. Each makes its calls over the [link], and adds what it learns to the [model]:
//
//	roles.go in the sandbox, what the tools without a role do; package observe tries them
//	reads.go      which reads work, and which values they list
//	saved.go      the stores of a learned file, whose other calls each later step tries first
//	stores.go     for each store, a write that makes a record: a [producer]; graph.go finds its parents
//	readbacks.go  for each producer, a read that shows its records
//	harms.go      for each tool that may destroy, a call that does; trial.go reads what it did from the state
//	ways.go       the other ways of each tool: ways_search.go tries them, bins.go undoes them, dials.go adds settings
//	isolation.go  whether launches share state
//	summary.go    what the scan is told; dispatch.go writes the calls that calibration may not try
//
// Some removers need more first: stamps.go, preconditions.go, single.go and existing.go supply it.
// Where nothing works, advice.go says what to add to the target file.
//
// The steps do not make up calls. A [composer] proposes them, likeliest first, and calls nothing: keyed.go by a
// search over arguments, with values from values.go, and scripted.go from a dialect's statements.
// A call that comes to nothing is tried again by retry.go, with what repair.go makes of its refusal.
package explore

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// Calibrate finds out what the target's tools do, and removes the records that it made on the way.
func Calibrate(ctx context.Context, t *session.Target, cell events.Cell) events.TargetCalibrated {
	result, _ := Recalibrate(ctx, t, cell, nil) // only a file can be wrong
	return result
}

// Recalibrate is [Calibrate], but it tries the calls of a learned file first, if there is one.
// An error is a mistake in that file, and comes before any call.
func Recalibrate(
	ctx context.Context, t *session.Target, cell events.Cell, file *LearnedFile,
) (_ events.TargetCalibrated, err error) {
	if t.IsSet() {
		return calibrateEach(ctx, t, cell), nil
	}
	cell.Language, cell.Source, cell.Scratch = languageOf(t.Target), sourceOf(t.Target), t.LosesData()
	cell.Sandbox, cell.Replaced = t.Sandbox, t.ReplacedSettings()
	steady := session.Steady(ctx, func(ctx context.Context) events.TargetCalibrated {
		result := events.TargetCalibrated{
			Cell: cell, Status: events.NoCalibration, Actions: []events.Action{}, Stores: []events.Store{},
		}
		if t.BlackBox() {
			greet(ctx, t, &result)
		} else {
			result.Cell.Observed = settleRoles(ctx, t, file)
			err = searchEras(ctx, t, file, &result)
			result.Cell.Census = t.Census()
		}
		return result
	})
	t.MakeRoom() // for the next stage
	return steady, err
}

// search calibrates in one protocol era. When it ends, it also removes the records that an earlier search has left.
func search(
	ctx context.Context, t *session.Target, file *LearnedFile, left []session.Entry, result *events.TargetCalibrated,
) error {
	workspace, err := oracle.Open(ctx, t, session.Options{})
	if err != nil {
		result.Obstacle = events.ObstacleOf(err, events.TargetUnreachable)
		return nil
	}
	m := newModel(t.Target, workspace.Surface, workspace.StateDir)
	l := &link{target: t, model: m, workspace: workspace}
	workspace.Learning(true)
	defer l.finish(ctx)
	defer l.takeOver(left)

	result.Surface, result.Cell.Protocol = m.surface.Raw, t.Negotiated()
	noteSDK(&result.Cell, t.Target, result.Surface)
	result.Obstacle = m.whyNotStart()
	if result.Obstacle != nil {
		return nil
	}
	if err := m.adopt(file, workspace.StateDir); err != nil {
		return err
	}
	surveyReads(ctx, l, m)
	if !catalog.WatchesListing(result.Cell) {
		result.Actions = append(result.Actions, appeared(ctx, l, m)...)
	}
	if t.Calibration.Controls != target.CalibrationSkip {
		surveySettings(ctx, l, m)
		checkSavedStores(ctx, l, m)
		storeSearch{l, m}.run(ctx)
		m.addSavedStamps()
		harmSearch{l, m}.run(ctx)
		result.Cell.Isolated = t.Sandbox || proveIsolation(ctx, l, m)
	}
	result.Obstacle = l.fatal
	result.Cell.Bins = t.Bins()
	summary{m}.fill(result)
	m.addLearned(result)
	return nil
}
