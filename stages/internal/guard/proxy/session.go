package proxy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
	"github.com/droptest/droptest/stages/internal/guard"
)

// An outlet is a way to the client.
type outlet interface {
	send(message []byte)
	// finish says that the request which came this way is over.
	finish()
}

// A session is one client's conversation, with a checkpoint and a server session of its own.
type session struct {
	*Proxy
	name       string // in the audit log
	channel    string // of its writes to memory
	checkpoint *guard.Checkpoint
	wire       mcpclient.Wire
	general    outlet // for what belongs to no request
	canAsk     atomic.Bool
	listed     listedTools
	tasks      sync.Map // the call behind each task, by its id

	translator translator
	handedBack atomic.Bool // the translator greeted the server for a client that then turned to the handshake
	headed     sync.Map    // the tools that have arguments repeated in HTTP headers, by name

	life context.Context
	end  context.CancelCauseFunc

	requests  sync.Map    // the client's, by key, until they are answered or cancelled
	questions ownRequests // to the client
	lookups   ownRequests // to the server
}

// A request is one of the client's.
type request struct {
	message
	params    object
	out       outlet
	progress  string      // the key of its progress token
	reads     events.Call // what its answer shows the agent, if anything
	relayed   atomic.Bool
	stateless bool // its outlet is an exchange

	life context.Context
	end  context.CancelFunc
}

func (r *request) setParam(name string, value any) {
	r.params[name] = rawjson.Encode(value)
	r.set("params", r.params)
}

// open starts a conversation that has read nothing yet.
func (p *Proxy) open(ctx context.Context, general outlet, channel string) (*session, error) {
	s := p.newSession(ctx, channel)
	s.general, s.checkpoint = general, p.Guard.Checkpoint(s, channel)
	if err := s.dial(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (p *Proxy) newSession(ctx context.Context, channel string) *session {
	s := &session{Proxy: p, name: rand.Text()[:8], channel: channel}
	s.questions.prefix, s.lookups.prefix = newPrefix(), newPrefix()
	s.translator.session = s
	s.life, s.end = context.WithCancelCause(ctx)
	return s
}

func (s *session) dial(ctx context.Context) (err error) {
	if s.wire, err = s.Dial(ctx, s); err != nil {
		s.end(err)
		return conn.ReasonFor(err, events.TargetUnreachable).With("%v", err)
	}
	return nil
}

// Lost ends the session, because the server has gone.
func (s *session) Lost(why error) { s.end(events.TargetDied.With("%v", why)) }

// close ends the server's session, and fails the requests that are left.
func (s *session) close() {
	s.end(errors.New("the session has ended"))
	s.wire.Close()
	for _, r := range s.pending() {
		s.fail(r, context.Cause(s.life))
	}
}

func (s *session) pending() (all []*request) {
	for _, r := range s.requests.Range {
		all = append(all, r.(*request))
	}
	return all
}

// request returns nil unless a request is pending under the key.
func (s *session) request(key string) *request {
	found, _ := s.requests.Load(key)
	r, _ := found.(*request)
	return r
}

// settle ends a request, unless it has ended already. A cancelled one gets no answer.
func (s *session) settle(r *request, answer []byte) {
	if !s.requests.CompareAndDelete(r.key, r) {
		return
	}
	if answer != nil {
		r.out.send(answer)
	}
	r.out.finish()
	r.end()
}

func (s *session) fail(r *request, why error) { s.settle(r, unanswered(r.message, why).bytes()) }

func unanswered(m message, why error) envelope {
	return failure(m, mcp.INTERNAL_ERROR, "no answer from the server: "+redact.Line(why.Error(), 500))
}

// relay hands a request to the server, unless it has been cancelled.
func (s *session) relay(r *request) {
	r.relayed.Store(true)
	if r.life.Err() == nil {
		s.wire.Send(r.raw, func(why error) { s.fail(r, why) })
	}
}

// ownRequests are those that the proxy has made of one side, and that wait for an answer.
type ownRequests struct {
	prefix  string   // of their ids
	waiting sync.Map // a channel for each, by key
}

func newPrefix() string { return "guard-" + rand.Text()[:8] + "-" }

// open returns the id for a new request. The caller must forget it in the end, which delivers an empty answer.
func (o *ownRequests) open() (id json.RawMessage, answer chan message, forget func()) {
	id, answer = rawjson.Encode(o.prefix+rand.Text()), make(chan message, 1)
	o.waiting.Store(keyOf(id), answer)
	return id, answer, func() { o.deliver(message{key: keyOf(id)}) }
}

// deliver reports whether m answers one of the requests, and hands it over unless it comes too late.
func (o *ownRequests) deliver(m message) bool {
	if m.method != "" || !strings.HasPrefix(m.key, `"`+o.prefix) {
		return false
	}
	if answer, waits := o.waiting.LoadAndDelete(m.key); waits {
		answer.(chan message) <- m
	}
	return true
}
