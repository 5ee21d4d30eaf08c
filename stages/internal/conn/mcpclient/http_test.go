package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

const (
	greeting = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"app"}}`
	done     = `{"jsonrpc":"2.0","id":2,"result":{"content":[{"text":"done"}]}}`
	refusal  = `{"jsonrpc":"2.0","id":2,"error":{"code":-32000,"message":"no"}}`
)

var ping = events.Call{Tool: "ping"}

func served(t *testing.T, transport target.Transport, handler http.Handler) *target.Target {
	t.Helper()
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	file := target.File{Transport: transport, URL: s.URL + "/mcp", Headers: map[string]string{"X-Team": "plum"}}
	return &target.Target{File: file}
}

func connect(t *testing.T, app *target.Target, options conn.Options) conn.Conn {
	t.Helper()
	opened, err := Dial(t.Context(), app, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	return opened
}

// afterHandshake completes the handshake, offers no side stream, and leaves every other request to next.
func afterHandshake(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		switch {
		case strings.Contains(string(body), `"initialize"`):
			w.Header().Set("Mcp-Session-Id", "s1")
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"result":%s}`, greeting)
		case strings.Contains(string(body), "notifications/initialized"):
			w.WriteHeader(http.StatusAccepted)
		case r.Method == http.MethodGet && r.Header.Get("Last-Event-Id") == "":
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			next(w, r)
		}
	}
}

func sendEvent(w http.ResponseWriter, event string) {
	w.Header().Set("Content-Type", eventStream)
	fmt.Fprintf(w, "%s\n\n", event)
	_ = http.NewResponseController(w).Flush()
}

func TestEachTransportAndEraCarriesACall(t *testing.T) {
	app := server.NewMCPServer("app", "1")
	app.AddTool(mcp.NewTool("ping"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("done"), nil
	})
	for _, c := range []struct {
		transport target.Transport
		handler   http.Handler
		version   string
	}{
		{target.HTTP, server.NewStreamableHTTPServer(app), mcp.LATEST_LEGACY_PROTOCOL_VERSION},
		{target.HTTP, server.NewStreamableHTTPServer(app), mcp.LATEST_PROTOCOL_VERSION},
		{target.SSE, server.NewSSEServer(app, server.WithSSEEndpoint("/mcp")), mcp.LATEST_LEGACY_PROTOCOL_VERSION},
	} {
		opened := connect(t, served(t, c.transport, c.handler), conn.Options{Protocol: c.version})
		listed, err := opened.Surface(t.Context())
		got := opened.Call(t.Context(), ping)
		if err != nil || len(listed.Tools) != 1 || got.Text != "done" || opened.Protocol() != c.version {
			t.Errorf("%s at %s: listed %s (%v), and got %+v", c.transport, opened.Protocol(), listed.Tools, err, got)
		}
	}
}

func TestOnlyTheToolsOwnErrorIsARefusal(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   reply.Status
	}{
		{200, done, reply.OK},
		{200, refusal, reply.RPCError},
		{400, strings.Replace(refusal, `"id":2`, `"id":null`, 1), reply.RPCError},
		{401, refusal, reply.Fault},
		{404, refusal, reply.Fault},
		{500, "it broke", reply.Fault},
		{200, "", reply.Fault},
		{200, strings.Replace(done, `"id":2`, `"id":9`, 1), reply.Fault},
		{200, strings.Replace(done, "done", strings.Repeat("x", maxMessageBytes), 1), reply.Fault},
	} {
		app := served(t, target.HTTP, afterHandshake(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		if got := connect(t, app, conn.Options{}).Call(t.Context(), ping); got.Status != c.want {
			t.Errorf("%d %.70s: got %s, %v", c.status, c.body, got.Status, got.Obstacle)
		}
	}
}

func TestAStreamThatIsBrokenOffIsResumed(t *testing.T) {
	app := served(t, target.HTTP, afterHandshake(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Last-Event-ID") == "e1" {
			sendEvent(w, "data: "+done)
		} else {
			sendEvent(w, "id: e1\nretry: 1\ndata:")
		}
	}))
	if got := connect(t, app, conn.Options{}).Call(t.Context(), ping); got.Text != "done" {
		t.Errorf("got %+v, %v", got, got.Obstacle)
	}
}

func TestTheServersQuestionReachesTheOperator(t *testing.T) {
	actions := make(chan string, 1)
	app := served(t, target.HTTP, afterHandshake(func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			Method string
			Result struct{ Action string }
		}
		_ = json.NewDecoder(r.Body).Decode(&message)
		if message.Method == "" {
			actions <- message.Result.Action
			return
		}
		params := `{"message":"Go on?","requestedSchema":{"type":"object"}}`
		sendEvent(w, `data: {"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":`+params+`}`)
		sendEvent(w, "data: "+strings.Replace(done, "done", <-actions, 1))
	}))
	operator := func(conn.Question) conn.Response { return conn.Response{Action: conn.Decline} }
	if got := connect(t, app, conn.Options{Operator: operator}).Call(t.Context(), ping); got.Text != "decline" {
		t.Errorf("got %+v, %v", got, got.Obstacle)
	}
}

func TestAFloodEndsTheConnection(t *testing.T) {
	const notification = `data: {"jsonrpc":"2.0","method":"notifications/message"}` + "\n\n"
	app := served(t, target.HTTP, afterHandshake(func(w http.ResponseWriter, _ *http.Request) {
		sendEvent(w, strings.Repeat(notification, maxNotifications+1)+"data: "+done)
	}))
	got := connect(t, app, conn.Options{}).Call(t.Context(), ping)
	if got.Obstacle == nil || !strings.Contains(got.Obstacle.Detail, "more than 50000 notifications") {
		t.Errorf("got %+v, %v", got, got.Obstacle)
	}
}

func TestASessionOutlivesAnInterruptAndEndsWithTheHeaders(t *testing.T) {
	var ended atomic.Value
	app := served(t, target.HTTP, afterHandshake(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			ended.Store(r.Header.Get("Mcp-Session-Id") + " " + r.Header.Get("X-Team"))
		}
		_, _ = io.WriteString(w, done)
	}))
	ctx, interrupt := context.WithCancel(t.Context())
	opened, err := Dial(ctx, app, conn.Options{})
	interrupt()
	if err != nil {
		t.Fatal(err)
	}
	got := opened.Call(t.Context(), ping)
	opened.Close()
	if got.Text != "done" || ended.Load() != "s1 plum" {
		t.Errorf("got %+v, and the session ended with %v", got, ended.Load())
	}
}

func TestNothingIsSentToAnotherServer(t *testing.T) {
	var visits atomic.Int32
	other := served(t, target.HTTP, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) })).URL
	redirects := http.RedirectHandler(other, http.StatusTemporaryRedirect)
	namesOther := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sendEvent(w, "event: endpoint\ndata: "+other)
		<-r.Context().Done()
	})
	for _, app := range []*target.Target{
		served(t, target.HTTP, redirects), served(t, target.SSE, redirects), served(t, target.SSE, namesOther),
	} {
		_, err := Dial(t.Context(), app, conn.Options{})
		if err == nil || !strings.Contains(err.Error(), "another server") || visits.Load() > 0 {
			t.Errorf("over %s: got %v, after %d visits", app.Transport, err, visits.Load())
		}
	}
}

func TestAWireRelaysMessagesAsTheyAre(t *testing.T) {
	const message = `{"id":12345678901234567890, "jsonrpc":"2.0","x-vendor":1.0,"result":{}}`
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	received := make(inbox, 1)
	wire, err := DialWire(t.Context(), served(t, target.HTTP, echo), received)
	if err != nil {
		t.Fatal(err)
	}
	defer wire.Close()
	wire.Send([]byte(message), func(error) {})
	if got := <-received; got != message {
		t.Errorf("got %s", got)
	}
}
