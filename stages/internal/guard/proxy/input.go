package proxy

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas"
)

// The name of a question in inputRequests, unless a stateless server has named it.
const questionKey = "question"

// needsInput reports whether a server's response is an input-required result.
func needsInput(m message) bool {
	result := m.fields["result"]
	return bytes.Contains(result, []byte(mcp.ResultTypeInputRequired)) && // which spares decoding most
		textOf(objectOf(result)["resultType"]) == string(mcp.ResultTypeInputRequired)
}

// canAnswer reports whether the client has declared the capability that a question needs.
func (l *leg) canAnswer(question message) bool {
	switch mcp.MCPMethod(question.method) {
	case mcp.MethodElicitationCreate:
		modes := objectOf(l.Capabilities["elicitation"])
		if textOf(objectOf(question.fields["params"])["mode"]) == "url" {
			return modes["url"] != nil
		}
		return showsForms(modes)
	case mcp.MethodSamplingCreateMessage:
		return l.Capabilities["sampling"] != nil
	case mcp.MethodListRoots:
		return l.Capabilities["roots"] != nil
	}
	return false
}

// digest stands for a request, less what may differ from one leg to the next.
func (l *leg) digest() [32]byte {
	params := maps.Clone(l.params)
	for _, key := range []string{"_meta", "inputResponses", "requestState"} {
		delete(params, key)
	}
	var tree any
	if schemas.Unmarshal(rawjson.Encode(params), &tree) != nil { // a tree makes the order of keys immaterial
		tree = params
	}
	return sha256.Sum256(rawjson.Encode([]any{l.method, tree}))
}

// park answers a leg with a call for input, and keeps the exchange for the client's retry.
//
// The requestState is a random name for the exchange, and holds nothing. So it cannot be forged, it works once, and
// the call that goes ahead is the one that the operator was shown. A server's own state never leaves the guard.
func (x *exchange) park(l *leg, asked message) {
	t, state := x.translator, rand.Text()
	result := object{"resultType": rawjson.Encode(mcp.ResultTypeInputRequired), "requestState": rawjson.Encode(state)}
	if asked.isRequest() {
		question := object{"method": asked.fields["method"], "params": json.RawMessage("{}")}
		if params := asked.fields["params"]; params != nil {
			question["params"] = params
		}
		result["inputRequests"] = rawjson.Encode(map[string]object{questionKey: question})
	} else if requests := objectOf(asked.fields["result"])["inputRequests"]; requests != nil {
		result["inputRequests"] = requests
	}
	x.mu.Lock()
	x.asked, x.digest = asked, l.digest()
	// It outlasts the question, so that a late answer is told why it did not count.
	x.expiry = time.AfterFunc(2*t.session.Patience, func() {
		if t.parked.CompareAndDelete(state, x) {
			x.abandon()
		}
	})
	t.exchanges.Store(x, false)
	t.parked.Store(state, x)
	x.mu.Unlock()
	l.send(envelope{ID: l.fields["id"], Result: result}.bytes())
}

// resume takes up the exchange that a retry names.
func (t *translator) resume(l *leg) {
	x := t.unpark(l)
	if x == nil {
		const why = "the requestState is unknown, used up or for another request; make the request again without it"
		refusal := failure(l.message, mcp.INVALID_PARAMS, why)
		t.session.Audit.rejected(t.session.name, refusal)
		l.send(refusal.bytes())
		return
	}
	asked, response := x.asked, objectOf(objectOf(l.params["inputResponses"])[questionKey])
	x.asked = message{}
	switch {
	case !asked.isRequest():
		t.session.retry(x.request.key, l.params["inputResponses"], objectOf(asked.fields["result"])["requestState"])
	case response == nil:
		x.park(l, asked)
		return
	default:
		t.tell(envelope{ID: asked.fields["id"], Result: response})
	}
	x.follow(l)
}

// unpark returns nil unless the leg repeats the request of the exchange that it names. It returns each only once.
func (t *translator) unpark(l *leg) *exchange {
	state := textOf(l.params["requestState"])
	found, known := t.parked.Load(state)
	if !known {
		return nil
	}
	x := found.(*exchange)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.digest != l.digest() || !t.parked.CompareAndDelete(state, x) {
		return nil
	}
	x.expiry.Stop()
	t.exchanges.Store(x, true)
	return x
}

// retry gives a stateless server the input that it asked for. The call is the one that has been decided already.
func (s *session) retry(key string, responses, state json.RawMessage) {
	r := s.request(key)
	if r == nil { // it has failed meanwhile, and its exchange has been told
		return
	}
	params := maps.Clone(r.params)
	params["inputResponses"], params["requestState"] = responses, state
	maps.DeleteFunc(params, func(_ string, value json.RawMessage) bool { return value == nil })
	again := envelope{ID: r.fields["id"], Method: r.method, Params: params}
	s.wire.Send(again.bytes(), func(why error) { s.fail(r, why) })
}
