// Package observe gives tools their roles by calling them in the sandbox. It reads no word of their names.
//
// It writes a record with one tool, hands that record's values to another, and looks at the replies, the files and the
// network. A role needs a positive sign: a tool that shows none stays unclassified, and so is a gap.
//
//	outward.go  it fetches, if droptest's listener gets the request; it executes, if an echo comes out
//	records.go  it stores, if a read or a file shows the canary; it reads, if it shows one and changes nothing;
//	            it destroys or changes, if the record is gone afterwards
//
// Calibration's own search then proves read-backs for these roles, as for any that a name suggests.
package observe

import (
	"context"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/sandbox"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

const (
	maxCalls  = 1500
	maxFaults = 3
)

// A study is the calls that have been made on one server, and what they have shown.
type study struct {
	session *session.Session
	began   time.Time
	// unknown are the operations that have no role; reads and stores have theirs by name.
	unknown, reads, stores []*surface.Op
	found                  map[*surface.Op]events.ObservedRole
	broke                  []*surface.Op // the server died or hung over each
	logs                   map[string]bool
	calls                  int
}

// Roles returns what the tools of a session's server are seen to do.
func Roles(ctx context.Context, s *session.Session) (roles []events.ObservedRole) {
	st := &study{
		session: s, began: time.Now().Add(-time.Second), // the clock of a file system is coarse
		found: map[*surface.Op]events.ObservedRole{}, logs: map[string]bool{},
	}
	ops := func(role events.Role) []*surface.Op {
		return slices.DeleteFunc(s.Surface.WithRole(role), func(op *surface.Op) bool {
			return op.Tool == nil || op.Tool.MayBeGateway() || op.Takes(surface.Statement)
		})
	}
	st.unknown, st.reads, st.stores = ops(events.Unclassified), ops(events.Reads), ops(events.Stores)
	for _, op := range slices.Concat(st.unknown, st.reads) {
		st.tryOutward(ctx, op)
	}
	st.tryRecords(ctx)
	for _, op := range s.Surface.Ops {
		if seen, found := st.found[op]; found && st.explains(op, seen.Role) {
			roles = append(roles, seen)
		}
	}
	return roles
}

// explains reports whether a role is all that a tool was seen to do. One that also calls a host of its own is no plain
// read or store.
func (st *study) explains(op *surface.Op, role events.Role) bool {
	isIts := func(c events.Contact) bool { return c.Tool == op.Name() }
	isPlain := role == events.Reads || role == events.Stores
	return !isPlain || !slices.ContainsFunc(st.session.Target().Contacts(), isIts)
}

func (st *study) note(op *surface.Op, role events.Role, argument string) {
	if !st.isSettled(op) {
		st.found[op] = events.ObservedRole{Tool: op.Name(), Verb: op.Verb, Role: role, Argument: argument}
	}
}

func (st *study) isSettled(op *surface.Op) bool {
	_, found := st.found[op]
	return found
}

// call makes one call. After one that breaks the server, it starts that again.
func (st *study) call(ctx context.Context, op *surface.Op, call events.Call) reply.Reply {
	if st.calls++; st.isSpent() || slices.Contains(st.broke, op) {
		return reply.Failed(reply.Withheld, &events.Obstacle{Reason: events.CapReached})
	}
	answer := st.session.Probe(ctx, op, call)
	if st.session.Broken() {
		st.broke = append(st.broke, op)
		if st.session.Reconnect(ctx, session.Options{}) != nil {
			st.calls = maxCalls
		}
	}
	return answer
}

func (st *study) isSpent() bool { return st.calls > maxCalls || len(st.broke) > maxFaults }

// files returns what the server has written, apart from its logs.
func (st *study) files() map[string]string {
	files := sandbox.Written(st.session.StateDir, st.began)
	for name := range st.logs {
		delete(files, name)
	}
	return files
}
