package orchestrator

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
)

func event(t *testing.T, source, key string, payload any) events.Event {
	t.Helper()
	e, err := events.New("run", source, key, payload)
	must(t, err)
	return e
}

func emptyRun(t *testing.T) *run {
	t.Helper()
	record, err := openRecord(t.Context(), t.TempDir(), "run", everything)
	must(t, err)
	t.Cleanup(record.close)
	return &run{record: record, stages: defaultPipeline(t).stagesAfter(record), progress: quietProgress{}}
}

func TestAStageMaySendOnlyWhatThePipelineSays(t *testing.T) {
	r := emptyRun(t)
	must(t, r.take(t.Context(), event(t, "scan", "", events.ScanPlanned{})))
	must(t, r.take(t.Context(), event(t, "scan", "", events.ItemFinished{})))
	err := r.take(t.Context(), event(t, "scan", "", events.RunScored{}))
	if !errors.Is(err, cli.BadUsage) || r.scored != nil || len(r.record.events) != 2 {
		t.Errorf("got %v, with %d events stored", err, len(r.record.events))
	}
}

func TestOnlyNewWorkShowsThatARestartHelped(t *testing.T) {
	r := emptyRun(t)
	scan, plan := r.stages[1], event(t, "scan", "", events.ScanPlanned{})
	for _, step := range []struct {
		name  string
		event events.Event
		want  int
	}{
		{"it still waits for its input", event(t, "calibrate", "", events.TargetCalibrated{}), 0},
		{"its input ends", event(t, "calibrate", "", events.StageFinished{}), 2},
		{"it gets further", plan, 0},
		{"it repeats itself", plan, 2},
		{"a later stage gets further", event(t, "generate", "", events.CaseGenerated{}), 2},
	} {
		scan.idleRestarts = 2
		must(t, r.take(t.Context(), step.event))
		if scan.idleRestarts != step.want {
			t.Errorf("%s: %d idle restarts count, want %d", step.name, scan.idleRestarts, step.want)
		}
	}
}

func TestALateStageStartsAtItsFirstInputOrOnceItsInputHasEnded(t *testing.T) {
	r := emptyRun(t)
	for _, step := range []struct {
		event events.Event
		want  string
	}{
		{event(t, "calibrate", "", events.StageFinished{}), ""},
		{event(t, "scan", "first", events.Exploit{}), "generate"},
		{event(t, "scan", "second", events.Exploit{}), ""},
		{event(t, "scan", "", events.StageFinished{}), ""},
		{event(t, "generate", "", events.StageFinished{}), "validate"},
		{event(t, "validate", "", events.StageFinished{}), "score"},
	} {
		must(t, r.take(t.Context(), step.event))
		var started []string
		for _, s := range r.neededAfter(step.event) {
			s.process, started = &process{}, append(started, s.Name)
		}
		if got := strings.Join(started, " "); got != step.want {
			t.Errorf("%s of %s started %q, want %q", step.event.Kind(), step.event.Source(), got, step.want)
		}
	}
}

func TestEveryStageOfAUsersPipelineStartsAtOnce(t *testing.T) {
	p, err := pipelineOf(t, calibrateStage, scoreStage)
	must(t, err)
	if p.last().late {
		t.Error("its last stage could refuse its options after the target was touched")
	}
}

func TestARunWithNoScoreIsNotTested(t *testing.T) {
	r := emptyRun(t)
	end := events.StageFinished{Obstacle: events.Defect.With("stage score crashed")}
	must(t, r.take(t.Context(), event(t, "score", "", end)))
	scored, err := r.record.unscored(events.Cell{})
	must(t, err)
	if !r.last().ended || scored.Report.Outcome != events.Inconclusive || defectIn(scored.Report) == nil {
		t.Errorf("got %+v", scored.Report)
	}
}

func TestARecordDropsALineThatAKillCutShort(t *testing.T) {
	dir, opening := t.TempDir(), event(t, events.Dispatcher, "", events.Cell{})
	line, err := opening.MarshalJSON()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, runfolder.Events), slices.Concat(line, []byte("\n"), line[:40]), 0o644))
	record, err := openRecord(t.Context(), dir, "run", everything)
	must(t, err)
	must(t, record.add(t.Context(), event(t, "scan", "", events.ScanPlanned{})))
	record.close()
	if stored, err := storedEvents(t.Context(), dir); err != nil || len(stored) != 2 {
		t.Errorf("got %d events, %v", len(stored), err)
	}
}

func TestAResumeDoesAgainOnlyWhatMetATransientObstacle(t *testing.T) {
	attempt := func(key string, side events.Side, reason events.Reason) events.Event {
		var a events.Attempt
		a.Side, a.Reason, a.Finding = side, reason, "f"
		return event(t, "scan", key, a)
	}
	settled := []events.Event{
		attempt("decided", events.Shipped, ""),
		attempt("refused", events.Shipped, events.NoEffect),
		event(t, "validate", "f", events.FindingValidated{Finding: "f"}),
		event(t, "scan", "", events.StageFinished{}),
		event(t, "score", "", events.RunScored{}),
	}
	const attempts = "attempt.finished attempt.finished"
	for want, last := range map[string][]events.Event{
		attempts + " finding.validated stage.finished run.scored": nil,
		attempts + " finding.validated":                           {attempt("died", events.Shipped, events.TargetDied)},
		attempts:                                                  {attempt("died", events.RawSide, events.TargetDied)},
	} {
		var kinds []string
		for _, e := range unsettled(slices.Concat(settled, last)) {
			kinds = append(kinds, string(e.Kind()))
		}
		if got := strings.Join(kinds, " "); got != want {
			t.Errorf("it kept %s, want %s", got, want)
		}
	}
}
