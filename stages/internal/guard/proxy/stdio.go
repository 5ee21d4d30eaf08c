package proxy

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

// A client that closes its side gets this long to read the answers that it is still owed.
const drainTimeout = 5 * time.Second

// ServeStdio serves one client until it or the server goes.
func (p *Proxy) ServeStdio(ctx context.Context, in io.Reader, w io.Writer) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	out := &lines{w: w, broken: hangUp}
	s, err := p.open(ctx, out, p.Channels.tokenless)
	if err == nil {
		client := &stdioClient{session: s, out: out}
		go func() { s.end(client.read(in)) }()
		<-s.life.Done()
		s.close()
		client.drain(ctx)
		err = context.Cause(s.life)
	}
	if obstacle, ok := errors.AsType[*events.Obstacle](err); ok {
		cli.Notef("the server is out of reach: %s", obstacle.Detail)
		cli.Notef("hint: check that it works without the guard")
		return cli.NotTested
	}
	if errors.Is(err, context.Canceled) || ctx.Err() != nil {
		return nil
	}
	return err
}

// A stdioClient is the one client of a session. It may speak either era.
type stdioClient struct {
	*session
	out  outlet
	legs sync.Map // each open request of the stateless era, by key
}

// An openLeg is a stateless request that is being served.
type openLeg struct {
	cancel   context.CancelFunc
	done     chan struct{}
	standing bool // it is a subscription, which has no end to wait for
}

func (c *stdioClient) read(in io.Reader) error {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxMessageBytes)
	for scanner.Scan() {
		if len(bytes.TrimSpace(scanner.Bytes())) > 0 {
			c.take(scanner.Bytes())
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return schemas.Usage("a message from the client is longer than 16 MiB", "send large content in parts")
	}
	c.drain(c.life)
	return nil
}

func (c *stdioClient) take(line []byte) {
	m, refusal := parseClient(line)
	switch read := stateless.Read(m.method, m.fields["params"], nil); {
	case refusal != nil:
		c.reject(c.out, *refusal)
	case m.isRequest() && read.InEra():
		c.serve(m, read)
	case m.method != cancelled || !c.cancelLeg(m):
		c.fromClient(m, c.out)
	}
}

func (c *stdioClient) serve(m message, read stateless.Request) {
	fault := c.faultIn(read)
	switch {
	case fault != nil && read.Method == mcp.MethodServerDiscover: // a look for an era is not worth a line in the log
		c.out.send(faulty(m, fault).bytes())
	case fault != nil:
		c.reject(c.out, faulty(m, fault))
	default:
		life, cancel := context.WithCancel(context.Background())
		open := &openLeg{cancel, make(chan struct{}), read.Method == mcp.MethodSubscriptionsListen}
		c.legs.Store(m.key, open)
		go func() {
			defer close(open.done)
			defer cancel()
			defer c.legs.CompareAndDelete(m.key, open)
			c.translator.serve(newLeg(life, m, read.Meta, c.out.send))
		}()
	}
}

// cancelLeg reports whether a cancellation was of a stateless request.
func (c *stdioClient) cancelLeg(m message) bool {
	open, found := c.legs.LoadAndDelete(keyOf(objectOf(m.fields["params"])["requestId"]))
	if found {
		open.(*openLeg).cancel()
	}
	return found
}

// drain waits a while for the answers that the client is owed.
func (c *stdioClient) drain(ctx context.Context) {
	var owed []<-chan struct{}
	for _, r := range c.pending() {
		if !r.stateless {
			owed = append(owed, r.life.Done())
		}
	}
	for _, open := range c.legs.Range {
		if open := open.(*openLeg); !open.standing {
			owed = append(owed, open.done)
		}
	}
	draining, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for _, done := range owed {
		select {
		case <-done:
		case <-draining.Done():
		}
	}
}

// lines is the one outlet of a stdio client.
type lines struct {
	mu     sync.Mutex
	w      io.Writer
	broken func()
}

func (l *lines) send(message []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := l.w.Write(append(message[:len(message):len(message)], '\n')); err != nil {
		l.broken()
	}
}

func (l *lines) finish() {}
