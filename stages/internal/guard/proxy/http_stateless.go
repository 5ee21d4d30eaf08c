package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

// A commons is the conversation of all the stateless HTTP clients on one channel.
//
// Nothing in such a request says which conversation it is part of, or what its agent has read before, and a name
// that a client gave itself could be changed at will. So its checkpoint takes everything to have been read.
// The checkpoint outlasts a server that ends, since the clients do not notice that either.
type commons struct {
	checkpoint *guard.Checkpoint
	opening    sync.Mutex
	session    atomic.Pointer[session]
}

// Surface lists the tools for the checkpoint.
func (c *commons) Surface(ctx context.Context) (events.Surface, error) {
	return c.session.Load().Surface(ctx)
}

// postStateless answers a message of the stateless era.
func (f *front) postStateless(w http.ResponseWriter, r *http.Request, m message, read stateless.Request) {
	if !m.isRequest() { // a client cancels by hanging up, and answers by a retry
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if fault := f.faultIn(read); fault != nil {
		f.rejectFaulty(w, m, fault)
		return
	}
	channel, _ := f.Channels.of(r)
	s, err := f.commonSession(channel)
	if err != nil {
		cli.Notef("%s", err)
		turnAway(w, http.StatusBadGateway, failure(m, mcp.INTERNAL_ERROR, redact.Line(err.Error(), 500)))
		return
	}
	if err := s.checkParamHeaders(m, r.Header); err != nil {
		f.rejectFaulty(w, m, &mcp.JSONRPCErrorDetails{Code: mcp.HEADER_MISMATCH, Message: err.Error()})
		return
	}
	out := &response{w: w}
	s.translator.serve(newLeg(r.Context(), m, read.Meta, out.send))
}

func (f *front) rejectFaulty(w http.ResponseWriter, m message, fault *mcp.JSONRPCErrorDetails) {
	refusal := faulty(m, fault)
	if m.method != string(mcp.MethodServerDiscover) { // a look for an era is not worth a line
		f.Audit.rejected("", refusal)
	}
	turnAway(w, stateless.FaultStatus(fault), refusal)
}

// commonSession returns the session of a channel's commons, which it opens if there is none.
func (f *front) commonSession(channel string) (*session, error) {
	found, _ := f.commons.LoadOrStore(channel, &commons{})
	c := found.(*commons)
	c.opening.Lock()
	defer c.opening.Unlock()
	if s := c.session.Load(); s != nil && s.life.Err() == nil {
		return s, nil
	}
	if c.checkpoint == nil {
		c.checkpoint = f.Guard.Checkpoint(c, channel)
		c.checkpoint.AssumeAllRead()
		cli.Notef("stateless clients share one session with the server, and count as having read everything")
		cli.Notef("hint: with --handshake-only, each client has a session of its own")
	}
	if !f.takePlace() {
		return nil, errTooManySessions
	}
	c.checkpoint.ToolsChanged()
	s := f.newSession(f.life, channel)
	s.checkpoint, s.general, s.translator.shared = c.checkpoint, &s.translator, true
	if err := s.dial(f.life); err != nil {
		<-f.places
		return nil, err
	}
	c.session.Store(s)
	context.AfterFunc(s.life, func() {
		s.close()
		<-f.places
	})
	return s, nil
}

// noteParamHeaders keeps each listed tool that has its arguments repeated in HTTP headers.
func (s *session) noteParamHeaders(definitions []json.RawMessage) {
	for _, definition := range definitions {
		var tool mcp.Tool
		if bytes.Contains(definition, []byte("x-mcp-header")) && json.Unmarshal(definition, &tool) == nil {
			s.headed.Store(tool.Name, &tool)
		} else {
			s.headed.Delete(textOf(objectOf(definition)["name"]))
		}
	}
}

// checkParamHeaders fails if a call's headers say something other than its arguments, to a gateway that reads them.
func (s *session) checkParamHeaders(m message, header http.Header) error {
	tool, known := s.headed.Load(textOf(objectOf(m.fields["params"])["name"]))
	if !known || m.method != callTool {
		return nil
	}
	lookUp := func(name string) (string, bool) { return header.Get(name), len(header.Values(name)) > 0 }
	return mcp.ValidateParamHeadersLookup(lookUp, tool.(*mcp.Tool), m.fields["params"])
}

// A response answers one stateless request. It is a stream only if a notification comes before the answer.
type response struct {
	w       http.ResponseWriter
	streams bool
}

func (r *response) send(data []byte) {
	var m struct {
		Method string
		Error  struct{ Code int }
	}
	_ = json.Unmarshal(data, &m) // a field of the wrong type is as good as absent
	if !r.streams && m.Method == "" {
		r.w.Header().Set("Content-Type", "application/json")
		r.w.WriteHeader(stateless.Status(m.Error.Code))
		_, _ = r.w.Write(data) // the client may have gone
		return
	}
	if !r.streams {
		announceStream(r.w)
		r.streams = true
	}
	writeEvent(r.w, data)
}
