package proxy

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
)

const maxUnplaced = 8

// send takes what the server sends outside any request, and finds the stateless request that can carry it.
func (t *translator) send(data []byte) {
	m, _ := parse(data, distinctFields) // the session has parsed it before
	switch method := mcp.MCPMethod(m.method); {
	case method == mcp.MethodPing && m.isRequest():
		go t.tell(envelope{ID: m.fields["id"], Result: object{}})
	case m.isRequest():
		t.place(m)
	case method == mcp.MethodNotificationMessage:
		if x := t.carrier(); x != nil {
			x.send(data)
		}
	default:
		for listener := range t.listeners.Range {
			listener.(*subscription).offer(m)
		}
	}
}

func (t *translator) finish() {}

// carrier returns a call that is with the server, or nil. The handshake era does not say which call a question
// belongs to. With one client any will do. With several, a guess could put one client's question to another.
func (t *translator) carrier() *exchange {
	var attended, parked []*exchange
	for key, hasLeg := range t.exchanges.Range {
		x := key.(*exchange)
		switch r := t.session.request(x.request.key); {
		case !x.takesInput || r == nil || !r.relayed.Load():
		case hasLeg.(bool):
			attended = append(attended, x)
		default:
			parked = append(parked, x)
		}
	}
	open := slices.Concat(attended, parked)
	othersMayAsk := len(open) > 1 || t.hasAbandoned()
	inDoubt := t.shared && othersMayAsk
	if len(open) == 0 || inDoubt {
		return nil
	}
	return open[0]
}

func (t *translator) hasAbandoned() bool {
	for range t.abandoned.Range {
		return true
	}
	return false
}

// place gives one of the server's questions to a call. If there is only one client, it can wait for the next.
func (t *translator) place(question message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch x := t.carrier(); {
	case x != nil:
		x.send(question.raw)
	case t.shared || len(t.unplaced) >= maxUnplaced:
		go t.decline(question, "it is not clear which stateless request this belongs to")
	default:
		t.unplaced = append(t.unplaced, question)
	}
}

func (t *translator) takeUnplaced() (questions []message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	questions, t.unplaced = t.unplaced, nil
	return questions
}

// A subscription is one open subscriptions/listen.
type subscription struct {
	id     json.RawMessage
	filter object
	uris   []string
	news   chan []byte
}

// listen serves a subscription until its client or the server goes.
func (t *translator) listen(l *leg, capabilities object) {
	sub := subscribe(l, capabilities)
	t.listeners.Store(sub, true)
	t.watch(mcp.MethodResourcesSubscribe, sub.uris)
	defer func() {
		t.listeners.Delete(sub)
		t.watch(mcp.MethodResourcesUnsubscribe, slices.DeleteFunc(slices.Clone(sub.uris), t.isWatched))
	}()
	granted := object{"notifications": rawjson.Encode(sub.filter)}
	l.send(sub.tagged(string(mcp.MethodNotificationSubscriptionsAcknowledged), granted))
	for {
		select {
		case news := <-sub.news:
			l.send(news)
		case <-t.session.life.Done():
			l.answer(object{"_meta": rawjson.Encode(object{mcp.MetaKeySubscriptionID: sub.id})})
			return
		case <-l.life.Done():
			return
		}
	}
}

// subscribe grants as much of what a leg asks for as the server offers.
func subscribe(l *leg, capabilities object) *subscription {
	sub := &subscription{id: l.fields["id"], filter: object{}, news: make(chan []byte, maxBacklog)}
	asked := objectOf(l.params["notifications"])
	offers := func(list, flag string) bool { return string(objectOf(capabilities[list])[flag]) == "true" }
	for _, list := range []string{"tools", "prompts", "resources"} {
		if field := list + "ListChanged"; string(asked[field]) == "true" && offers(list, "listChanged") {
			sub.filter[field] = asked[field]
		}
	}
	if offers("resources", "subscribe") && json.Unmarshal(asked["resourceSubscriptions"], &sub.uris) == nil {
		sub.filter["resourceSubscriptions"] = asked["resourceSubscriptions"]
	}
	return sub
}

// watch tells the server which resources are watched, by requests that meet the session's checks.
func (t *translator) watch(method mcp.MCPMethod, uris []string) {
	for _, uri := range uris {
		id := rawjson.Encode("watch-" + rand.Text())
		t.tell(envelope{ID: id, Method: string(method), Params: object{"uri": rawjson.Encode(uri)}})
	}
}

func (t *translator) isWatched(uri string) bool {
	for listener := range t.listeners.Range {
		if slices.Contains(listener.(*subscription).uris, uri) {
			return true
		}
	}
	return false
}

// offer queues a notification if the subscription asked for it, and its client keeps up.
func (sub *subscription) offer(m message) {
	params := objectOf(m.fields["params"])
	list, ofList := strings.CutSuffix(strings.TrimPrefix(m.method, "notifications/"), "/list_changed")
	listChanged := ofList && sub.filter[list+"ListChanged"] != nil
	updated := m.method == mcp.MethodNotificationResourceUpdated && slices.Contains(sub.uris, textOf(params["uri"]))
	if !listChanged && !updated {
		return
	}
	select {
	case sub.news <- sub.tagged(m.method, params):
	default:
	}
}

func (sub *subscription) tagged(method string, params object) []byte {
	if params == nil {
		params = object{}
	}
	params["_meta"] = rawjson.Encode(object{mcp.MetaKeySubscriptionID: sub.id})
	return envelope{Method: method, Params: params}.bytes()
}
