// Package mcpclient speaks MCP to a target. It knows nothing of what may be called: that is left to package
// session, through which all of droptest's own calls go. Its errors are obstacles, with their reason codes.
package mcpclient

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

// A Conn is one MCP session and, for a stdio target, its process.
type Conn struct {
	client  *client.Client
	process *process
	network sync.WaitGroup // is being served
	hello   *mcp.InitializeResult
	timeout time.Duration

	operator conn.Operator            // nil for a client that cannot ask
	current  atomic.Pointer[openCall] // the latest call, to which the server's questions belong

	needsTask sync.Map // whether each tool does, by name
}

// secondChance is how long a server that ignored initialize gets to answer in the stateless era.
const secondChance = 5 * time.Second

// Dial starts or reaches the target and completes the handshake.
//
// With no version given it opens with initialize, which nearly every server answers at once, and turns to the
// stateless era only if that fails. The other order stalls on servers that ignore unknown methods.
// A server that is asked for the stateless era and does not offer it is greeted with initialize instead.
func Dial(ctx context.Context, t *target.Target, o conn.Options) (conn.Conn, error) {
	if o.Protocol != "" {
		opened, _, err := dial(ctx, t, o)
		return opened, err
	}
	o.Protocol = conn.Version(events.Handshake)
	began := time.Now()
	opened, reached, err := dial(ctx, t, o)
	if err == nil || !reached || ctx.Err() != nil {
		return opened, err
	}
	if ignored := time.Since(began) >= t.Timeout(); ignored {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, secondChance)
		defer cancel()
	}
	o.Protocol = conn.Version(events.Stateless)
	if opened, _, second := dial(ctx, t, o); second == nil || errors.Is(second, conn.ErrKilled) {
		return opened, second
	}
	return nil, err
}

// dial also reports whether the target got as far as being greeted, so that another greeting may do better.
func dial(ctx context.Context, t *target.Target, o conn.Options) (_ conn.Conn, reached bool, err error) {
	c := &Conn{timeout: t.Timeout(), operator: o.Operator}
	l, err := c.open(ctx, t, o)
	if err != nil {
		return nil, false, conn.ReasonFor(err, events.TargetUnreachable).With("%v", err)
	}
	context.AfterFunc(l.life, func() { _ = l.Close() }) // so that a flood stops at once
	var wire transport.Interface = l
	if l.http != nil {
		wire = httpLink{l}
	}
	options := []client.ClientOption{
		client.WithProtocolVersion(o.Protocol), client.WithDiscoverTimeout(c.timeout), client.WithManualInputRoundTrips(),
	}
	if o.Operator != nil {
		options = append(options, client.WithElicitationHandler(elicitation{c}))
	}
	c.client = client.NewClient(wire, options...)

	starting, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	hello := mcp.InitializeRequest{}
	hello.Params.ClientInfo = mcp.Implementation{Name: "droptest", Version: cli.Version()}
	if o.Operator != nil && o.OpensPages {
		hello.Params.Capabilities.Elicitation = &mcp.ElicitationCapability{Form: &struct{}{}, URL: &struct{}{}}
	}
	_ = c.client.Start(starting) // the wire is open already
	if c.hello, err = c.client.Initialize(starting, hello); err == nil {
		if l.http != nil && o.Operator != nil {
			l.http.openSideStream(ctx)
		}
		return c, true, nil
	}
	if cause := l.failedSignIn.Load(); cause != nil { // the library drops it, and tries the other greeting
		err = *cause
	}
	unreachable := conn.ReasonFor(err, events.TargetUnreachable).With("%s", c.obstacle(starting, err).Detail)
	if t.Sandbox {
		unreachable.Detail += "; it was in the sandbox, where --sandbox-read gives it a folder that it lacks"
	}
	c.Close()
	if c.Killed() {
		return nil, false, markedError{unreachable, conn.ErrKilled}
	}
	return nil, true, unreachable
}

// A markedError is an obstacle that is also one of package conn's errors.
type markedError struct {
	error
	mark error
}

func (m markedError) Unwrap() []error { return []error{m.error, m.mark} }

func (c *Conn) open(ctx context.Context, t *target.Target, o conn.Options) (l *link, err error) {
	l = &link{}
	l.life, l.end = context.WithCancelCause(context.Background())
	if !t.Launched() {
		l.http, err = dialHTTP(ctx, t, l)
		l.wire = l.http
		return l, err
	}
	cmd, err := t.Cmd(o.Launch, o.StateDir)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, o.Env...)
	if o.Network != nil && t.Sandbox {
		serve, err := o.Network.Attach(cmd)
		if err != nil {
			return nil, err
		}
		defer func() { c.serveNetwork(serve) }()
	}
	l.wire, err = StartWire(cmd, c.timeout, l)
	c.process, _ = l.wire.(*process)
	return l, err
}

// serveNetwork serves a sandbox for as long as its server runs.
func (c *Conn) serveNetwork(serve func(done <-chan struct{})) {
	if c.process != nil {
		c.network.Go(func() { serve(c.process.exited) })
		return
	}
	never := make(chan struct{})
	close(never)
	serve(never)
}

// Protocol returns the MCP version in use.
func (c *Conn) Protocol() string { return c.client.ProtocolVersion() }

// Close ends the session, and every process of a stdio target.
func (c *Conn) Close() {
	_ = c.client.Close()
	if c.process != nil && c.process.wait(time.Millisecond) {
		c.network.Wait() // so that its last tries are on record
	}
}

// Killed reports, once the connection is closed, whether someone else killed its server.
func (c *Conn) Killed() bool { return c.process != nil && c.process.killed.Load() }

// Grows reports whether the server has said that its list of tools may change.
func (c *Conn) Grows() bool {
	offer := c.hello.Capabilities.Tools
	return offer != nil && offer.ListChanged
}

// errorOf drops the library's decoded result, since only the raw one is used.
func errorOf(_ any, err error) error { return err }

// exchange runs one request of the library's, and returns the raw response even if the library cannot decode it.
func (c *Conn) exchange(ctx context.Context, request func(context.Context) error) (raw *response, err error) {
	err = request(context.WithValue(ctx, rawKey{}, &raw))
	switch {
	case raw != nil:
		return raw, nil
	case errors.Is(err, conn.ErrUnseen):
		return nil, markedError{c.obstacle(ctx, err), conn.ErrUnseen}
	}
	return nil, c.obstacle(ctx, err)
}

func (c *Conn) obstacle(ctx context.Context, err error) *events.Obstacle {
	if overLimit, ok := errors.AsType[*events.Obstacle](err); ok && overLimit.Reason == events.BadReply {
		return overLimit
	}
	if wrapped, ok := errors.AsType[*transport.Error](err); ok {
		err = wrapped.Err
	}
	obstacle := conn.ReasonFor(err, events.TargetDied).With("%v", err)
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		obstacle = events.CallTimedOut.With("no answer in %v", c.timeout)
	}
	if c.process == nil {
		return obstacle
	}
	if words, ended := c.process.lastWords(); ended {
		obstacle.Detail = words
	} else if words != "" {
		obstacle.Detail += "; " + words
	}
	return obstacle
}
