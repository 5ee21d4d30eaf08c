package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/stages/internal/conn"
)

// A stream is given up after this many tries in a row that bring no new event.
const maxIdleResumes = 10

// A heading is as much of a message as it takes to route it.
type heading struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
}

func headingOf(message []byte) (h heading) {
	_ = json.Unmarshal(message, &h) // what is not a message has neither field
	return h
}

func (h heading) isAnswer() bool { return h.ID != nil && h.Method == "" }

// relay posts a relay's request once, and takes up its stream again if that breaks off before the answer.
// It returns why no answer can come any more, or nil on the older transport, where that comes by another way.
func (w *httpWire) relay(message []byte) error {
	resuming, answered := context.WithCancel(w.life)
	defer answered()
	receive := func(data []byte) {
		w.to.Receive(data)
		if headingOf(data).isAnswer() {
			answered()
		}
	}
	place, err := w.exchangeFor(w.life, http.MethodPost, message, nil, receive)
	if w.turnedAwayAsLost(err) {
		w.to.Lost(errSessionEnded)
		return conn.ErrUnseen
	}
	if status, refused := errors.AsType[statusError](err); refused {
		w.receive(status.body)
	}
	if w.sse {
		return err
	}
	for idle := 0; place.lastID != "" && mayResume(err) && idle < maxIdleResumes; idle++ {
		if !pause(resuming, cmp.Or(place.retry, streamPause)) {
			break
		}
		var next eventReader
		next, err = w.exchangeFor(resuming, http.MethodGet, nil, place.header(), receive)
		if next.lastID != "" && next.lastID != place.lastID {
			idle = 0
		}
		place = place.after(next)
	}
	return cmp.Or(err, errNoAnswer)
}

// turnedAwayAsLost reports whether a request was refused because the server no longer has the session.
// The protocol's status for that is 404, and many servers send 400. Either counts only if a ping gets it too.
func (w *httpWire) turnedAwayAsLost(err error) bool {
	status, refused := errors.AsType[statusError](err)
	session, _ := w.state()
	meansLost := status.code == http.StatusNotFound || status.code == http.StatusBadRequest
	if !refused || session == "" || !meansLost {
		return false
	}
	ctx, cancel := context.WithTimeout(w.life, w.timeout)
	defer cancel()
	_, err = w.exchangeFor(ctx, http.MethodPost, []byte(stillThere), nil, func([]byte) {})
	again, refused := errors.AsType[statusError](err)
	return refused && again.code == status.code
}

// mayResume reports whether a stream that ended so is worth taking up again.
func mayResume(err error) bool {
	_, refused := errors.AsType[statusError](err)
	return !refused && !errors.Is(err, errTooLong)
}

// listen takes what the server sends outside any request, if it offers that.
func (w *httpWire) listen(ctx context.Context) {
	var place eventReader
	for {
		next, err := w.exchange(ctx, http.MethodGet, nil, place.header())
		_, refused := errors.AsType[statusError](err)
		isNotOffered := refused && place.lastID == ""
		if isNotOffered || errors.Is(err, conn.ErrSignIn) {
			return
		}
		place = place.after(next)
		if !mayResume(err) {
			place.lastID = "" // what was missed cannot be had
		}
		if !pause(ctx, cmp.Or(place.retry, streamPause)) {
			return
		}
	}
}

// header asks for the events after the last one that was read.
func (r *eventReader) header() http.Header {
	if r.lastID == "" {
		return nil
	}
	return http.Header{"Last-Event-Id": {r.lastID}}
}

// after returns the place in a stream once a further part of it has been read.
func (r *eventReader) after(next eventReader) eventReader {
	return eventReader{cmp.Or(next.lastID, r.lastID), cmp.Or(next.retry, r.retry)}
}
