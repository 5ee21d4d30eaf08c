package proxy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

const (
	initialize = "initialize"
	callTool   = "tools/call"
	listTools  = "tools/list"
	cancelled  = "notifications/cancelled"
)

// The answers to these requests are the server's own words, or empty. The answer to any other is untrusted content.
// That includes a list of resources and a completion, which hold the names of files and records.
var contentFree = []string{
	initialize, "ping", listTools, "prompts/list", "resources/templates/list",
	"resources/subscribe", "resources/unsubscribe", "logging/setLevel",
}

// parseClient reads a message from the client. If it may not be relayed, it returns the error to answer with.
func parseClient(data []byte) (message, *envelope) {
	m, err := parse(data, unambiguous)
	switch {
	case errors.Is(err, errNotJSON):
		return m, new(failure(m, mcp.PARSE_ERROR, err.Error()))
	case err != nil:
		return m, new(failure(m, mcp.INVALID_REQUEST, err.Error()))
	case m.method != "" && m.key == "" && !strings.HasPrefix(m.method, "notifications/"):
		return m, new(failure(m, mcp.INVALID_REQUEST, "a request needs an id"))
	case misspelt(m.method):
		return m, new(failure(m, mcp.METHOD_NOT_FOUND, "there is no such method"))
	}
	return m, nil
}

// misspelt reports whether a lenient server might take a method for one that the guard has to see.
func misspelt(method string) bool {
	unprintable := func(r rune) bool { return r <= ' ' || r > '~' }
	resembles := func(name string) bool { return method != name && strings.EqualFold(method, name) }
	return strings.ContainsFunc(method, unprintable) || resembles(callTool) || resembles(listTools) ||
		slices.ContainsFunc(fetching, resembles)
}

// fromClient acts on one message. Whatever concerns a request goes back through out.
func (s *session) fromClient(m message, out outlet) {
	switch {
	case m.isRequest():
		s.begin(m, out)
	case m.method == cancelled:
		s.cancel(m)
	case m.method == string(mcp.MethodNotificationInitialized) && s.handedBack.Load(): // the server has had it
	case !s.questions.deliver(m):
		s.wire.Send(m.raw, nil)
	}
}

// cancel ends a request, and tells the server only if it has seen it.
func (s *session) cancel(m message) {
	r := s.request(keyOf(objectOf(m.fields["params"])["requestId"]))
	if r == nil {
		return
	}
	s.settle(r, nil)
	if r.relayed.Load() {
		s.wire.Send(m.raw, nil)
	}
}

func (s *session) begin(m message, out outlet) {
	r := &request{message: m, params: objectOf(m.fields["params"]), out: out}
	_, r.stateless = out.(*exchange)
	r.progress = keyOf(objectOf(r.params["_meta"])["progressToken"])
	r.life, r.end = context.WithCancel(s.life)
	_, taken := s.requests.LoadOrStore(m.key, r)
	switch {
	case taken:
		r.end()
		out.send(failure(m, mcp.INVALID_REQUEST, "another request has this id").bytes())
		out.finish()
	case s.life.Err() != nil:
		s.fail(r, context.Cause(s.life))
	case m.method == callTool:
		s.call(r)
	case m.method == initialize:
		s.greet(r)
	default:
		if !slices.Contains(contentFree, m.method) {
			r.reads = events.Call{Resource: cmp.Or(textOf(r.params["uri"]), m.method)}
		}
		if s.admits(r) {
			s.relay(r)
		}
	}
}

// greet notes whether the client can show a form, and keeps the handshake to a version that has sessions.
func (s *session) greet(r *request) {
	s.canAsk.Store(showsForms(objectOf(objectOf(r.params["capabilities"])["elicitation"])))
	if s.translator.handBack(r) {
		s.handedBack.Store(true)
		return
	}
	if mcp.IsModernProtocol(textOf(r.params["protocolVersion"])) {
		r.setParam("protocolVersion", mcp.LATEST_LEGACY_PROTOCOL_VERSION)
	}
	s.relay(r)
}

// faultIn returns why a request of the stateless era cannot be served, or nil.
func (p *Proxy) faultIn(r stateless.Request) *mcp.JSONRPCErrorDetails {
	switch {
	case !p.HandshakeOnly:
		return r.Fault()
	case r.Method == mcp.MethodServerDiscover: // a client that hears this falls back to the handshake
		return &mcp.JSONRPCErrorDetails{Code: mcp.METHOD_NOT_FOUND, Message: "open with initialize"}
	}
	return stateless.Unsupported(r.Version, mcp.LegacyProtocolVersions())
}
