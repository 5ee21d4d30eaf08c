package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/conn"
)

// What a server may send of its own accord, between one of our requests and the next.
const (
	maxNotifications = 50_000
	maxRequests      = 1000 // each holds a goroutine until the server reads the answer
)

type response = transport.JSONRPCResponse

// A link puts a [Wire] under the library's client. The library's own transports would not do for a relay,
// since they decode each message into their own types.
type link struct {
	wire      Wire
	http      *httpWire // the same wire, unless it is a process
	closeOnce sync.Once

	life context.Context // its cause says why no more answers can come
	end  context.CancelCauseFunc

	pending                 sync.Map // a channel for the answer to each open request, by id
	handler                 atomic.Pointer[transport.RequestHandler]
	notifications, requests atomic.Int64
	failedSignIn            atomic.Pointer[error] // the latest
}

// rawKey is the context key of the place for the raw response, which the library's client does not return.
type rawKey struct{}

// SendRequest also keeps the raw response, because the library's typed decoding drops and rewrites evidence.
func (l *link) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*response, error) {
	request.Params = withCursor(ctx, request.Params)
	answer, err := l.roundTrip(ctx, request)
	if failure := err; errors.Is(failure, conn.ErrSignIn) {
		l.failedSignIn.Store(&failure)
	}
	if err == nil {
		if excess := schemas.CheckJSON(answer.Result); excess != nil {
			answer, err = nil, events.BadReply.With("its answer is %v", excess)
		}
	}
	if raw, wanted := ctx.Value(rawKey{}).(**response); wanted {
		*raw = answer
	}
	if err == nil && l.http == nil && request.Method == string(mcp.MethodToolsList) {
		// The library is slow to decode a list of tools, and needs it only for HTTP headers.
		return &response{ID: answer.ID, Result: []byte("{}")}, nil
	}
	return answer, err
}

func (l *link) roundTrip(ctx context.Context, request transport.JSONRPCRequest) (*response, error) {
	if errors.Is(context.Cause(l.life), errSessionEnded) {
		return nil, conn.ErrUnseen
	}
	if l.life.Err() != nil {
		return nil, context.Cause(l.life)
	}
	message, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	l.notifications.Store(0)
	l.requests.Store(0)
	answers := make(chan *response, 1)
	l.pending.Store(request.ID.String(), answers)
	defer l.pending.Delete(request.ID.String())

	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer context.AfterFunc(l.life, func() { giveUp(context.Cause(l.life)) })()
	if l.http == nil {
		l.wire.Send(message, nil)
	} else {
		go l.post(ctx, request, message, giveUp)
	}
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
	}
	if len(answers) > 0 { // it came just before the end
		return <-answers, nil
	}
	return nil, cmp.Or(context.Cause(l.life), context.Cause(ctx))
}

// post sends a request over HTTP, and gives up on it once no answer can come.
func (l *link) post(ctx context.Context, request transport.JSONRPCRequest, message []byte, giveUp func(error)) {
	if l.overSSE() {
		// The answer may overtake the post's own reply. To cancel the post then could cut off the next one.
		outlasting, cancel := context.WithTimeout(l.life, l.http.timeout)
		defer cancel()
		ctx = outlasting
	}
	err := l.http.request(ctx, message, request.Header)
	status, refused := errors.AsType[statusError](err)
	var answer response
	switch {
	case err == nil: // the answer comes by the older transport's one stream
	case errors.Is(err, errTooLong):
		giveUp(transport.ErrMessageTooLarge)
	case !refused:
		giveUp(err)
	case status.code == http.StatusUnauthorized:
		giveUp(status)
	case status.code/100 == 4 && request.Method == string(mcp.MethodInitialize) && !l.http.sse:
		giveUp(transport.ErrLegacySSEServer)
	case status.code == http.StatusNotFound && l.http.sessionIsGone(ctx):
		giveUp(conn.ErrUnseen)
	case status.code == http.StatusNotFound:
		giveUp(transport.ErrSessionTerminated)
	case json.Unmarshal(status.body, &answer) == nil && answer.JSONRPC != "" && answer.Error != nil:
		answer.ID = request.ID // such an error often has none
		l.deliver(&answer)
	default:
		giveUp(fmt.Errorf("request failed with status %d: %.2000s", status.code, status.body))
	}
}

// Receive takes one message from the wire. What is not JSON-RPC is dropped, and so are notifications.
func (l *link) Receive(data []byte) {
	var message struct {
		response
		Method string
		Params json.RawMessage
	}
	switch {
	case l.life.Err() != nil || json.Unmarshal(data, &message) != nil:
	case message.Method == "":
		l.deliver(&message.response)
	case message.ID.IsNil():
		l.count(&l.notifications, maxNotifications, "notifications")
	default:
		l.count(&l.requests, maxRequests, "requests")
		go l.serve(transport.JSONRPCRequest{ID: message.ID, Method: message.Method, Params: message.Params})
	}
}

func (l *link) deliver(answer *response) {
	if answers, open := l.pending.LoadAndDelete(answer.ID.String()); open {
		answers.(chan *response) <- answer
	}
}

// count gives up on a server that floods the connection.
func (l *link) count(counter *atomic.Int64, limit int64, what string) {
	if counter.Add(1) > limit {
		l.end(events.BadReply.With("it sent more than %d %s during one call", limit, what))
	}
}

// serve answers a request from the server. The older HTTP transport takes none.
func (l *link) serve(request transport.JSONRPCRequest) {
	handler := l.handler.Load()
	if handler == nil || l.overSSE() {
		return
	}
	answer, err := (*handler)(l.life, request)
	if err != nil {
		answer = transport.NewJSONRPCErrorResponse(request.ID, mcp.INTERNAL_ERROR, err.Error(), nil)
	}
	_ = l.send(answer) // the server is left to give up waiting
}

func (l *link) overSSE() bool { return l.http != nil && l.http.sse }

func (l *link) send(value any) error {
	message, err := json.Marshal(value)
	if err == nil {
		l.wire.Send(message, nil)
	}
	return err
}

// Lost ends the wait for every answer. The wire's own account of a process is left to [Conn.obstacle].
func (l *link) Lost(why error) {
	if _, ofProcess := errors.AsType[processError](why); ofProcess {
		why = transport.ErrTransportClosed
	}
	l.end(why)
}

// Close and the methods below complete the library's interface.
func (l *link) Close() error {
	l.end(transport.ErrTransportClosed)
	l.closeOnce.Do(l.wire.Close)
	return nil
}

func (l *link) SendNotification(_ context.Context, n mcp.JSONRPCNotification) error { return l.send(n) }

func (l *link) SetRequestHandler(handler transport.RequestHandler) { l.handler.Store(&handler) }

func (l *link) SetNotificationHandler(func(mcp.JSONRPCNotification)) {}

func (l *link) Start(context.Context) error { return nil }

func (l *link) GetSessionId() string { return "" } //nolint:revive // the library's name

// An httpLink has the method by which the library knows an HTTP transport.
type httpLink struct{ *link }

func (l httpLink) SetProtocolVersion(version string) { l.http.setVersion(version) }
