// Package merge makes several MCP servers look like one, so that a single guard can stand in front of them all.
//
// Tools and prompts are listed as NAME__TOOL, and resources keep their URIs. A request goes to one server only,
// and only that server can answer it. One that fails is left out, and the others go on.
// The package decides nothing about calls.
package merge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
)

// A Source is one of the servers.
type Source struct {
	Name    string
	Timeout time.Duration // for its greeting, and for each of its lists
	Dial    func(context.Context, mcpclient.Receiver) (mcpclient.Wire, error)
}

// A wire leads to all the servers.
type wire struct {
	name    string
	to      mcpclient.Receiver
	servers []*server

	life context.Context
	end  context.CancelFunc

	questions sync.Map // the servers' open requests, by the id that the client was given
}

// A question is a server's request to the client.
type question struct {
	from *server
	id   json.RawMessage
}

// Dial opens a wire to each server, and returns one to them all. It fails only if none can be reached.
func Dial(ctx context.Context, name string, sources []Source, to mcpclient.Receiver) (mcpclient.Wire, error) {
	w := &wire{name: name, to: to}
	w.life, w.end = context.WithCancel(context.Background())
	for _, source := range sources {
		s := &server{Source: source, all: w}
		s.life, s.end = context.WithCancelCause(w.life)
		w.servers = append(w.servers, s)
	}
	each(w.servers, func(s *server) {
		opened, err := s.Dial(ctx, s)
		if err != nil {
			s.leaveOut(err)
			return
		}
		s.wire = opened
	})
	if len(w.up()) == 0 {
		w.Close()
		return nil, errNoServer
	}
	return w, nil
}

var errNoServer = errors.New("none of the servers can be reached")

func each(servers []*server, work func(*server)) {
	var working sync.WaitGroup
	for _, s := range servers {
		working.Go(func() { work(s) })
	}
	working.Wait()
}

func (w *wire) up() []*server {
	return slices.DeleteFunc(slices.Clone(w.servers), func(s *server) bool { return s.life.Err() != nil })
}

// Send acts on one message from the client.
func (w *wire) Send(data []byte, over func(error)) {
	var m message
	err := json.Unmarshal(data, &m)
	switch {
	case err != nil && m.ID != nil:
		w.refuse(m, mcp.INVALID_PARAMS, "its params are not an object")
	case err != nil:
	case m.Method == "":
		if open, known := w.questions.LoadAndDelete(keyOf(m.ID)); known {
			q := open.(question)
			m.ID = q.id
			q.from.wire.Send(m.bytes(), nil)
		}
	case m.ID == nil:
		w.notify(m)
	default:
		w.request(m, over)
	}
}

// notify passes on what concerns one request to its server, and anything else to all.
func (w *wire) notify(m message) {
	for _, s := range w.up() {
		concerned := m.Method != mcp.MethodNotificationProgress
		if m.Method == mcp.MethodNotificationCancelled {
			_, concerned = s.relayed.LoadAndDelete(keyOf(m.Params["requestId"]))
		}
		if concerned {
			s.wire.Send(m.bytes(), nil)
		}
	}
}

func (w *wire) answer(to message, result any) {
	w.to.Receive(message{ID: to.ID, Result: rawjson.Encode(result)}.bytes())
}

func (w *wire) refuse(to message, code int, format string, args ...any) {
	failure := mcp.JSONRPCErrorDetails{Code: code, Message: fmt.Sprintf(format, args...)}
	w.to.Receive(message{ID: to.ID, Error: rawjson.Encode(failure)}.bytes())
}

// Agreed does nothing, since each server has agreed on a version of its own.
func (w *wire) Agreed(string) {}

// Close ends the session with each server.
func (w *wire) Close() {
	w.end()
	each(w.servers, func(s *server) {
		if s.wire != nil {
			s.wire.Close()
		}
	})
}

// A server is the session with one source.
type server struct {
	Source
	all  *wire
	wire mcpclient.Wire

	life context.Context
	end  context.CancelCauseFunc

	waiting sync.Map // a channel for the answer to each of this package's own requests, by id
	relayed sync.Map // a function that fails each of the client's open requests, by id

	mu        sync.Mutex
	welcome   object                              // its answer to initialize
	resources map[mcp.MCPMethod][]json.RawMessage // what it listed last, by the method that lists it
}

// Receive acts on one message from the server.
func (s *server) Receive(data []byte) {
	var m message
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		cli.Notef("dropped a message from server %s: %v", s.Name, err)
	case m.Method == "":
		if answers, waits := s.waiting.LoadAndDelete(keyOf(m.ID)); waits {
			answers.(chan message) <- m
		} else if _, asked := s.relayed.LoadAndDelete(keyOf(m.ID)); asked {
			s.all.to.Receive(m.bytes())
		}
	case m.ID != nil:
		id := s.publicID(m.ID)
		s.all.questions.Store(keyOf(id), question{s, m.ID})
		m.ID = id
		s.all.to.Receive(m.bytes())
	case m.Method == mcp.MethodNotificationCancelled && m.Params != nil:
		m.Params["requestId"] = s.publicID(m.Params["requestId"])
		s.all.questions.Delete(keyOf(m.Params["requestId"]))
		s.all.to.Receive(m.bytes())
	default:
		s.all.to.Receive(m.bytes())
	}
}

// publicID keeps the ids of one server's requests apart from those of another's.
func (s *server) publicID(own json.RawMessage) json.RawMessage {
	return rawjson.Encode(s.Name + "/" + keyOf(own))
}

// Lost leaves the server out from now on. The client loses its session only with the last one.
func (s *server) Lost(why error) {
	if !s.leaveOut(why) {
		return
	}
	for _, fail := range s.relayed.Range {
		fail.(func(error))(context.Cause(s.life))
	}
	switch {
	case len(s.all.up()) == 0:
		s.all.to.Lost(context.Cause(s.life))
	case s.offers("tools"):
		s.all.to.Receive(message{Method: mcp.MethodNotificationToolsListChanged}.bytes())
	}
}

// leaveOut reports false if the server was left out already, or the session is over.
func (s *server) leaveOut(why error) bool {
	if s.life.Err() != nil {
		return false
	}
	s.end(fmt.Errorf("server %s: %w", s.Name, why))
	cli.Notef("warning: server %s is left out: %v", s.Name, why)
	return true
}

// relay hands one of the client's requests to the server.
func (s *server) relay(m message, over func(error)) {
	fail := func(why error) {
		if _, open := s.relayed.LoadAndDelete(keyOf(m.ID)); open {
			over(why)
		}
	}
	s.relayed.Store(keyOf(m.ID), fail)
	if s.life.Err() != nil {
		fail(context.Cause(s.life))
		return
	}
	s.wire.Send(m.bytes(), fail)
}

// ask makes a request of this package's own, and returns its result.
func (s *server) ask(ctx context.Context, method mcp.MCPMethod, params object) (object, error) {
	id, answers := rawjson.Encode("merge-"+rand.Text()), make(chan message, 1)
	s.waiting.Store(keyOf(id), answers)
	defer s.waiting.Delete(keyOf(id))
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	s.wire.Send(message{ID: id, Method: method, Params: params}.bytes(), giveUp)
	select {
	case m := <-answers:
		return m.result()
	case <-ctx.Done():
	}
	if len(answers) > 0 { // it came just before the end
		return (<-answers).result()
	}
	return nil, context.Cause(ctx)
}
