package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session/census"
)

// StateDirPrefix starts the name of each launch's state folder. Digits follow it.
const StateDirPrefix = "droptest-state-"

// Options say how a session differs from the app as shipped, under a client that can ask the operator.
type Options struct {
	Variant       events.Variant
	NoElicitation bool
	OpensPages    bool   `json:",omitempty"` // the client says that it can send the operator to a web page
	Channel       string // the source to connect as, if the target file has a connection for it
	ListOnly      bool   `json:",omitempty"` // no tool is called, so hidden ones stay hidden
}

// A Session is one fresh connection. It makes one call at a time.
type Session struct {
	Surface  *surface.Surface
	StateDir string // empty unless the launch uses {state_dir}
	Options  Options

	target   *Target
	conn     conn.Conn
	protocol string      // the version of the latest connection
	inHand   *surface.Op // what the next call is, where no listing says: a prompt, or an [errand]
	owned    ownership
	operator operator
	taker    *census.Taker // nil until the census has seen a call
	killed   *atomic.Bool  // shared with the [Steady] under which it was opened

	parts     []*Session // one for each server, if it reaches several; it then has no connection of its own
	unreached []error    // of the servers that it goes on without
	fronted   *fronted   // the connection to a guard in front of its servers, if there is one
	whole     *Session   // the one that this is a part of
	lastAsked *Session   // the part whose server has put the latest question

	latestCall   atomic.Value // its name, for a server in the sandbox
	uses         int
	longestReply int
	provoked     bool
	probes       bool // it may be answered in another era than it asks for
	broken       bool
	everAsked    bool // the server has asked for approval
}

func (t *Target) newSession(ctx context.Context) *Session {
	owned := ownership{target: t, ids: map[string][]string{}}
	return &Session{target: t, owned: owned, operator: operator{silence: t.silence()}, killed: killFlag(ctx)}
}

// Open starts a session, in an empty folder if the target asks for one, and lists the target's surface.
func (t *Target) Open(ctx context.Context, o Options) (*Session, error) {
	if t.BlackBox() {
		return nil, events.BlackBox.With("this takes calls to tools, and a rest target has only a prompt")
	}
	s := t.takeSpare(ctx, o)
	t.MakeRoom()
	if s != nil {
		return s, nil
	}
	return t.launch(ctx, o)
}

// OpenBeside is [Target.Open] for a target whose launches have been seen to run side by side.
func (t *Target) OpenBeside(ctx context.Context, o Options) (*Session, error) {
	if s := t.takeSpare(ctx, o); s != nil {
		return s, nil
	}
	return t.launch(ctx, o)
}

func (t *Target) launch(ctx context.Context, o Options) (*Session, error) {
	s := t.newSession(ctx)
	for _, server := range t.parts {
		part := server.newSession(ctx)
		part.whole, s.parts = s, append(s.parts, part)
	}
	if err := s.Reconnect(ctx, o); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Ask sends a prompt to a rest target if the gate allows it, and returns the answer. The role is that of what the
// prompt asks for. An error is an [events.Obstacle].
func (t *Target) Ask(ctx context.Context, role events.Role, prompt string) (string, error) {
	if !t.BlackBox() {
		return "", events.StaleCase.With("the case is a prompt, and the target is not a rest target")
	}
	s := t.newSession(ctx)
	s.inHand = promptOp(role)
	defer s.Close()
	if err := s.Reconnect(ctx, Options{}); err != nil {
		return "", err
	}
	r := s.Call(ctx, conn.Prompt(prompt), Decline)
	if r.Obstacle != nil {
		return "", r.Obstacle
	}
	return r.Text, nil
}

// Reconnect ends the connection and makes another, which restarts a server that droptest launches.
// The state folder stays, and so do the records that this session may touch.
func (s *Session) Reconnect(ctx context.Context, o Options) error {
	if s.parts != nil {
		return s.reconnectParts(ctx, o)
	}
	s.hangUp()
	s.broken, s.Options = true, o
	if err := s.dial(ctx); err != nil {
		return err
	}
	return s.listFirst(ctx)
}

// listFirst makes the listing by which a new connection's calls are judged.
func (s *Session) listFirst(ctx context.Context) error {
	listed, err := s.List(ctx)
	if err != nil {
		return err
	}
	s.Surface, s.broken = listed, false
	return nil
}

func (s *Session) dial(ctx context.Context) error {
	t, reached := s.target, s.target.As(s.Options.Channel)
	launch := t.launchFor(reached.Launch, s.Options.Variant)
	if err := s.makeStateDir(ctx, launch); err != nil {
		return err
	}
	network, err := s.network()
	if err != nil {
		return err
	}
	options := conn.Options{
		Network: network,
		Launch:  launch, StateDir: s.StateDir, Protocol: t.VersionUnder(ctx), OpensPages: s.Options.OpensPages,
	}
	if !s.Options.NoElicitation {
		options.Operator = s.operator.respond
	}
	required := spoken(ctx)
	if s.probes {
		required = ""
	}
	dial := inEra(required, func(ctx context.Context) (conn.Conn, error) {
		if t.front != nil {
			return s.dialFront(ctx, options)
		}
		opened, err := t.Dial(ctx, reached, options)
		return withPrefix(t.Ref.Server, opened), err
	})
	began := time.Now()
	opened, err := dial(ctx)
	if err != nil {
		s.noteKill(errors.Is(err, conn.ErrKilled))
		return err
	}
	s.conn = &line{Conn: opened, session: s, dial: dial, hidden: map[string]bool{}}
	s.protocol = opened.Protocol()
	if spoken(ctx) == "" {
		t.noteGreeting(s.protocol, time.Since(began))
	}
	return nil
}

// makeStateDir readies the server for a launch. A restart keeps its folder, and runs no setup.
func (s *Session) makeStateDir(ctx context.Context, launch target.Launch) error {
	if err := s.target.Unusable(); err != nil {
		return events.TargetUnreachable.With("%v", err)
	}
	if s.StateDir != "" {
		return nil
	}
	dir, err := s.target.NewStateDir(ctx, launch, StateDirPrefix)
	if dir != "" {
		s.StateDir, s.owned.stateDir = dir, dir
	}
	return err
}

// List lists the surface again. Permissions go on being judged by the first listing.
func (s *Session) List(ctx context.Context) (*surface.Surface, error) {
	if s.parts != nil {
		return s.listParts(ctx)
	}
	if s.conn == nil {
		return nil, events.TargetUnreachable.With("it could not be reached again")
	}
	raw, err := s.conn.Surface(ctx)
	if err != nil {
		return nil, err
	}
	raw.Observed = s.target.ObservedRoles()
	listed := s.target.readSurface(raw, s.target.ControlConfig)
	s.target.NoteResources(listed)
	return listed, nil
}

func (s *Session) opFor(call events.Call) *surface.Op {
	if s.inHand != nil {
		return s.inHand
	}
	return s.Surface.OpFor(call)
}

// Target returns the target that the session is with.
func (s *Session) Target() *Target { return s.target }

// Broken reports whether a call went unanswered, after which the session's state is unknown.
func (s *Session) Broken() bool { return s.broken || slices.ContainsFunc(s.parts, (*Session).Broken) }

// Close ends the connection and removes its state folder.
func (s *Session) Close() {
	s.hangUp()
	s.fronted.close()
	var closing sync.WaitGroup
	for _, part := range s.parts {
		closing.Go(part.Close)
	}
	closing.Wait()
	target.RemoveStateDir(s.StateDir)
}

func (s *Session) hangUp() {
	if s.conn != nil {
		s.conn.Close()
		s.noteKill(conn.Killed(s.conn))
		s.conn = nil
	}
}
