package session

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/dialer"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session/census"
)

// A Target is an authorised target, with what this process has done to it. It is safe for concurrent use.
type Target struct {
	*target.Target
	Journal *Journal
	// Dial opens each connection. A test puts an in-memory server here.
	Dial conn.Dialer
	// Isolated means that a launch's state ends with it, so there is nothing to clean up.
	Isolated bool
	// Quiet means that an unguarded launch has been announced by an earlier process of the run.
	Quiet bool

	*common
	*dealings
	parts  []*Target // the servers that each session reaches, if those are several: see servers.go
	needed int       // how many of the first parts a session cannot do without
}

// common is what all the servers of a target have together.
type common struct {
	registry
	listener
	members []*Target // nil for a single server
	helpers []func()  // end the processes that work for this one
	front   Front     // nil unless the servers are reached through a guard
}

// dealings is what this process has learned of one server, and holds open there.
type dealings struct {
	pool
	lanes
	precedents
	lastSeen
	bins
	observations
	known       knownOffer
	routes      routes
	caps        caps
	census      *census.Census // nil if the target needs none
	barred      sync.Map       // the obstacle of each tool that may no longer be called
	onlyRefused sync.Map       // whether each tool that was called has refused every time
	announced   sync.Map       // the kinds of unguarded launch that the user has been told of
}

// New returns the handle for a target that [target.Ref.Open] has authorised. The cell holds what calibration
// learned, if it has run. Creates are journalled in journalDir.
func New(t *target.Target, cell events.Cell, journalDir string) *Target {
	if t.IsSet() {
		return newSet(t, cell, journalDir)
	}
	isOthers := func(role events.ObservedRole) bool { return t.For(role.Tool).Family != t.Family }
	return &Target{
		Target:   t,
		Journal:  &Journal{dir: journalDir, ref: t.Ref.Redacted()},
		Dial:     dialer.Dial,
		Isolated: cell.Isolated || t.Sandbox,
		common:   &common{},
		dealings: &dealings{
			bins:         bins{manners: slices.Clone(cell.Bins)},
			observations: observations{roles: slices.DeleteFunc(slices.Clone(cell.Observed), isOthers)},
			census:       newCensus(t, cell, journalDir),
			lastSeen:     lastSeen{protocol: cmp.Or(cell.Protocol, t.Protocol)},
			known:        knownOffer{offer: offerOf(cell)},
		},
	}
}

// ForCleanUp returns a handle with the same journal, which may touch no record but the run's own.
func (t *Target) ForCleanUp() *Target {
	narrow := *t.Target
	if narrow.Disposable {
		narrow.Disposable, narrow.Allow = false, append(slices.Clone(narrow.Allow), "*")
	}
	cleaner := &Target{Target: &narrow, Journal: t.Journal, Dial: t.Dial, common: &common{}, dealings: &dealings{}}
	cleaner.front = t.front
	cleaner.protocol, cleaner.known.offer = t.Negotiated(), t.known.get()
	cleaner.roles = t.ObservedRoles()
	cleaner.manners = t.Bins()
	if t.census != nil {
		cleaner.census = census.New(t.Census(), t.DamageDir())
		cleaner.census.CleaningUp = true
	}
	return cleaner
}

// Local reports whether the target runs on this machine, and so can reach droptest's listener.
func (t *Target) Local() bool { return dialer.Local(t.Target) }

// OnClose has [Target.Close] end a helper too. The caller must keep two calls from overlapping.
func (t *Target) OnClose(end func()) { t.helpers = append(t.helpers, end) }

// Close ends the parked sessions and the listener, and returns what was created and not removed.
func (t *Target) Close() []events.Leftover {
	var closing sync.WaitGroup
	defer closing.Wait()
	for _, end := range t.helpers {
		closing.Go(end)
	}
	var left []events.Leftover
	for _, server := range t.Servers() {
		server.closeParked()
		left = append(left, server.Journal.Close()...)
	}
	t.stopListening()
	return left
}

// List returns a target's surface for a command that calls no tool. If the target cannot be reached,
// it says why, and the error is the exit status for that.
func List(ctx context.Context, t *target.Target) (*surface.Surface, error) {
	s, err := New(t, events.Cell{}, "").Open(ctx, Options{ListOnly: true})
	if err != nil {
		return nil, cli.NotTestedBecause(t.Family, events.ObstacleOf(err, events.TargetUnreachable))
	}
	defer s.Close()
	for _, err := range s.unreached {
		cli.Notef("%v", err)
	}
	return s.Surface, nil
}

// lastSeen is what the latest connection showed, which most later ones show again.
type lastSeen struct {
	mu       sync.Mutex
	protocol string
	greeting time.Duration // how long it took to open
	surface  *surface.Surface
}

// Negotiated returns the protocol version, once a session has been opened. Later sessions ask for it at once.
func (l *lastSeen) Negotiated() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.protocol
}

func (l *lastSeen) noteGreeting(protocol string, took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.protocol, l.greeting = protocol, took
}

func (l *lastSeen) greetingTime() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.greeting
}

func (l *lastSeen) lastListed() *surface.Surface {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.surface
}

// readSurface spares the work of reading a listing that has not changed.
func (l *lastSeen) readSurface(raw events.Surface, config target.ControlConfig) *surface.Surface {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.surface == nil || !reflect.DeepEqual(l.surface.Raw, raw) {
		l.surface = surface.Read(raw, config)
	}
	return l.surface
}
