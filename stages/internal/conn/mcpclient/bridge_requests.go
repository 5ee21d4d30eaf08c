package mcpclient

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/conn"
)

// translate acts on a message from the client once the bridge is in use. The stateless era has no place for the
// client's other notifications, which are dropped.
func (b *bridge) translate(m envelope, over func(error)) {
	switch {
	case m.Method == "":
		b.deliver(m)
	case m.Method == mcp.MethodNotificationCancelled:
		if cancel, open := b.cancels.Load(string(encode(m.Params["requestId"]))); open {
			cancel.(context.CancelFunc)()
		}
	case m.ID == nil:
	case m.Method == mcp.MethodResourcesSubscribe || m.Method == mcp.MethodResourcesUnsubscribe:
		b.subscribe(m)
	case m.Method == mcp.MethodPing || m.Method == mcp.MethodSetLogLevel: // that era has neither
		b.to.Receive(envelope{ID: m.ID, Result: encode(object{})}.bytes())
	default:
		ctx, cancel := context.WithCancel(b.life)
		b.cancels.Store(string(encode(m.ID)), cancel)
		go func() {
			answer, err := b.carry(ctx, m)
			b.cancels.Delete(string(encode(m.ID)))
			cancel()
			if err != nil {
				over(err)
				return
			}
			b.to.Receive(envelope{ID: m.ID, Result: answer.Result, Error: answer.Error}.bytes())
		}()
	}
}

// isStateless reports whether a request is of the stateless era.
func (e envelope) isStateless() bool {
	var version string
	_ = json.Unmarshal(rawjson.ObjectOf(e.Params["_meta"])[mcp.MetaKeyProtocolVersion], &version) // most have none
	return mcp.IsModernProtocol(version)
}

// withoutEra returns a stateless request as the handshake era would have it.
func (e envelope) withoutEra() envelope {
	meta := rawjson.ObjectOf(e.Params["_meta"])
	for _, key := range []string{
		mcp.MetaKeyProtocolVersion, mcp.MetaKeyClientCapabilities, mcp.MetaKeyClientInfo, mcp.MetaKeyLogLevel,
	} {
		delete(meta, key)
	}
	e.Params["_meta"] = encode(meta)
	if len(meta) == 0 {
		delete(e.Params, "_meta")
	}
	delete(e.Params, "inputResponses")
	return e
}

// carry takes a request to the server, and the server's questions to the client, until there is a final answer.
// A stateless client takes those rounds itself.
func (b *bridge) carry(ctx context.Context, m envelope) (envelope, error) {
	params, meta := object{}, rawjson.ObjectOf(m.Params["_meta"])
	maps.Copy(params, m.Params)
	isStateless := m.isStateless()
	if !isStateless {
		maps.Copy(meta, *b.meta.Load())
	}
	params["_meta"] = encode(meta)
	for asks := 0; asks < maxAsks; {
		answer, err := b.askServer(ctx, m.Method, params)
		if m.Method == mcp.MethodToolsList {
			b.noteTools(answer.Result)
		}
		if _, needsInput := inputNeeded(answer.Result); err != nil || !needsInput || isStateless {
			return answer, err
		}
		result := rawjson.ObjectOf(answer.Result)
		requests, responses := rawjson.ObjectOf(result["inputRequests"]), object{}
		for _, key := range slices.Sorted(maps.Keys(requests)) {
			response, err := b.askClient(ctx, requests[key])
			if err != nil || response.Error != nil {
				return response, err
			}
			responses[key] = response.Result
		}
		if len(requests) > 0 {
			asks++
		} else if !pause(ctx, streamPause) { // it only wants to be called again later
			return answer, ctx.Err()
		}
		params["inputResponses"], params["requestState"] = encode(responses), result["requestState"]
		maps.DeleteFunc(params, func(_ string, value json.RawMessage) bool { return value == nil })
	}
	return envelope{}, errors.New("it goes on asking for input")
}

// askClient puts one of the server's input requests as a request of the server's own.
func (b *bridge) askClient(ctx context.Context, request json.RawMessage) (envelope, error) {
	var question envelope
	if err := json.Unmarshal(request, &question); err != nil {
		return envelope{}, err
	}
	return b.roundTrip(ctx, func(id json.RawMessage, _ func(error)) {
		if question.Params["url"] != nil && question.Params["elicitationId"] == nil {
			question.Params["elicitationId"] = id // the handshake era requires one
		}
		b.to.Receive(envelope{ID: id, Method: question.Method, Params: question.Params}.bytes())
	})
}

func (b *bridge) askServer(ctx context.Context, method mcp.MCPMethod, params object) (envelope, error) {
	if overHTTP, is := b.Wire.(*httpWire); is && !overHTTP.sse {
		return b.roundTrip(ctx, func(id json.RawMessage, giveUp func(error)) {
			message := envelope{ID: id, Method: method, Params: params}.bytes()
			_, err := overHTTP.exchange(ctx, http.MethodPost, message, b.headers(method, params))
			if status, refused := errors.AsType[statusError](err); refused {
				overHTTP.receive(status.body)
			}
			giveUp(cmp.Or(err, errNoAnswer))
		})
	}
	var sent json.RawMessage
	answer, err := b.roundTrip(ctx, func(id json.RawMessage, giveUp func(error)) {
		sent = id
		b.Wire.Send(envelope{ID: id, Method: method, Params: params}.bytes(), giveUp)
	})
	if errors.Is(err, context.Canceled) && b.life.Err() == nil {
		b.Wire.Send(envelope{Method: mcp.MethodNotificationCancelled, Params: object{"requestId": sent}}.bytes(), nil)
	}
	return answer, err
}

// roundTrip has send make a request under a new id, and waits for the answer.
func (b *bridge) roundTrip(ctx context.Context, send func(id json.RawMessage, giveUp func(error))) (envelope, error) {
	id, answers := encode("bridge-"+rand.Text()), make(chan envelope, 1)
	b.waiting.Store(string(id), answers)
	defer b.waiting.Delete(string(id))
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	send(id, giveUp)
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
	}
	if len(answers) > 0 { // it came just before the end
		return <-answers, nil
	}
	return envelope{}, context.Cause(ctx)
}

// deliver reports whether the message answers one of the bridge's own requests, and hands it over.
func (b *bridge) deliver(m envelope) bool {
	answers, waits := b.waiting.LoadAndDelete(string(m.ID))
	if waits {
		answers.(chan envelope) <- m
	}
	return waits
}

func (b *bridge) noteTools(page json.RawMessage) {
	var listed struct{ Tools []mcp.Tool }
	_ = json.Unmarshal(page, &listed) // the server refuses a call that lacks a header
	for _, tool := range listed.Tools {
		b.tools.Store(tool.Name, &tool)
	}
}

// headers returns the parts of a request that the stateless era repeats in HTTP headers.
func (b *bridge) headers(method mcp.MCPMethod, params object) http.Header {
	encoded, header := encode(params), http.Header{}
	values := mcp.StandardHeaders(conn.Version(events.Stateless), method, encoded)
	name, _ := mcp.ExtractHeaderName(method, encoded)
	if tool, known := b.tools.Load(name); known && method == mcp.MethodToolsCall {
		maps.Copy(values, mcp.GenerateParamHeaders(tool.(*mcp.Tool), encoded))
	}
	for key, value := range values {
		header.Set(key, value)
	}
	return header
}
