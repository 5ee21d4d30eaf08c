package mcpclient

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
)

// A lease is one of a [renewer]'s sessions with the server.
type lease struct {
	renewer *renewer
	wire    Wire
	life    context.Context
	end     context.CancelCauseFunc
	greeted atomic.Bool

	// prefix starts the ids of the server's questions, except in the first session. A server counts them from the
	// start in each session, so a late yes to an old question could otherwise answer a new one.
	prefix string

	open sync.Map // a function that fails each request, by id, until it is answered
	own  sync.Map // a channel for the answer to each request of restore, by id
}

// idKey returns an id in one spelling, however its string is escaped.
func idKey(id json.RawMessage) string {
	var text string
	if json.Unmarshal(id, &text) == nil {
		return `"` + text
	}
	return string(id)
}

func (l *lease) request(h heading, message []byte, over func(error)) {
	key, fail := idKey(h.ID), &over
	l.open.Store(key, fail)
	giveUp := func(why error) {
		if l.open.CompareAndDelete(key, fail) {
			over(why)
		}
	}
	if l.life.Err() != nil {
		giveUp(context.Cause(l.life))
		return
	}
	l.wire.Send(message, giveUp)
}

// tell passes on a notification, or an answer to a question that was put in this session.
func (l *lease) tell(h heading, message []byte) {
	if h.Method == mcp.MethodNotificationCancelled {
		l.open.Delete(idKey(rawjson.ObjectOf(rawjson.ObjectOf(message)["params"])["requestId"]))
	}
	if h.isAnswer() && l.prefix != "" {
		id, isOurs := strings.CutPrefix(idKey(h.ID), `"`+l.prefix)
		if !isOurs || !json.Valid([]byte(id)) {
			return
		}
		answer := rawjson.ObjectOf(message)
		answer["id"] = json.RawMessage(id)
		message = encode(answer)
	}
	if l.life.Err() == nil {
		l.wire.Send(message, nil)
	}
}

// Receive takes one message from the session's wire.
func (l *lease) Receive(message []byte) {
	h := headingOf(message)
	switch {
	case h.isAnswer():
		l.open.Delete(idKey(h.ID))
		if answers, waits := l.own.LoadAndDelete(idKey(h.ID)); waits {
			answers.(chan object) <- rawjson.ObjectOf(message)
			return
		}
	case l.life.Err() != nil: // nobody could answer it
		return
	case l.prefix != "":
		message = l.withPrefix(h, message)
	}
	l.renewer.to.Receive(message)
}

func (l *lease) withPrefix(h heading, message []byte) []byte {
	fields := rawjson.ObjectOf(message)
	switch {
	case h.ID != nil:
		fields["id"] = encode(l.prefix + string(h.ID))
	case h.Method == mcp.MethodNotificationCancelled:
		params := rawjson.ObjectOf(fields["params"])
		params["requestId"] = encode(l.prefix + string(params["requestId"]))
		fields["params"] = encode(params)
	default:
		return message
	}
	return encode(fields)
}

// Lost ends the session. The client hears of it only if no other can take its place.
func (l *lease) Lost(why error) {
	if l.life.Err() != nil {
		return
	}
	l.end(why)
	if isFirst := l.prefix == ""; isFirst && !l.renewable() && !l.wasProbed() {
		l.renewer.to.Lost(why)
	}
	if errors.Is(why, errSessionEnded) { // each request has an HTTP reply of its own to wait for
		return
	}
	for key := range l.open.Range {
		if fail, open := l.open.LoadAndDelete(key); open {
			go (*fail.(*func(error)))(why)
		}
	}
}

func (l *lease) renewable() bool {
	_, ofProcess := errors.AsType[processError](context.Cause(l.life))
	return l.greeted.Load() && !ofProcess
}

// wasProbed reports whether all that the server has been asked for is the stateless era.
func (l *lease) wasProbed() bool {
	hello := l.renewer.hello.Load()
	return !l.greeted.Load() && hello != nil && prefersStateless(*hello)
}

// restore greets the server as the client did, and repeats the client's settings.
func (l *lease) restore() error {
	welcome, err := l.ask(*l.renewer.hello.Load())
	if err != nil {
		return err
	}
	var version string
	_ = json.Unmarshal(welcome["protocolVersion"], &version) // without one, no header names it
	l.greeted.Store(true)
	l.wire.Agreed(version)
	l.wire.Send(envelope{Method: mcp.MethodNotificationInitialized}.bytes(), nil)
	for _, setting := range l.renewer.settings.Range {
		_, _ = l.ask(setting.(envelope)) // the old session may have refused it too
	}
	return nil
}

// ask makes a request under an id of its own, and returns the result.
func (l *lease) ask(m envelope) (object, error) {
	m.ID = encode("renew-" + rand.Text())
	answers, failures := make(chan object, 1), make(chan error, 1)
	l.own.Store(idKey(m.ID), answers)
	ctx, cancel := context.WithTimeout(l.life, l.renewer.patience)
	defer cancel()
	go l.request(heading{ID: m.ID}, m.bytes(), func(why error) { failures <- why })
	select {
	case answer := <-answers:
		if answer["result"] == nil {
			return nil, fmt.Errorf("it refused %s: %s", m.Method, answer["error"])
		}
		return rawjson.ObjectOf(answer["result"]), nil
	case why := <-failures:
		return nil, why
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
