package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

// Each session may be a process.
const maxSessions = 64

var errTooManySessions = errors.New("there are too many sessions")

// A front serves streamable HTTP.
type front struct {
	*Proxy
	life  context.Context
	end   context.CancelFunc
	hosts []string // its names beyond loopback
	idle  time.Duration

	places   chan struct{} // one is taken for each session, until its server has ended
	sessions sync.Map      // by id
	commons  sync.Map      // by channel
}

// An httpSession is a session with the streams that lead to its client.
type httpSession struct {
	*session
	streams *streams
}

func newFront(ctx context.Context, p *Proxy, hosts []string, idle time.Duration) *front {
	f := &front{Proxy: p, hosts: hosts, idle: idle, places: make(chan struct{}, maxSessions)}
	f.life, f.end = context.WithCancel(ctx)
	return f
}

// shut ends every session, and waits for their servers.
func (f *front) shut() {
	f.end()
	for range maxSessions {
		f.places <- struct{}{}
	}
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch _, known := f.Channels.of(r); {
	case !f.admits(r):
		http.Error(w, signature+"this Host or Origin is not allowed", http.StatusForbidden)
	case !known:
		http.Error(w, signature+"no channel has this token", http.StatusUnauthorized)
	case r.URL.Path != endpoint:
		http.Error(w, signature+"the endpoint is "+endpoint, http.StatusNotFound)
	case r.Method == http.MethodPost:
		f.post(w, r)
	case stateless.HeaderFault(r.Header) != nil:
		turnAway(w, http.StatusBadRequest, faulty(message{}, stateless.HeaderFault(r.Header)))
	case mcp.IsModernProtocol(r.Header.Get(versionHeader)): // that era has no standing stream, and no session to end
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.Method == http.MethodGet:
		if s := f.find(w, r, message{}); s != nil {
			s.streams.serve(w, r, true, func(out outlet) { context.AfterFunc(s.life, out.finish) })
		}
	case r.Method == http.MethodDelete:
		if s := f.find(w, r, message{}); s != nil {
			s.end(nil)
		}
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
}

func (f *front) post(w http.ResponseWriter, r *http.Request) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		turnAway(w, http.StatusUnsupportedMediaType, failure(message{}, mcp.INVALID_REQUEST, "send application/json"))
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err != nil {
		const why = "the message is cut off, or longer than 16 MiB"
		turnAway(w, http.StatusRequestEntityTooLarge, failure(message{}, mcp.INVALID_REQUEST, why))
		return
	}
	m, refusal := parseClient(body)
	read, unknown := stateless.Read(m.method, m.fields["params"], r.Header), stateless.HeaderFault(r.Header)
	var s *httpSession
	switch {
	case refusal != nil:
		f.Audit.rejected("", *refusal)
		turnAway(w, http.StatusBadRequest, *refusal)
	case unknown != nil:
		f.rejectFaulty(w, m, unknown)
	case read.InEra():
		f.postStateless(w, r, m, read)
	case m.method == initialize && r.Header.Get(sessionHeader) == "":
		s = f.openSession(w, r, m)
	default:
		s = f.find(w, r, m)
	}
	switch {
	case s == nil:
	case m.isRequest():
		s.streams.serve(w, r, false, func(out outlet) { s.fromClient(m, out) })
	default:
		s.streams.touch()
		s.fromClient(m, s.streams)
		w.WriteHeader(http.StatusAccepted)
	}
}

// openSession opens a session. Like find, it answers the request itself if it returns nil.
func (f *front) openSession(w http.ResponseWriter, r *http.Request, m message) *httpSession {
	if !f.takePlace() {
		turnAway(w, http.StatusServiceUnavailable, failure(m, mcp.INTERNAL_ERROR, errTooManySessions.Error()))
		return nil
	}
	s := &httpSession{streams: &streams{}}
	channel, _ := f.Channels.of(r)
	var err error
	if s.session, err = f.open(f.life, s.streams, channel); err != nil {
		<-f.places
		cli.Notef("%s", err)
		turnAway(w, http.StatusBadGateway, failure(m, mcp.INTERNAL_ERROR, redact.Line(err.Error(), 500)))
		return nil
	}
	id := rand.Text()
	s.streams.whenIdle(f.idle, func() { s.end(nil) })
	f.sessions.Store(id, s)
	context.AfterFunc(s.life, func() {
		f.sessions.Delete(id)
		s.close()
		<-f.places
	})
	w.Header().Set(sessionHeader, id)
	return s
}

func (f *front) takePlace() bool {
	select {
	case f.places <- struct{}{}:
		return true
	default:
		return false
	}
}

func (f *front) find(w http.ResponseWriter, r *http.Request, m message) *httpSession {
	id := r.Header.Get(sessionHeader)
	found, _ := f.sessions.Load(id)
	s, _ := found.(*httpSession)
	switch channel, _ := f.Channels.of(r); {
	case id == "":
		turnAway(w, http.StatusBadRequest, failure(m, mcp.INVALID_REQUEST, "there is no session; open one with initialize"))
	case s == nil || s.life.Err() != nil || s.channel != channel:
		turnAway(w, http.StatusNotFound, failure(m, mcp.INVALID_REQUEST, "the session has ended"))
	default:
		return s
	}
	return nil
}

func turnAway(w http.ResponseWriter, status int, answer envelope) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(answer.bytes()) //nolint:gosec // it is JSON, and is labelled so
}
