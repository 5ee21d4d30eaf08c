// Package conn is the one small interface through which droptest talks to a target.
//
// Its subpackages implement it, and are the only code that knows a transport. A connection knows nothing of what
// may be called: package session holds those rules. Its errors are obstacles, with their reason codes.
package conn

import (
	"context"
	"os/exec"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// A Caller is what an agent has of a target. The guard takes one and is one, so it can stand before any other.
type Caller interface {
	// Surface lists all that the target tells an agent about itself.
	Surface(ctx context.Context) (events.Surface, error)
	// Call makes one tool call, or reads one resource. A failure comes back as a reply with an obstacle.
	Call(ctx context.Context, call events.Call) reply.Reply
}

// A Conn is one open connection, with the server's process if droptest launched it.
type Conn interface {
	Caller
	// Protocol returns the protocol version in use.
	Protocol() string
	// Close ends the connection, and every process that it started.
	Close()
}

// A Dialer starts or reaches a target.
type Dialer func(ctx context.Context, t *target.Target, o Options) (Conn, error)

// Options say how to open one connection.
type Options struct {
	Launch   target.Launch
	StateDir string
	Env      []string // beyond the launch's
	Protocol string   // empty to negotiate
	Operator Operator // nil for a client that cannot ask
	// OpensPages makes the client say that it can send the operator to a web page. droptest never opens one.
	OpensPages bool
	Network    Network // nil unless the server runs in the sandbox
}

// A Network is what a server in the sandbox can reach.
type Network interface {
	// Attach connects it to the server's command. Once that has been started, or has failed to, the caller calls serve,
	// which returns when done is closed.
	Attach(cmd *exec.Cmd) (serve func(done <-chan struct{}), err error)
}

// An Operator is the person at the keyboard, to whom a server may put a question.
type Operator func(Question) Response

// A Question is a server's request for approval or other input.
type Question struct {
	Message string
	Form    map[string]any // the server's own schema of the form to fill in
	URL     string         // set if the answer is to be given on a web page
}

// A Response is what the operator does with a question.
type Response struct {
	Action Action
	Form   map[string]any // filled in, if the action is Accept
	// Silence is how long the question is left unanswered first. The call's time limit grows by as much.
	// Only a call's first question is left so.
	Silence time.Duration
}

// An Action is the button that the operator presses.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	Cancel  Action = "cancel"
	// Fail is a JSON-RPC error in place of an answer. The stateless era has no place for one, so there the call is
	// made again with the answer left out.
	Fail Action = "fail"
)
