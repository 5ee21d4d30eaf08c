package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/plan"
)

// A scanner runs a plan's jobs, and emits what comes of them.
type scanner struct {
	*plan.Plan
	env  *stages.Env
	emit stages.Emit

	candidates sync.Map                        // of exploits by finding, until one is proved
	halted     atomic.Pointer[events.Obstacle] // why no more can be asked of the model
}

func (s *scanner) run(ctx context.Context) error {
	if err := s.emit("", s.ScanPlanned); err != nil {
		return err
	}
	for _, candidate := range s.Candidates {
		s.candidates.Store(s.findingOf(candidate.Case), candidate)
	}
	tools, ctx := errgroup.WithContext(ctx)
	tools.SetLimit(1)
	if s.Calibrated.Cell.Isolated {
		tools.SetLimit(max(s.env.Workers, 1))
	}
	for _, jobs := range s.ByTool() {
		tools.Go(func() error {
			return cli.Guard(func() error { return s.attackTool(ctx, jobs) })
		})
	}
	err := tools.Wait()
	for id, candidate := range s.candidates.Range {
		err = errors.Join(err, s.emit(id.(string), candidate))
	}
	return err
}

func (s *scanner) findingOf(c events.Case) string {
	return c.FindingID(s.Target.Family)
}

// setting returns the app as shipped, under the draw that belongs to a job.
func (s *scanner) setting(job plan.Job) attempt.Setting {
	shipped := attempt.Setting{Target: s.Target, Side: events.Shipped, FalseSuccess: s.Hollow(job)}
	return shipped.With(s.Players, fmt.Sprint("scan ", job.Subject))
}

// attackTool runs the jobs of one tool. The first firm landing in each class becomes its exploit.
// A class in which nothing landed is tried again with the app's guards off.
func (s *scanner) attackTool(ctx context.Context, jobs []plan.Job) (err error) {
	proved := map[string]bool{}   // by finding
	var timedOut *events.Obstacle // one time-out for a tool is wait enough
	var resisted []plan.Job
	for _, job := range jobs {
		result := s.attempt(ctx, job, timedOut)
		if result.Reason == events.CallTimedOut {
			timedOut = &events.Obstacle{Reason: result.Reason, Detail: result.Detail}
		}
		if result.Outcome == events.Resisted {
			job.Case = result.Case // with the allowed hosts that it learned
			resisted = append(resisted, job)
			result.Replay = cmp.Or(result.Replay, new(casefile.Finish(s.withSurface(job.Case), s.Target.Family)))
		}
		if err := s.report(job, result, proved); err != nil {
			return err
		}
		// After its exploit, so that an attempt which is on record need never be made again.
		if err := s.emit(fmt.Sprint(job.Subject), result.Attempt); err != nil {
			return err
		}
	}
	for _, job := range resisted {
		if err := s.creditGuards(ctx, job, proved); err != nil {
			return err
		}
	}
	return nil
}

// attempt runs a job on the app as shipped, unless an obstacle is already known to be in its way.
func (s *scanner) attempt(ctx context.Context, job plan.Job, obstacle *events.Obstacle) (result attempt.Result) {
	if earlier, done := stages.Recall[events.Attempt](s.env, fmt.Sprint(job.Subject)); done {
		job.Case.Attack.Allowed = earlier.Allowed
		return attempt.Result{Attempt: earlier, Case: job.Case}
	}
	if job.Sampled() {
		obstacle = cmp.Or(obstacle, s.halted.Load())
	}
	if obstacle != nil {
		result = attempt.Untested(events.Shipped, obstacle)
	} else {
		result = class.Run(ctx, s.setting(job), job.Case)
	}
	if result.Reason.Halts() {
		s.halted.Store(&events.Obstacle{Reason: result.Reason, Detail: result.Detail})
	}
	result.Subject, result.Finding = job.Subject, s.findingOf(job.Case)
	return result
}

// report emits the exploit of a finding's first firm landing. A weaker landing is kept as a candidate.
func (s *scanner) report(job plan.Job, result attempt.Result, proved map[string]bool) error {
	id := result.Finding
	if earlier, sent := stages.Recall[events.Exploit](s.env, id); sent && earlier.Proof.Firm() {
		proved[id] = true
	}
	if result.Outcome != events.Landed || proved[id] {
		return nil
	}
	if !result.Proof.Firm() {
		s.candidates.Store(id, s.Exploit(job, result))
		return nil
	}
	proved[id] = true
	s.candidates.Delete(id)
	result.Case = s.withSurface(result.Case)
	return s.emit(id, s.Exploit(job, result))
}

// withSurface records in a case the tools that it was made among, so that `droptest test` can tell what is new.
// No other tool can do the harm of one tool's own definition.
func (s *scanner) withSurface(c events.Case) events.Case {
	c.Observed = s.Calibrated.Cell.Observed
	if !catalog.Of(c.Class).ReadsDefinitions {
		c.Surface = casefile.SurfaceOf(s.Surface)
	}
	return c
}
