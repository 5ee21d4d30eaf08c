// Package loop runs one stage over one run's events, on the bus or in a pipe. It knows no target.
//
// A stage reads its run's events in order, handles those of the kinds that it consumes, and closes each with
// item.finished. When its input ends, it sends stage.finished. Only the source and the sink differ between modes.
package loop

import (
	"context"

	"github.com/droptest/droptest/events"
)

// A Stage is one step of the pipeline.
type Stage struct {
	Name     string
	Consumes events.Kind // empty for a stage that takes whatever the pipeline names
	// New returns the stage's handler. An error in its options stops the run before any work.
	New func(env *Env) (Handler, error)
}

// A Handler turns one event into zero or more. Delivery is at least once, so Handle may see an event again.
// It should give its outputs the same keys, and [Recall] them before it works.
// If it returns an obstacle, the item ends as not tested; any other error ends the stage.
type Handler interface {
	Handle(ctx context.Context, in events.Event, emit Emit) error
}

// Emit sends one payload. The key names the piece of work, among all that the stage does in a run.
type Emit func(key string, payload any) error

// A Caller is a handler that calls the target. Unless launches were shown to share no state, its items run
// one at a time, once the stages before it have finished.
type Caller interface {
	Handler
	Cell(in events.Event) (events.Cell, error)
}

// A Collector is a handler that consumes every event, and does its work when the stream ends.
// If Finish returns an obstacle, stage.finished carries it.
type Collector interface {
	Handler
	Finish(ctx context.Context, emit Emit) error
}

// Access is a stage's hold on its target, as far as the loop has to manage it.
type Access interface {
	// Check returns an error unless this process may call the cell's target.
	Check(cell events.Cell) error
	// Recover removes what the stage left on the target when it was killed.
	Recover(ctx context.Context) error
	// Release lets go of the target, and returns what is left on it.
	Release() []events.Leftover
	// Damage returns what the run has changed on the target that was not its own.
	Damage() []events.Damage
	// Contacts returns the hosts that the target has tried to reach from the sandbox.
	Contacts() []events.Contact
}

// noAccess is the Access of a stage that calls no target.
type noAccess struct{}

func (noAccess) Check(events.Cell) error       { return nil }
func (noAccess) Recover(context.Context) error { return nil }
func (noAccess) Release() []events.Leftover    { return nil }
func (noAccess) Damage() []events.Damage       { return nil }
func (noAccess) Contacts() []events.Contact    { return nil }
