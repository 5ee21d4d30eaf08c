package mcpclient

import (
	"context"
	"net/http/httptrace"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// sideStreamPatience is how long the first call waits for the side stream, of which some servers send nothing at first.
const sideStreamPatience = 250 * time.Millisecond

// openSideStream takes the questions that a server sends beside a call, and not on the call's own stream.
// The TypeScript SDK does so by default, and drops the question if that stream is not open yet.
func (w *httpWire) openSideStream(ctx context.Context) {
	if session, version := w.state(); session == "" || w.sse || mcp.IsModernProtocol(version) {
		return
	}
	waiting, answered := context.WithCancel(ctx)
	defer answered()
	traced := httptrace.WithClientTrace(w.life, &httptrace.ClientTrace{GotFirstResponseByte: answered})
	go func() {
		defer answered()
		w.listen(traced)
	}()
	pause(waiting, sideStreamPatience)
}
