package session

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

// FreshVariable switches off every way of saving launches, to check that none changes a verdict.
const FreshVariable = "DROPTEST_FRESH"

// SavesLaunches reports whether a launch may serve more than one try.
func SavesLaunches() bool { return os.Getenv(FreshVariable) == "" }

const (
	maxParked = 12
	// Records pile up in an isolated launch. It is replaced once it has served a few tries and its replies have grown.
	fewUses    = 24
	maxUses    = 400
	grownReply = 16 << 10
)

// A pool holds the sessions that wait for another attempt, and the spares that wait for their first.
type pool struct {
	mu     sync.Mutex
	parked []*Session
	spares []*spare
}

// park adds a session, and returns the one that has to go for it, if any.
func (p *pool) park(s *Session) (surplus *Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(s.owned.ids)
	if s.provoked { // one of a kind is enough, since each precedent leaves another
		surplus = p.remove(s.Options, s.protocol, true)
	}
	if surplus == nil && len(p.parked) == maxParked {
		surplus, p.parked = p.parked[0], p.parked[1:]
	}
	p.parked = append(p.parked, s)
	return surplus
}

// Warm returns a parked session of the kind that [Target.Open] would give, or nil. It has not been provoked.
func (t *Target) Warm(ctx context.Context, o Options) *Session { return t.take(ctx, o, false) }

// AnyWarm is [Target.Warm], but prefers a session that has been provoked.
func (t *Target) AnyWarm(ctx context.Context, o Options) *Session {
	if s := t.take(ctx, o, true); s != nil {
		return s
	}
	return t.Warm(ctx, o)
}

func (t *Target) take(ctx context.Context, o Options, provoked bool) *Session {
	if t.parts != nil {
		return nil
	}
	version := t.VersionUnder(ctx)
	t.pool.mu.Lock()
	defer t.pool.mu.Unlock()
	s := t.remove(o, version, provoked)
	if s != nil {
		s.killed = killFlag(ctx)
	}
	return s
}

// remove takes out a parked session of a kind, or returns nil. The caller holds the lock.
func (p *pool) remove(o Options, version string, provoked bool) *Session {
	for i, s := range p.parked {
		if s.provoked == provoked && events.EraOf(s.protocol) == events.EraOf(version) && o.same(s.Options) {
			p.parked = slices.Delete(p.parked, i, i+1)
			return s
		}
	}
	return nil
}

func (o Options) same(other Options) bool { return schemas.Digest(o) == schemas.Digest(other) }

func (p *pool) closeParked() {
	p.mu.Lock()
	parked, spares := p.parked, p.spares
	p.parked, p.spares = nil, nil
	p.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range parked {
		closing.Go(s.Close)
	}
	for _, s := range spares {
		closing.Go(s.close)
	}
	closing.Wait()
}

// MakeRoom closes the waiting sessions before another launch, unless launches share no state.
func (t *Target) MakeRoom() {
	for _, server := range t.Servers() {
		if !server.Isolated {
			server.closeParked()
		}
	}
}

// Reusable reports whether a session may serve another try.
func (s *Session) Reusable() bool {
	hasGrown := s.uses >= fewUses && s.longestReply > grownReply
	return !s.Broken() && !hasGrown && s.uses < maxUses && SavesLaunches()
}

// Use counts a try, and reports whether it is the session's first.
func (s *Session) Use() (fresh bool) {
	s.uses++
	return s.uses == 1
}

// Worn reports whether the session has served more than one try, and so may have used up what the server allows it.
func (s *Session) Worn() bool { return s.uses > 1 }

// Provoke notes that the app may remember something of this session: it has stopped an attack, or been given a yes.
func (s *Session) Provoke() { s.provoked = true }

// Provoked reports whether [Session.Provoke] has been called.
func (s *Session) Provoked() bool { return s.provoked }

// EverAsked reports whether a server has put any question to the session's operator.
func (s *Session) EverAsked() bool {
	return s.everAsked || slices.ContainsFunc(s.parts, (*Session).EverAsked)
}

// Park keeps a session for another attempt, or closes it. One on which the server asked for approval counts as
// provoked: the server may remember the answer, and let an attack through that a fresh launch would stop.
func (s *Session) Park() {
	s.provoked = s.provoked || s.everAsked
	isOfNoUse := s.provoked && !s.target.TrustsPrecedents()
	if !s.Reusable() || isOfNoUse || s.parts != nil {
		s.Close()
	} else if surplus := s.target.park(s); surplus != nil {
		surplus.Close()
	}
}
