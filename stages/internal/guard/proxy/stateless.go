package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

// A translator stands between stateless clients and a session, to which it is a client of the handshake era.
// So each call meets the same checks in either era.
type translator struct {
	session *session
	shared  bool        // its requests may come from different clients
	inUse   atomic.Bool // it greeted the server, and so takes what the server sends outside a request

	greeting sync.Mutex
	welcome  atomic.Pointer[object] // the result of initialize, as the client may see it

	exchanges sync.Map // for each that is not over, whether it has a leg
	parked    sync.Map // each that waits for the client's input, by its requestState
	abandoned sync.Map // the key of each call that a shared server may still be working on
	count     atomic.Int64
	listeners sync.Map // each open subscription, as a key

	mu       sync.Mutex
	unplaced []message // the server's questions that came while no call was open
}

// A leg is one request of a stateless client. A call that needs input takes several.
type leg struct {
	message
	stateless.Meta
	params object
	life   context.Context // it ends if the client gives up
	send   func(message []byte)
}

func newLeg(life context.Context, m message, meta stateless.Meta, send func([]byte)) *leg {
	return &leg{message: m, Meta: meta, params: objectOf(m.fields["params"]), life: life, send: send}
}

func (l *leg) answer(result object) {
	stateless.Complete(mcp.MCPMethod(l.method), result)
	l.send(envelope{ID: l.fields["id"], Result: result}.bytes())
}

func (l *leg) refuse(code int, why string) { l.send(failure(l.message, code, why).bytes()) }

// faulty returns the error that answers m with a fault in its version or headers.
func faulty(m message, fault *mcp.JSONRPCErrorDetails) envelope {
	e := failure(m, fault.Code, fault.Message)
	e.Error.Data = fault.Data
	return e
}

// serve returns once it has answered a sound request, or the client has given up.
func (t *translator) serve(l *leg) {
	welcome, err := t.greet(l)
	switch method := mcp.MCPMethod(l.method); {
	case err != nil:
		l.send(unanswered(l.message, err).bytes())
	case method == mcp.MethodServerDiscover:
		l.answer(discoveryOf(welcome))
	case method == mcp.MethodSubscriptionsListen:
		t.listen(l, objectOf(welcome["capabilities"]))
	case textOf(l.params["requestState"]) != "":
		t.resume(l)
	default:
		t.start(l)
	}
}

// What the guard tells a server that it can do for clients whom it cannot tell apart. Roots are left out, since
// one client's would hold for all.
var sharedCapabilities = json.RawMessage(`{"elicitation":{"form":{},"url":{}},"sampling":{}}`)

// greet opens the server's session, unless that has been done. It asks for the stateless era, as the client did.
func (t *translator) greet(l *leg) (object, error) {
	t.greeting.Lock()
	defer t.greeting.Unlock()
	if welcome := t.welcome.Load(); welcome != nil {
		return *welcome, nil
	}
	hello := object{
		"protocolVersion": rawjson.Encode(conn.Version(events.Stateless)),
		"capabilities":    rawjson.Encode(l.Capabilities),
		"clientInfo":      l.Client,
	}
	if t.shared {
		hello["capabilities"] = sharedCapabilities
	}
	if t.shared || objectOf(l.Client) == nil {
		hello["clientInfo"] = rawjson.Encode(mcp.Implementation{Name: "droptest-guard", Version: cli.Build()})
	}
	s := t.session
	t.inUse.Store(true)
	ctx, cancel := context.WithTimeout(s.life, lookUpTimeout)
	defer cancel()
	m, err := s.lookUp(ctx, initialize, hello)
	if err == nil && objectOf(m.fields["result"]) == nil {
		err = errors.New("it refused to open a session: " + textOf(objectOf(m.fields["error"])["message"]))
	}
	if err == nil {
		err = s.showMetadata(initialize, &m)
	}
	if err != nil {
		t.inUse.Store(false)
		return nil, err
	}
	s.wire.Send(envelope{Method: string(mcp.MethodNotificationInitialized)}.bytes(), nil)
	return objectOf(m.fields["result"]), nil
}

// handBack answers the initialize of a client that has tried the stateless era, and turned to the older one.
// It reports false if the server is yet to be greeted.
func (t *translator) handBack(r *request) bool {
	t.greeting.Lock()
	defer t.greeting.Unlock()
	if !t.inUse.Swap(false) {
		return false
	}
	welcome := objectOf(rawjson.Encode(t.welcome.Load()))
	if mcp.IsModernProtocol(textOf(welcome["protocolVersion"])) {
		welcome["protocolVersion"] = rawjson.Encode(mcp.NegotiateLegacyVersion(textOf(r.params["protocolVersion"])))
	}
	t.session.settle(r, envelope{ID: r.fields["id"], Result: welcome}.bytes())
	return true
}

func discoveryOf(welcome object) object {
	capabilities := objectOf(welcome["capabilities"])
	if capabilities == nil {
		capabilities = object{}
	}
	delete(capabilities, "tasks") // the stateless era has other tasks, as an extension
	server := objectOf(welcome["serverInfo"])
	if server == nil {
		server = objectOf(rawjson.Encode(mcp.Implementation{Name: "server"}))
	}
	return objectOf(rawjson.Encode(stateless.Discovered(server, capabilities, textOf(welcome["instructions"]))))
}
