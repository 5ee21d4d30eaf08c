package loop

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
)

// A loop runs one stage over one run's stream.
type loop struct {
	handler Handler
	env     *Env
	source  bus.Source
	sink    bus.Sink
	passOn  bool          // copy the input to the sink, as a pipe needs
	timeout time.Duration // for one item; zero for none

	mu   sync.Mutex
	sent map[string]events.Kind // by id, with those from before a restart
}

func newLoop(stage Stage, env *Env) (*loop, error) {
	env.Access = noAccess{}
	handler, err := stage.New(env)
	return &loop{handler: handler, env: env, sent: map[string]events.Kind{}}, err
}

// serve handles the whole input, and ends with stage.finished unless the stage fails.
func (l *loop) serve(ctx context.Context) error {
	err := l.consume(ctx)
	if err == nil && l.env.run == "" {
		err = schemas.Usage(l.env.Name+" was given no events",
			"pipe the stage before it into this one, or a run's events.jsonl; if one is there, read its error")
	}
	var end ending
	if collector, ok := l.handler.(Collector); ok && err == nil {
		end, err = endingOf(collector.Finish(ctx, l.emitter(ctx)))
	}
	left := l.env.Access.Release()
	reported := err == nil && l.env.Bus // the run's summary will list what is left
	if len(left) > 0 && !reported {
		cli.Notef("%s left %s on the target; `droptest cleanup %s` removes what can be removed",
			l.env.Name, cli.Count(len(left), "record"), cli.Quote(l.env.Journal))
	}
	if err == nil {
		err = l.finish(ctx, events.StageFinished{
			Left: left, Damage: l.env.Access.Damage(), Contacts: l.env.Access.Contacts(), Obstacle: end.obstacle,
		})
	}
	if err != nil || l.env.Bus {
		return err
	}
	return end.status
}

// An ending is what a collector may return without failing the stage.
type ending struct {
	status   error // the exit status of a pipe
	obstacle *events.Obstacle
}

func endingOf(err error) (ending, error) {
	if _, ok := errors.AsType[cli.Exit](err); ok {
		return ending{status: err}, nil
	}
	if obstacle, ok := errors.AsType[*events.Obstacle](err); ok {
		return ending{obstacle: obstacle}, nil
	}
	return ending{}, err
}

// finish sends stage.finished, with the counts by which a reader knows that it has missed nothing.
func (l *loop) finish(ctx context.Context, done events.StageFinished) (err error) {
	done.Emitted = len(l.sent)
	for _, kind := range l.sent {
		if kind == events.KindItemFinished {
			done.Items++
		}
	}
	if l.env.Ledger != nil {
		if done.Spend, err = l.env.Ledger.Spend(ctx); err != nil {
			return err
		}
	}
	return l.emitter(ctx)("", done)
}

// consume reads to the end of the input while workers handle the items.
func (l *loop) consume(ctx context.Context) error {
	if _, collects := l.handler.(Collector); collects {
		return l.read(ctx, func(in events.Event) error { return l.handler.Handle(ctx, in, nil) })
	}
	workers, ctx := errgroup.WithContext(ctx)
	slots := make(chan struct{}, max(l.env.Workers, 1)) // not SetLimit, which would stop the reading too
	var held []events.Event
	readErr := l.read(ctx, func(in events.Event) error {
		if _, done := Recall[events.ItemFinished](l.env, in.ID()); done {
			return nil
		}
		if wait, err := l.mustWait(in); wait || err != nil {
			held = append(held, in)
			return err
		}
		workers.Go(func() error {
			slots <- struct{}{}
			defer func() { <-slots }()
			return l.handle(ctx, in)
		})
		return nil
	})
	workers.Go(func() error {
		err := readErr
		for i := 0; err == nil && i < len(held); i++ {
			err = l.handle(ctx, held[i])
		}
		return err
	})
	return workers.Wait()
}

// mustWait reports whether an item needs the target to itself. It checks authorisation now, so as to fail early.
func (l *loop) mustWait(in events.Event) (bool, error) {
	caller, ok := l.handler.(Caller)
	if !ok {
		return false, nil
	}
	cell, err := caller.Cell(in)
	if err != nil {
		return false, err
	}
	return !cell.Isolated, l.env.Access.Check(cell)
}

// read gives take each event that the stage consumes, once.
func (l *loop) read(ctx context.Context, take func(events.Event) error) error {
	seen := map[string]bool{}
	takesAll := slices.Contains(l.env.Consumes, events.Everything)
	for {
		in, err := l.source.Next(ctx)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, bus.ErrCut): // score sees what a cut pipe lacks
			return nil
		case err != nil:
			return err
		case seen[in.ID()], in.Source() == l.env.Name: // a saved stream holds old results, which the stage replaces
			continue
		case l.env.run == "":
			l.env.run = in.Run()
		case in.Run() != l.env.run && in.Kind() != "":
			return schemas.Usage("the input mixes two runs, "+l.env.run+" and "+in.Run(),
				"give a stage one run's events at a time")
		}
		seen[in.ID()] = true
		if l.passOn {
			err = l.sink.Send(ctx, in)
		}
		consumed := takesAll || slices.Contains(l.env.Consumes, in.Kind())
		if err == nil && consumed {
			err = take(in)
		}
		if err != nil {
			return err
		}
	}
}

// handle works on one item, within the time limit, and closes it with item.finished.
func (l *loop) handle(ctx context.Context, in events.Event) error {
	limited := ctx
	if l.timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, l.timeout)
		defer cancel()
	}
	emit := l.emitter(ctx)
	err := limited.Err()
	if err == nil {
		err = cli.Guard(func() error { return l.handler.Handle(limited, in, emit) })
	}
	obstacle, isObstacle := errors.AsType[*events.Obstacle](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		obstacle = events.StageFailed.With("%s ran out of its %v", l.env.Name, l.timeout)
	case err != nil && !isObstacle:
		return err
	}
	return emit(in.ID(), events.ItemFinished{Item: in.ID(), Obstacle: obstacle})
}

func (l *loop) emitter(ctx context.Context) Emit {
	return func(key string, payload any) error {
		out, err := events.New(l.env.run, l.env.Name, key, payload)
		if err == nil {
			err = ctx.Err() // what was cut short by an interrupt is not a result
		}
		if err != nil {
			return err
		}
		l.mu.Lock()
		l.sent[out.ID()] = out.Kind()
		l.mu.Unlock()
		return l.sink.Send(ctx, out)
	}
}
