package stages

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/droptest/droptest/events"
	_ "github.com/droptest/droptest/internal/clientconfig" // lets a target take its servers from a client's config
	"github.com/droptest/droptest/internal/spend"
	"github.com/droptest/droptest/stages/internal/loop"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// An Env is what a stage process was told when it started. A process serves one run.
type Env struct {
	Name      string // the stage's, in the pipeline
	Authorize []string
	Workers   int
	Out       string // the run folder, if the stage knows one
	Journal   string // the folder in which creates are journalled
	Bus       bool
	// What the pipeline says that the stage takes and sends. Emits is known only on the bus.
	Consumes, Emits []events.Kind

	inner *loop.Env

	mu       sync.Mutex
	target   *session.Target
	journals map[string]*session.Journal // taken over from before a restart, by server
	players  *live.Players
	left     []events.Leftover
}

func envOver(inner *loop.Env) *Env {
	e := &Env{
		Name: inner.Name, Authorize: inner.Authorize, Workers: inner.Workers, Out: inner.Out, Journal: inner.Journal,
		Bus: inner.Bus, Consumes: inner.Consumes, Emits: inner.Emits, inner: inner,
	}
	inner.Access = access{e}
	return e
}

// base returns the loop's Env, or an empty one for an Env that was made by hand, as in a handler's test.
func (e *Env) base() *loop.Env { return cmp.Or(e.inner, &loop.Env{}) }

// Options decodes the stage's options from pipeline.yaml.
func (e *Env) Options(into any) error { return e.base().Options(into) }

// Target checks that this process is authorised for the cell's target, and returns its handle.
func (e *Env) Target(cell events.Cell) (*session.Target, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.target != nil {
		return e.target, nil
	}
	t, err := e.open(cell)
	if err != nil {
		return nil, err
	}
	for _, server := range t.Servers() {
		server.Journal = cmp.Or(e.journals[server.Family], server.Journal)
	}
	e.target = t
	return t, nil
}

func (e *Env) open(cell events.Cell) (*session.Target, error) {
	opened, err := cmp.Or(e.base().Given, &cell.Target).Open(e.Authorize)
	if err != nil {
		return nil, err
	}
	t := session.New(opened, cell, e.Journal)
	for _, server := range t.Servers() {
		server.Journal.Owner = e.Name
	}
	if !e.Bus && cell.Run != "" {
		t.KeepDamageIn(loop.PipeDamage(cell.Run))
	}
	return t, nil
}

// Players returns those who play in the cell, all on the run's one budget.
func (e *Env) Players(cell events.Cell) (*live.Players, error) {
	t, err := e.Target(cell)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.players != nil {
		return e.players, nil
	}
	base := e.base()
	if e.Bus { // an event may have come from anywhere, and must not choose where a key goes
		cell.Live = base.Live
	} else if cell.Live != nil {
		base.Ledger = &spend.Ledger{Store: spend.File(PipeLedger(cell.Run)), Budget: cell.Live.Budget}
	}
	players, err := live.Open(cell, t.Target, base.Ledger)
	if err == nil {
		e.players = players
	}
	return players, err
}

// Cast returns the same as [Env.Players].
//
// Deprecated: use Players.
func (e *Env) Cast(cell events.Cell) (*live.Players, error) { return e.Players(cell) }

// Leave notes what a helper process of this stage left on the target.
func (e *Env) Leave(left []events.Leftover) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.left = append(e.left, left...)
}

// access gives an Env the methods of [loop.Access], which are not for a stage to call.
type access struct{ *Env }

func (a access) Check(cell events.Cell) error {
	_, err := a.Target(cell)
	return err
}

func (a access) Release() []events.Leftover {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.target != nil {
		return append(a.target.Close(), a.left...)
	}
	var left []events.Leftover
	for _, server := range slices.Sorted(maps.Keys(a.journals)) {
		left = append(left, a.journals[server].Close()...)
	}
	return append(left, a.left...)
}

func (a access) Damage() []events.Damage {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.target == nil {
		return nil
	}
	return a.target.Damage()
}

func (a access) Contacts() []events.Contact {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.target == nil {
		return nil
	}
	return a.target.Contacts()
}

// Recover makes the records that it cannot remove the stage's own leftovers. If the target cannot be reached,
// the old journals stay for `droptest cleanup`.
func (a access) Recover(ctx context.Context) error {
	files, open, err := session.ReadJournals(a.Journal, a.Name+".")
	foreign := func(entry session.Entry) bool { return !entry.Target.Within(a.inner.Given.Redacted()) }
	if err != nil || len(files) == 0 || slices.ContainsFunc(open, foreign) {
		return err
	}
	t, err := a.open(events.Cell{})
	if err != nil {
		return err
	}
	a.journals = map[string]*session.Journal{}
	allReached := true
	for _, server := range t.Servers() {
		a.journals[server.Family] = server.Journal
		isOthers := func(entry session.Entry) bool { return entry.Target.Server != server.Ref.Server }
		allReached = a.remove(ctx, server, slices.DeleteFunc(slices.Clone(open), isOthers)) && allReached
	}
	if !allReached {
		return nil
	}
	for _, file := range files {
		_ = os.Remove(file) // at worst, its records are looked for again
	}
	_ = os.Remove(a.Journal) // fails while it holds a journal
	return nil
}

// remove reports false if the server cannot be reached to remove the records.
func (a access) remove(ctx context.Context, server *session.Target, open []session.Entry) bool {
	remove := func(ctx context.Context) error {
		return oracle.Remove(ctx, server.ForCleanUp(), session.Options{}, open)
	}
	if len(open) == 0 || session.Steady(ctx, remove) == nil {
		return true
	}
	for _, entry := range open {
		a.left = append(a.left, entry.Leftover)
	}
	return false
}
