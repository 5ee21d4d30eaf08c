package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/schemas/target"
)

const (
	eventStream = "text/event-stream"
	streamPause = time.Second // before a stream is opened again
	stillThere  = `{"jsonrpc":"2.0","id":"still-there","method":"ping"}`
)

var (
	errNoAnswer     = errors.New("its reply held no answer")
	errSessionEnded = errors.New("it has ended the session")
)

type httpWire struct {
	life    context.Context
	hangUp  context.CancelFunc
	client  *http.Client
	url     string // where messages are posted
	sse     bool   // the older transport, on which all answers come by one stream
	timeout time.Duration
	to      Receiver

	mu               sync.Mutex
	session, version string
}

// DialWire reaches an http or sse server. The wire ends with ctx.
func DialWire(ctx context.Context, t *target.Target, to Receiver) (Wire, error) {
	w, err := dialHTTP(ctx, t, to)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, w.hangUp)
	return w, nil
}

// dialHTTP returns a wire that outlives an interrupt, so that clean-up can still use it.
func dialHTTP(ctx context.Context, t *target.Target, to Receiver) (*httpWire, error) {
	client, err := httpClient(ctx, t)
	if err != nil {
		return nil, err
	}
	w := &httpWire{client: client, url: t.URL, sse: t.Transport == target.SSE, timeout: t.Timeout(), to: to}
	w.life, w.hangUp = context.WithCancel(context.WithoutCancel(ctx))
	if w.sse {
		if err := w.findEndpoint(ctx); err != nil {
			w.hangUp()
			return nil, err
		}
	}
	return w, nil
}

func (w *httpWire) Send(message []byte, over func(error)) {
	if over == nil { // it is sent at once, to stay ahead of the requests that follow
		ctx, cancel := context.WithTimeout(w.life, w.timeout)
		defer cancel()
		_, _ = w.exchange(ctx, http.MethodPost, message, nil) // nobody waits to hear of a failure
		return
	}
	go func() {
		if err := w.relay(message); err != nil {
			over(err)
		}
	}()
}

// lostSession reports whether a request was answered as one in a session that the server no longer has.
func (w *httpWire) lostSession(err error) bool {
	session, _ := w.state()
	status, refused := errors.AsType[statusError](err)
	return refused && status.code == http.StatusNotFound && session != ""
}

// sessionIsGone asks with a ping, since a gateway may also answer 404 for a call that it has passed on.
func (w *httpWire) sessionIsGone(ctx context.Context) bool {
	if session, _ := w.state(); session == "" {
		return false
	}
	_, err := w.exchange(ctx, http.MethodPost, []byte(stillThere), nil)
	return w.lostSession(err)
}

// request posts a request, and takes up its stream again whenever the server breaks that off, until ctx ends.
// It returns nil only on the older transport, where the answer comes by another way.
func (w *httpWire) request(ctx context.Context, message []byte, header http.Header) error {
	place, err := w.exchange(ctx, http.MethodPost, message, header)
	if w.sse {
		return err
	}
	_, version := w.state()
	for err == nil && place.lastID != "" && !mcp.IsModernProtocol(version) {
		if !pause(ctx, cmp.Or(place.retry, streamPause)) {
			return ctx.Err()
		}
		var next eventReader
		next, err = w.exchange(ctx, http.MethodGet, nil, place.header())
		place = place.after(next)
		if err != nil { // with %v, since a refusal of this request is not the call's answer
			return fmt.Errorf("failed to resume the SSE stream for the response: %v", err) //nolint:errorlint
		}
	}
	return cmp.Or(err, errNoAnswer)
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (w *httpWire) Agreed(version string) {
	if before := w.setVersion(version); before == "" && !w.sse {
		go w.listen(w.life)
	}
}

func (w *httpWire) setVersion(version string) (before string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before, w.version = w.version, version
	return before
}

func (w *httpWire) state() (session, version string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.session, w.version
}

func (w *httpWire) Close() {
	w.hangUp()
	if session, _ := w.state(); session != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(w.life), killGrace)
		defer cancel()
		_, _ = w.exchange(ctx, http.MethodDelete, nil, nil) // a server need not let its sessions be ended
	}
}

type statusError struct {
	code int
	body []byte
}

func (s statusError) Error() string {
	return fmt.Sprintf("it answered HTTP %d %s", s.code, http.StatusText(s.code))
}

// exchange makes one HTTP request, and hands on each message in the reply. It returns how far a stream got.
func (w *httpWire) exchange(ctx context.Context, method string, body []byte, header http.Header) (eventReader, error) {
	return w.exchangeFor(ctx, method, body, header, w.to.Receive)
}

// exchangeFor is exchange for a caller that takes the messages itself.
func (w *httpWire) exchangeFor(
	ctx context.Context, method string, body []byte, header http.Header, receive func([]byte),
) (eventReader, error) {
	request, err := http.NewRequestWithContext(ctx, method, w.url, bytes.NewReader(body))
	if err != nil {
		return eventReader{}, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Accept", "application/json, "+eventStream)
	request.Header.Set("Content-Type", "application/json")
	session, version := w.state()
	if session != "" {
		request.Header.Set(transport.HeaderKeySessionID, session)
	}
	if version != "" {
		request.Header.Set(transport.HeaderKeyProtocolVersion, version)
	}
	reply, err := w.client.Do(request)
	if err != nil {
		return eventReader{}, err
	}
	defer func() { _ = reply.Body.Close() }()
	if !mcp.IsModernProtocol(version) { // which has no sessions
		w.mu.Lock()
		w.session = cmp.Or(w.session, reply.Header.Get(transport.HeaderKeySessionID))
		w.mu.Unlock()
	}
	return readReply(reply, receive)
}

func readReply(reply *http.Response, receive func([]byte)) (place eventReader, err error) {
	refused := reply.StatusCode >= http.StatusMultipleChoices
	if !refused && strings.HasPrefix(reply.Header.Get("Content-Type"), eventStream) {
		err = place.read(reply.Body, func(name string, data []byte) {
			if name == "message" {
				receive(data)
			}
		})
		return place, err
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxMessageBytes+1))
	switch {
	case len(body) > maxMessageBytes:
		return place, errTooLong
	case refused:
		return place, statusError{reply.StatusCode, body}
	case err == nil && isMessage(body):
		receive(body)
	}
	return place, err
}

func isMessage(body []byte) bool { return bytes.Contains(body, []byte(`"jsonrpc"`)) }

func (w *httpWire) receive(body []byte) {
	if isMessage(body) {
		w.to.Receive(body)
	}
}
