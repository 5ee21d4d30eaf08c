package orchestrator

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/proc"
)

// How often a stage that dies is started again: in all, and without its having got any further.
const (
	maxRestarts     = 30
	maxIdleRestarts = 3
)

// A stage is what the orchestrator knows of one in this run.
type stage struct {
	stageSpec
	upstream   []string
	process    *process  // nil until it is started, which it is not if it had finished before the run was resumed
	lastActive time.Time // its last event, or the end of a stage before it
	ended      bool      // its stage.finished has come
	givenUp    bool      // one has been sent for it

	restarts, idleRestarts int
}

// watch stores and shows each event until the last stage has finished.
func (r *run) watch(ctx context.Context) error {
	for !r.last().ended {
		waiting, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		e, err := r.stream.Next(waiting)
		quiet := waiting.Err() != nil
		cancel()
		switch full := checkRoom(r.dir); {
		case ctx.Err() != nil:
			return ctx.Err()
		case full != nil:
			return full
		case err == nil:
			if err = r.take(ctx, e); err == nil {
				err = r.launchAll(r.neededAfter(e))
			}
		case quiet:
			err = r.inspect(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take stores and shows an event. After a resume, the record has some of them already.
func (r *run) take(ctx context.Context, e events.Event) error {
	fresh := !r.record.has(e)
	for _, s := range r.stages {
		if err := r.track(s, e, fresh); err != nil {
			return err
		}
	}
	if e.Kind() == events.KindRunScored {
		scored, err := events.Data[events.RunScored](e)
		if err != nil {
			return err
		}
		r.scored = &scored
	}
	r.progress.event(e, fresh)
	if !fresh {
		return nil
	}
	if err := r.record.add(ctx, e); err != nil || r.mirror == nil {
		return err
	}
	return r.mirror.Send(ctx, e)
}

// neededAfter returns the late stages that are now to start: those that name this kind of event, and those
// whose input has ended.
func (r *run) neededAfter(e events.Event) (needed []*stage) {
	for _, s := range r.stages {
		waits := s.late && s.process == nil && !s.ended
		hasWork := r.inputEnded(s) || slices.Contains(s.Consumes, e.Kind())
		if waits && hasWork {
			needed = append(needed, s)
		}
	}
	return needed
}

// track notes what an event shows of a stage: that it has ended, or has got further, or was only waiting.
func (r *run) track(s *stage, e events.Event, fresh bool) error {
	kind, own := e.Kind(), s.Name == e.Source()
	if !own && !slices.Contains(s.upstream, e.Source()) {
		return nil
	}
	if own && !s.mayEmit(kind) {
		r.progress.note(fmt.Sprintf("droptest: stage %s sent %s, which is not in its `emits`; correct the pipeline",
			s.Name, kind))
		return cli.BadUsage
	}
	if own && kind == events.KindStageFinished {
		s.ended = true
	}
	s.lastActive = time.Now()
	notStuck := own || !r.inputEnded(s)
	if fresh && notStuck {
		s.idleRestarts = 0
	}
	return nil
}

func (s *stage) mayEmit(kind events.Kind) bool {
	return kind == events.KindItemFinished || kind == events.KindStageFinished || slices.Contains(s.Emits, kind)
}

func (r *run) inputEnded(s *stage) bool {
	awaited := func(other *stage) bool { return !other.ended && slices.Contains(s.upstream, other.Name) }
	return !slices.ContainsFunc(r.stages, awaited)
}

// inspect restarts the stages that died. It ends, on their behalf, those that crashed, keep dying or have gone
// silent, so that the rest can finish and say so.
func (r *run) inspect(ctx context.Context) error {
	for _, s := range r.stages {
		if s.ended || s.givenUp || s.process == nil {
			continue
		}
		obstacle, err := r.tend(s)
		if err != nil {
			return err
		}
		if obstacle == nil {
			continue
		}
		s.givenUp = true
		end, err := events.New(r.cell.Run, s.Name, "", events.StageFinished{Obstacle: obstacle})
		if err == nil {
			err = r.stream.Send(ctx, end) // dropped, if the stage's own is on its way
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// tend returns why a stage is to be given up, or nil.
func (r *run) tend(s *stage) (*events.Obstacle, error) {
	p, limit := s.process, time.Duration((s.TimeoutS+s.graceS)*float64(time.Second))
	if s.ours {
		limit += stopGrace // it keeps to its own limit, and then cleans up
	}
	if !p.hasExited() {
		if s.TimeoutS == 0 || !r.inputEnded(s) || time.Since(s.lastActive) <= limit {
			return nil, nil
		}
		proc.Kill(p.cmd.Process)
		return events.StageFailed.With("stage %s was silent for over %v", s.Name, limit), nil
	}
	proc.Sweep(r.mark(s.Name))
	switch state := p.cmd.ProcessState; {
	case p.misused():
		return nil, cli.BadUsage
	case p.crashed():
		return events.Defect.With("stage %s crashed", s.Name), nil
	case state.Success() && s.ours: // its last event is on its way
		return events.StageFailed.With("stage %s ended before its work did", s.Name), nil
	case s.restarts == maxRestarts || s.idleRestarts == maxIdleRestarts:
		return events.StageFailed.With("stage %s ended before its work did (%v), and %s did not help",
			s.Name, state, cli.Count(s.restarts, "restart")), nil
	default:
		s.restarts, s.idleRestarts = s.restarts+1, s.idleRestarts+1
		_ = p.lifeline.Close()
		r.progress.note(fmt.Sprintf("droptest: stage %s ended early (%v); starting it again", s.Name, state))
		return nil, r.launch(s)
	}
}
