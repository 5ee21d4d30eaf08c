package proxy

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	writeTimeout = 30 * time.Second
	maxBacklog   = 256 // messages kept for a client that has no stream open
)

// streams holds the open event streams of one HTTP session. It is the outlet for what belongs to no request.
type streams struct {
	mu      sync.Mutex
	open    []*stream // a standing one first
	backlog [][]byte
	idle    *time.Timer
	limit   time.Duration
}

// A stream is the response to one HTTP request. Once it is over, what is sent to it goes by another.
type stream struct {
	all  *streams
	w    http.ResponseWriter
	done chan struct{}
}

func (s *stream) send(message []byte) {
	s.all.mu.Lock()
	defer s.all.mu.Unlock()
	if !slices.Contains(s.all.open, s) || !s.write(message) {
		s.all.sendAnywhere(message)
	}
}

func (s *stream) finish() {
	s.all.mu.Lock()
	defer s.all.mu.Unlock()
	if i := slices.Index(s.all.open, s); i >= 0 {
		s.all.open = slices.Delete(s.all.open, i, i+1)
		close(s.done)
	}
}

// whenIdle calls end once no stream has been open, and nothing has come, for limit.
// The time first runs when the handshake's stream is over.
func (all *streams) whenIdle(limit time.Duration, end func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.limit, all.idle = limit, time.AfterFunc(math.MaxInt64, end)
}

func (all *streams) touch() {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.open) == 0 {
		all.idle.Reset(all.limit)
	}
}

// serve answers an HTTP request with a stream, which lasts until use has it finished or the client goes.
// A standing stream is one that the client keeps open for the server's own messages.
func (all *streams) serve(w http.ResponseWriter, r *http.Request, standing bool, use func(outlet)) {
	announceStream(w)
	s := &stream{all: all, w: w, done: make(chan struct{})}
	_ = http.NewResponseController(w).Flush() // a client that has gone shows in the request's context
	all.mu.Lock()
	all.idle.Stop()
	if standing {
		all.open = slices.Insert(all.open, 0, s)
	} else {
		all.open = append(all.open, s)
	}
	for len(all.backlog) > 0 && s.write(all.backlog[0]) {
		all.backlog = all.backlog[1:]
	}
	all.mu.Unlock()

	use(s)
	select {
	case <-s.done:
	case <-r.Context().Done():
	}
	s.finish()
	all.touch()
}

func (all *streams) send(message []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.sendAnywhere(message)
}

func (all *streams) finish() {}

func (all *streams) sendAnywhere(message []byte) {
	if !slices.ContainsFunc(all.open, func(s *stream) bool { return s.write(message) }) {
		all.backlog = append(all.backlog[max(len(all.backlog)+1-maxBacklog, 0):], message)
	}
}

func (s *stream) write(message []byte) bool { return writeEvent(s.w, message) }

func announceStream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
}

func writeEvent(w http.ResponseWriter, message []byte) bool {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	_, err := fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
	return err == nil && control.Flush() == nil
}
