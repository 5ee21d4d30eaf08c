package agent

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

const maxMessageBytes = 4 << 20

// A server speaks streamable HTTP for one conversation, in either era, with no session and no stream.
// The MCP library's own would decode the definitions, and lose parts of them.
type server struct {
	url, path string
	shown     events.Surface
	calls     chan pending
	listed    atomic.Bool
	http      *http.Server
}

// A pending call waits for the view's reply.
type pending struct {
	events.Call
	reply chan<- reply.Reply
}

func serve(shown events.Surface) (*server, error) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{path: "/" + strings.ToLower(rand.Text()) + "/mcp", shown: shown, calls: make(chan pending)}
	s.url = "http://" + socket.Addr().String() + s.path
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(socket) }() // it ends when closed
	return s, nil
}

func (s *server) close() { _ = s.http.Close() }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !fromThisMachine(r):
		http.Error(w, "droptest: this Host or Origin is not allowed", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(strings.TrimSuffix(r.URL.Path, "/")), []byte(s.path)) != 1:
		http.NotFound(w, r)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
	default:
		s.post(w, r)
	}
}

// fromThisMachine keeps web pages out: those of another origin, and those whose own name has been pointed at loopback.
func fromThisMachine(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	sameOrigin := origin == "" || strings.EqualFold(origin, "http://"+r.Host)
	return sameOrigin && target.Loopback((&url.URL{Host: r.Host}).Hostname())
}

func (s *server) post(w http.ResponseWriter, r *http.Request) {
	var m request
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err == nil {
		err = schemas.Unmarshal(body, &m)
	}
	out, status := response{Version: mcp.JSONRPC_VERSION, ID: m.ID}, http.StatusBadRequest
	var raw struct{ Params json.RawMessage }
	_ = json.Unmarshal(body, &raw) // it has been tried above
	read, unknown := stateless.Read(string(m.Method), raw.Params, r.Header), stateless.HeaderFault(r.Header)
	switch {
	case err != nil:
		const hint = "send one JSON-RPC message of at most 4 MiB, with any arguments as an object"
		out.Error = &rpcError{Code: mcp.INVALID_REQUEST, Message: hint}
	case unknown != nil:
		out.Error = unknown
	case m.ID == nil || m.Method == "": // a notification, or a response
		w.WriteHeader(http.StatusAccepted)
		return
	case read.InEra():
		status = s.answerStateless(r.Context(), m, read, &out)
	default:
		status = http.StatusOK
		out.Result, out.Error = s.answer(r.Context(), m)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(out) // the agent may have gone
}

// answerStateless fills in the response to a request of the stateless era, and returns its HTTP status.
func (s *server) answerStateless(ctx context.Context, m request, read stateless.Request, out *response) int {
	out.Error = read.Fault()
	if out.Error != nil {
		return stateless.FaultStatus(out.Error)
	}
	result, refusal := s.answer(ctx, m)
	if refusal != nil {
		out.Error = refusal
		return stateless.Status(refusal.Code)
	}
	out.Result = inStatelessEra(m.Method, result)
	return http.StatusOK
}

// call waits for the call's turn, and then for its reply.
func (s *server) call(ctx context.Context, call events.Call) reply.Reply {
	replies := make(chan reply.Reply, 1)
	select {
	case s.calls <- pending{call, replies}:
		return <-replies
	case <-ctx.Done():
		return reply.Failed(reply.Withheld, events.AgentFailed.With("the conversation is over"))
	}
}
