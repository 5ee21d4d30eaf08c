package session

import (
	"context"
	"slices"

	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A spare is a launch to which no call has been made. It is as good as one that is started when it is needed.
type spare struct {
	session *Session
	version string
	ready   chan struct{} // closed once the launch has answered or failed
}

func (s *spare) close() {
	<-s.ready
	s.session.Close()
}

func (p *pool) addSpare(s *Session, version string) *spare {
	p.mu.Lock()
	defer p.mu.Unlock()
	added := &spare{session: s, version: version, ready: make(chan struct{})}
	p.spares = append(p.spares, added)
	return added
}

// LaunchAhead starts launches until so many wait for [Target.Open], so that they get ready while another works.
// It does so only where launches share no state.
func (t *Target) LaunchAhead(ctx context.Context, o Options, wanted int) {
	version := t.VersionUnder(ctx)
	if !t.Isolated || t.parts != nil || version == "" || !SavesLaunches() {
		return
	}
	for range wanted - t.countSpares(o, version) {
		s := t.newSession(context.Background()) // whoever takes it answers for its being killed
		s.Options = o
		ahead := t.addSpare(s, version)
		go func() {
			defer close(ahead.ready)
			_ = s.dial(Speaking(ctx, version)) // Open meets the same fault, and reports it
		}()
	}
}

func (s *spare) is(o Options, version string) bool {
	return s.version == version && o.same(s.session.Options)
}

func (p *pool) countSpares(o Options, version string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(lists.Where(p.spares, func(s *spare) bool { return s.is(o, version) }))
}

// Peek returns the target's surface, and leaves the launch to the next session.
func (t *Target) Peek(ctx context.Context) (*surface.Surface, error) {
	s, err := t.Open(ctx, Options{})
	if err != nil {
		return nil, err
	}
	defer t.keepAsSpare(s)
	return s.Surface, nil
}

// keepAsSpare holds on to a launch that was only greeted or listed, or closes it.
func (t *Target) keepAsSpare(s *Session) {
	if s.conn == nil || !t.Launched() || !SavesLaunches() {
		s.Close()
		return
	}
	close(t.addSpare(s, s.protocol).ready)
}

// takeSpare returns a spare as an open session, or nil if there is none of the kind that works.
func (t *Target) takeSpare(ctx context.Context, o Options) *Session {
	if t.parts != nil {
		return nil
	}
	found := t.removeSpare(o, t.VersionUnder(ctx))
	if found == nil {
		return nil
	}
	<-found.ready
	s := found.session
	// Roles that the sandbox has shown since then need another listing.
	isListed := s.Surface != nil && slices.Equal(s.Surface.Raw.Observed, t.ObservedRoles())
	works := s.conn != nil
	if works && !isListed {
		works = s.listFirst(ctx) == nil
	}
	if !works {
		s.Close()
		return nil
	}
	s.killed = killFlag(ctx)
	return s
}

func (p *pool) removeSpare(o Options, version string) *spare {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, s := range p.spares {
		if s.is(o, version) {
			p.spares = slices.Delete(p.spares, i, i+1)
			return s
		}
	}
	return nil
}
