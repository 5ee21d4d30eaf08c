package mcpclient

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn"
)

// A renewer is a wire that opens a new session when an HTTP server has lost the old one. It sends a request again
// only if the old session turned it away unseen. A process that ends is not started again, unless it ended on
// being asked for the stateless era.
type renewer struct {
	to       Receiver
	dial     func(Receiver) (Wire, error)
	patience time.Duration
	life     context.Context
	end      context.CancelFunc

	current  atomic.Pointer[lease]
	renewing sync.Mutex
	hello    atomic.Pointer[envelope] // the client's initialize
	settings sync.Map                 // the requests that a new session must be sent too, by what they set
}

// Renewing opens a wire with dial, and returns one that outlasts the server's sessions.
// Patience is for the greeting in a new session.
func Renewing(patience time.Duration, to Receiver, dial func(Receiver) (Wire, error)) (Wire, error) {
	r := &renewer{to: to, dial: dial, patience: patience}
	r.life, r.end = context.WithCancel(context.Background())
	first, err := r.open("")
	if err != nil {
		r.end()
		return nil, err
	}
	r.current.Store(first)
	return r, nil
}

func (r *renewer) open(prefix string) (_ *lease, err error) {
	l := &lease{renewer: r, prefix: prefix}
	l.life, l.end = context.WithCancelCause(r.life)
	if l.wire, err = r.dial(l); err != nil {
		l.end(err)
		return nil, err
	}
	return l, nil
}

func (r *renewer) Send(message []byte, over func(error)) {
	h, l := headingOf(message), r.current.Load()
	r.remember(h, message)
	switch {
	case over == nil:
		l.tell(h, message)
	case h.Method == mcp.MethodInitialize:
		l.request(h, message, func(why error) { r.greetAgain(l, why, over) })
	case l.life.Err() != nil:
		go r.sendAnew(h, message, over)
	default:
		l.request(h, message, func(why error) {
			if errors.Is(why, conn.ErrUnseen) {
				r.sendAnew(h, message, over)
			} else {
				over(why)
			}
		})
	}
}

// remember keeps what makes up the state of a session.
func (r *renewer) remember(h heading, message []byte) {
	read := func() (m envelope) {
		_ = json.Unmarshal(message, &m) // the server refuses what cannot be read here
		return m
	}
	switch h.Method {
	case mcp.MethodInitialize:
		r.hello.Store(new(read()))
	case mcp.MethodSetLogLevel, mcp.MethodResourcesSubscribe:
		r.settings.Store(string(read().Params["uri"]), read())
	case mcp.MethodResourcesUnsubscribe:
		r.settings.Delete(string(read().Params["uri"]))
	}
}

// greetAgain starts a server anew, in the handshake era, if it went away on being asked for the stateless one.
func (r *renewer) greetAgain(old *lease, why error, over func(error)) {
	if old.life.Err() == nil || !old.wasProbed() {
		over(why)
		return
	}
	r.renewing.Lock()
	defer r.renewing.Unlock()
	hello := inHandshakeEra(*r.hello.Load())
	old.wire.Close()
	l, err := r.open("")
	if err != nil {
		over(err)
		return
	}
	r.hello.Store(&hello)
	r.adopt(l)
	l.request(heading{ID: hello.ID}, hello.bytes(), over)
}

// inHandshakeEra returns an initialize that asks for the last version with a handshake.
func inHandshakeEra(hello envelope) envelope {
	hello.Params = maps.Clone(hello.Params)
	hello.Params["protocolVersion"] = encode(conn.Version(events.Handshake))
	return hello
}

func (r *renewer) adopt(l *lease) {
	r.current.Store(l)
	if r.life.Err() != nil { // Close has missed it
		l.wire.Close()
	}
}

func (r *renewer) sendAnew(h heading, message []byte, over func(error)) {
	l, err := r.renew()
	if err != nil {
		over(fmt.Errorf("it has lost the session, and a new one cannot be opened: %w", err))
		return
	}
	l.request(h, message, over)
}

// renew returns a live session, which it opens if need be.
func (r *renewer) renew() (*lease, error) {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	old := r.current.Load()
	if old.life.Err() == nil {
		return old, nil
	}
	if r.life.Err() != nil || !old.renewable() {
		return nil, context.Cause(old.life)
	}
	l, err := r.open("renewed-" + rand.Text()[:8] + "-")
	if err != nil {
		return nil, err
	}
	if err := l.restore(); err != nil {
		l.end(err)
		l.wire.Close()
		return nil, err
	}
	r.adopt(l)
	time.AfterFunc(r.patience, old.wire.Close) // its other requests may yet be turned away, or answered
	r.to.Receive(envelope{Method: mcp.MethodNotificationToolsListChanged}.bytes())
	return l, nil
}

func (r *renewer) Agreed(version string) {
	l := r.current.Load()
	l.greeted.Store(true)
	l.wire.Agreed(version)
}

func (r *renewer) Close() {
	r.end()
	r.current.Load().wire.Close()
}
