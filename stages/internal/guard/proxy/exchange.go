package proxy

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
)

const maxExchanges = 1024

// An exchange is a stateless client's call from its first leg to its result. The session sees it as one request,
// whose outlet it is.
type exchange struct {
	translator *translator
	request    message  // as the session was given it, under an id that no other client has
	digest     [32]byte // of what the client asked for
	takesInput bool

	mu    sync.Mutex
	queue []message // for the client
	wake  chan struct{}

	// These belong to whoever has the exchange: its leg, or else the list of parked ones.
	asked  message // a question, or the server's input-required result
	expiry *time.Timer
}

// The only requests that may be answered with a call for input.
var takeInput = []string{callTool, "prompts/get", "resources/read"}

// start hands a new request to the session.
func (t *translator) start(l *leg) {
	x := &exchange{translator: t, takesInput: slices.Contains(takeInput, l.method), wake: make(chan struct{}, 1)}
	id, params := rawjson.Encode("call-"+rand.Text()), maps.Clone(l.params)
	if l.Progress != nil { // two clients may well choose the same token
		meta := objectOf(params["_meta"])
		meta["progressToken"] = id
		params["_meta"] = rawjson.Encode(meta)
	}
	x.request = message{fields: maps.Clone(l.fields), method: l.method, key: keyOf(id)}
	x.request.fields["id"] = id
	x.request.set("params", params)
	if t.count.Add(1) > maxExchanges {
		t.count.Add(-1)
		l.refuse(mcp.INTERNAL_ERROR, "there are too many open requests")
		return
	}
	t.exchanges.Store(x, true)
	if x.takesInput {
		x.queue = t.takeUnplaced()
	}
	t.session.fromClient(x.request, x)
	x.follow(l)
}

func (x *exchange) send(data []byte) {
	m := message{raw: data, fields: objectOf(data)}
	m.method, m.key = textOf(m.fields["method"]), keyOf(m.fields["id"])
	x.mu.Lock()
	defer x.mu.Unlock()
	if m.key == "" && len(x.queue) >= maxBacklog {
		return
	}
	x.queue = append(x.queue, m)
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

func (x *exchange) finish() {}

func (x *exchange) next() (m message, found bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.queue) == 0 {
		return message{}, false
	}
	m, x.queue = x.queue[0], x.queue[1:]
	return m, true
}

// follow passes on what comes for the exchange, until the leg has its answer.
func (x *exchange) follow(l *leg) {
	for {
		m, found := x.next()
		switch {
		case !found:
			select {
			case <-x.wake:
			case <-l.life.Done():
				x.abandon()
				return
			}
		case m.isRequest() && !l.canAnswer(m):
			go x.translator.decline(m, "this client cannot answer it")
		case m.isRequest() || needsInput(m):
			x.park(l, m)
			return
		case m.method != "":
			l.notify(m)
		default:
			x.forget()
			l.conclude(m)
			return
		}
	}
}

func (x *exchange) forget() {
	if _, open := x.translator.exchanges.LoadAndDelete(x); open {
		x.translator.count.Add(-1)
	}
}

// abandon cancels the request, and leaves the server waiting for no answer.
func (x *exchange) abandon() {
	x.cancel()
	if x.asked.isRequest() {
		x.translator.decline(x.asked, "the client gave no answer")
	}
	for m, found := x.next(); found; m, found = x.next() {
		if m.isRequest() {
			x.translator.decline(m, "the client has gone")
		}
	}
}

// cancel ends the request. A server may work on regardless, and ask about it. So where there are other clients, a call
// that the server has seen counts as open until it is answered, or for as long as a question would.
func (x *exchange) cancel() {
	t, key := x.translator, x.request.key
	r := t.session.request(key)
	mayAsk := t.shared && x.takesInput && r != nil
	if mayAsk {
		t.abandoned.Store(key, true)
	}
	x.forget()
	t.tell(envelope{Method: cancelled, Params: object{"requestId": x.request.fields["id"]}})
	if mayAsk && r.relayed.Load() {
		time.AfterFunc(t.session.Patience, func() { t.abandoned.Delete(key) })
	} else {
		t.abandoned.Delete(key)
	}
}

// tell gives the session a notification or an answer, as a client of the handshake era would.
func (t *translator) tell(e envelope) {
	if m, refusal := parseClient(e.bytes()); refusal == nil {
		t.session.fromClient(m, t)
	}
}

func (t *translator) decline(question message, why string) {
	t.tell(failure(question, mcp.INTERNAL_ERROR, why))
}

// notify passes on progress and log lines, if the leg asked for them.
func (l *leg) notify(m message) {
	params := objectOf(m.fields["params"])
	switch method := mcp.MCPMethod(m.method); {
	case method == mcp.MethodNotificationProgress && l.Progress != nil:
		params["progressToken"] = l.Progress
		m.set("params", params)
		l.send(m.raw)
	case method == mcp.MethodNotificationMessage && mcp.LoggingLevel(textOf(params["level"])).ShouldSendTo(l.LogLevel):
		l.send(m.raw)
	}
}

// conclude gives the leg the session's final answer, in the form of the stateless era.
func (l *leg) conclude(m message) {
	if result := objectOf(m.fields["result"]); result != nil {
		l.answer(result)
		return
	}
	var code int
	if fault := objectOf(
		m.fields["error"],
	); json.Unmarshal(fault["code"], &code) == nil &&
		code == mcp.RESOURCE_NOT_FOUND {
		fault["code"] = rawjson.Encode(mcp.INVALID_PARAMS)
		m.fields["error"] = rawjson.Encode(fault)
	}
	m.set("id", l.fields["id"])
	l.send(m.raw)
}
