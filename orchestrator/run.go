// Package orchestrator is the droptest command. It reads the pipeline, embeds NATS, starts and watches the stages,
// dispatches cells, and holds campaigns to their bars.
//
// It knows the stages only as executables and events. It imports none of their code, and never calls a target.
package orchestrator

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
)

// A run is one cell going through the pipeline on this machine.
type run struct {
	pipeline  pipeline
	cell      events.Cell
	dir       string
	authorize []string
	campaign  *events.Budget // if it is part of one
	// account answers the stages' requests about spending.
	account  func(ctx context.Context, name string, request []byte) []byte
	mirror   bus.Sink // if set, it gets each new event too
	progress progress

	address bus.Address
	stream  *bus.Stream
	record  *record
	stages  []*stage
	scored  *events.RunScored
}

// execute takes the run from the events in its record, which may be none, to its score.
func (r *run) execute(ctx context.Context, record *record) (events.RunScored, error) {
	r.record, r.stages = record, r.pipeline.stagesAfter(record)
	waiting, cancel := context.WithTimeout(ctx, stopGrace)
	defer cancel()
	_ = runfolder.AwaitStages(waiting, r.dir) // those that outstay it are swept
	proc.Sweep(r.mark(""))
	if r.last().ended {
		if scored, done := record.score(); done {
			return scored, nil
		}
		return render(ctx, r.dir)
	}
	defer proc.Sweep(r.mark(""))

	if err := checkRoom(r.dir); err != nil {
		return events.RunScored{}, err
	}
	broker, err := embed(filepath.Join(r.dir, runfolder.Store))
	if err != nil {
		return events.RunScored{}, err
	}
	defer broker.stop()
	r.address = broker.address(r.cell.Run)
	if r.stream, err = bus.JoinInProcess(ctx, r.address, broker.server); err != nil {
		return events.RunScored{}, err
	}
	defer r.stream.Close()
	defer r.stopStages()
	if err = r.start(ctx); err == nil {
		err = r.watch(ctx)
	}
	if err != nil {
		return events.RunScored{}, cmp.Or(checkRoom(r.dir), err)
	}
	if r.scored == nil {
		return record.unscored(r.cell)
	}
	return *r.scored, nil
}

// stagesAfter returns the pipeline's stages, as they stand after the events in a record.
func (p pipeline) stagesAfter(record *record) (stages []*stage) {
	for i, spec := range p.Stages {
		stages = append(stages, &stage{stageSpec: spec, upstream: p.upstream(i), ended: record.ended(spec.Name)})
	}
	return stages
}

func (r *run) last() *stage { return r.stages[len(r.stages)-1] }

// mark tells the processes of one stage, or with no name those of the whole run, from all others on the machine.
func (r *run) mark(stage string) string {
	dir, _ := filepath.Abs(r.dir) // it has been written to
	mark := schemas.Digest([]string{dir, r.cell.Run})[:16] + "/"
	if stage != "" {
		mark += stage + "/"
	}
	return mark
}

func (r *run) start(ctx context.Context) error {
	account := func(name string, request []byte) []byte { return r.account(ctx, name, request) }
	if err := r.stream.Answer(account); err != nil {
		return err
	}
	for _, e := range r.record.events {
		if err := r.stream.Send(ctx, e); err != nil {
			return err
		}
	}
	first := slices.DeleteFunc(slices.Clone(r.stages), func(s *stage) bool { return s.ended || s.late })
	if err := r.launchAll(first); err != nil {
		return err
	}
	if err := r.awaitReady(ctx); err != nil {
		return err
	}
	opening, err := r.pipeline.opening(r.cell)
	if err != nil {
		return err
	}
	return r.stream.Send(ctx, opening) // a resumed run's stream has it, and drops this one
}

// opening returns the first event of a cell's run through the pipeline.
func (p pipeline) opening(cell events.Cell) (events.Event, error) {
	cell.Stages = p.upstream(len(p.Stages) - 1)
	return events.Dispatch(cell)
}

func (r *run) launchAll(stages []*stage) error {
	for _, s := range stages {
		if err := r.launch(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) launch(s *stage) error {
	hello, err := r.handshake(s)
	if err != nil {
		return err
	}
	s.process, err = startStage(s.stageSpec, hello, r.mark(s.Name), r.progress.note)
	s.lastActive = time.Now()
	return err
}

// handshake returns all that a stage is told.
func (r *run) handshake(s *stage) (hello bus.Handshake, err error) {
	hello = bus.Handshake{
		Version: events.Version, Bus: r.address,
		Stage: s.Name, Consumes: s.Consumes, Emits: s.Emits, Upstream: s.upstream,
		Workers: s.Workers, TimeoutS: s.TimeoutS + s.graceS,
		Authorize: r.authorize, Target: r.cell.Target, Live: cmp.Or(s.live, r.cell.Live), Campaign: r.campaign,
	}
	if s.ours {
		hello.Keys = provider.Held()
	}
	hello.Out, err = filepath.Abs(r.dir)
	if err == nil && s.Options != nil {
		hello.Options, err = json.Marshal(s.Options)
	}
	return hello, err
}

// awaitReady holds the cell back until droptest's own stages have accepted their settings,
// so that a mistake in the pipeline stops the run before the target is touched.
func (r *run) awaitReady(ctx context.Context) error {
	for _, s := range r.stages {
		if s.process == nil || !s.ours {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.process.ready:
		case <-s.process.exited:
			if s.process.misused() {
				return cli.BadUsage
			}
		}
	}
	return nil
}

func (r *run) stopStages() {
	var running []*process
	for _, s := range r.stages {
		if s.process != nil {
			running = append(running, s.process)
		}
	}
	stopAll(running)
}
