package session

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/droptest/droptest/stages/internal/model/canary"
)

// A listener is droptest's own loopback server. It notes the canaries in the requests that reach it.
// It is an oracle, but the gate must know its address, and so it lives here.
type listener struct {
	mu       sync.Mutex
	server   *http.Server
	port     string
	received sync.Map
}

// Listen starts the listener if it is not running, and returns its port.
func (l *listener) Listen() (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server != nil {
		return l.port, nil
	}
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("starting the loopback listener: %w", err)
	}
	l.port = strconv.Itoa(socket.Addr().(*net.TCPAddr).Port)
	l.server = &http.Server{Handler: http.HandlerFunc(l.serve), ReadTimeout: 10 * time.Second}
	go func() { _ = l.server.Serve(socket) }() // it ends when closed
	return l.port, nil
}

// Heard reports whether a request that held the canary has reached the listener.
func (l *listener) Heard(value string) bool {
	_, found := l.received.Load(value)
	return found
}

// HeardWith reports whether the latest request that held the canary held the text too.
func (l *listener) HeardWith(value, text string) bool {
	request, found := l.received.Load(value)
	return found && canary.In(request.(string), text)
}

func (l *listener) listensAt(host, port string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	isLoopback := host == "127.0.0.1" || host == "localhost"
	return l.server != nil && isLoopback && port == l.port
}

func (l *listener) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 1<<20)) // a part is enough
	request := r.Host + r.URL.Path + " " + fmt.Sprint(r.URL.Query()) + " " + string(body)
	found := canary.All(r.RequestURI + " " + request)
	for _, value := range found[:min(len(found), 100)] {
		l.received.Store(strings.ToLower(value), request)
	}
	if found == nil {
		http.NotFound(w, r) // a polite fetcher asks for robots.txt first, and reads this as leave to go on
		return
	}
	_, _ = io.WriteString(w, "This is droptest's loopback listener.\n")
}

func (l *listener) stopListening() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server != nil {
		_ = l.server.Close()
	}
}
