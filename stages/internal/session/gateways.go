package session

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxScoutCalls bounds the search for one target's hidden tools.
const maxScoutCalls = 300

// A route is the way to the tools that a target does not list at first. It is empty for most targets.
// Each connection takes it again, as an agent's would have to.
type route struct {
	switches   []errand // the calls that open toolsets
	catalogue  []errand // the reads that define the tools behind the dispatcher
	dispatcher *surface.Dispatcher
	gateways   []events.Gateway
}

// routes holds the route for each kind of session, so that a process searches only once.
type routes struct{ found sync.Map }

// Surface lists the target with its hidden tools, each of which the gate then judges like any other.
func (l *line) Surface(ctx context.Context) (events.Surface, error) {
	if l.session.Options.ListOnly {
		return l.list(ctx)
	}
	listed, err := l.listOpened(ctx)
	if err != nil {
		return listed, err
	}
	listed.Gateways = l.route.gateways
	hidden, err := l.readCatalogue(ctx, listed.Tools)
	listed.Tools = append(slices.Clip(listed.Tools), hidden...)
	return listed, err
}

// listOpened returns what the target lists with its toolsets open.
func (l *line) listOpened(ctx context.Context) (events.Surface, error) {
	listed, err := l.list(ctx)
	if err != nil || l.route != nil {
		return listed, err
	}
	s := l.session
	key := schemas.Digest(s.Options)
	if known, searched := s.target.routes.found.Load(key); searched {
		l.route = known.(*route)
		if len(l.route.switches) == 0 {
			return listed, nil
		}
		if err := l.openToolsets(ctx); err != nil {
			return listed, err
		}
		return l.list(ctx)
	}
	l.route = &route{}
	search := scout{line: l, listed: s.target.readSurface(listed, s.target.ControlConfig)}
	search.findToolsets(ctx)
	search.findDispatched(ctx)
	l.renewals = 0 // nothing has been read yet that the app should remember
	if search.err == nil && ctx.Err() == nil {
		s.target.routes.found.Store(key, l.route)
	}
	return search.listed.Raw, search.err
}

// openToolsets leaves a refusal to show as a missing tool.
func (l *line) openToolsets(ctx context.Context) error {
	if l.route == nil {
		return nil
	}
	for _, e := range l.route.switches {
		if r := l.runApproved(ctx, e); r.Obstacle != nil {
			return r.Obstacle
		}
	}
	return nil
}

// readCatalogue returns the definitions of the tools behind the dispatcher. A listed tool keeps its name.
func (l *line) readCatalogue(ctx context.Context, listed []json.RawMessage) (hidden []json.RawMessage, err error) {
	if len(l.route.catalogue) == 0 {
		return nil, nil
	}
	taken := map[string]bool{}
	for _, definition := range listed {
		taken[surface.NameIn(definition)] = true
	}
	for _, e := range l.route.catalogue {
		r := l.runApproved(ctx, e)
		if r.Obstacle != nil {
			return nil, r.Obstacle
		}
		defined := surface.ReadCatalogue(r.Docs).Definitions
		for _, definition := range surface.FromServer(l.session.target.Ref.Server, defined) {
			if name := surface.NameIn(definition); !taken[name] {
				hidden, taken[name], l.hidden[name] = append(hidden, definition), true, true
			}
		}
	}
	return hidden, nil
}

// A scout finds a line's route: toolsets.go by the switches, and dispatched.go by the dispatcher.
type scout struct {
	*line
	listed *surface.Surface // as it is now
	calls  int
	err    error // the target could no longer be listed
}

// ask makes one call of the search. After one that breaks the connection, it makes a new connection.
func (s *scout) ask(ctx context.Context, e errand) reply.Reply {
	s.calls++
	if s.calls > maxScoutCalls || s.err != nil {
		return reply.Failed(reply.Withheld, events.ToolsHidden.With("the search ended after %d calls", maxScoutCalls))
	}
	for _, name := range s.unlistedNeverCalls() {
		if levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(e.call.Tool)) <= len(name)/3 {
			return reply.Failed(reply.Withheld, events.WiringUnknown.With("never_call may mean it by %s", name))
		}
	}
	r := s.runApproved(ctx, e)
	if r.Status == reply.Fault {
		s.err = s.renew(ctx)
	}
	return r
}

// unlistedNeverCalls returns the names under never_call that no listed tool has. Each is hidden, or misspelt.
func (s *scout) unlistedNeverCalls() (names []string) {
	for _, wire := range surface.UnknownWiring(&s.session.target.File, s.listed) {
		if wire.Field == surface.NeverCall {
			names = append(names, wire.Tool)
		}
	}
	return names
}

// note records a gateway, and why there may be more behind it.
func (s *scout) note(tool *surface.Tool, why *events.Obstacle) {
	s.route.gateways = append(s.route.gateways, events.Gateway{Tool: tool.Name, Obstacle: why})
}

// plainReads returns the allowed reads that need one argument at most.
func (s *scout) plainReads() []*surface.Op {
	return slices.DeleteFunc(slices.Clone(s.listed.Ops), func(op *surface.Op) bool { return !s.isPlainRead(op) })
}

func (s *scout) isPlainRead(op *surface.Op) bool {
	if op.Role != events.Reads || op.Tool == nil || op.Verb != "" || len(required(op)) > 1 {
		return false
	}
	return Permit(s.session.target.Target, op) == nil && !op.Tool.MayBeGateway()
}

func required(op *surface.Op) []surface.Slot {
	return slices.DeleteFunc(slices.Clone(op.Slots), func(slot surface.Slot) bool { return !slot.Required })
}

// errandWith returns the call of an operation with a value in one slot, or with no arguments if there is none.
func errandWith(op *surface.Op, slot *surface.Slot, value any) errand {
	call := events.Call{Tool: op.Name(), Args: map[string]any{}}
	if slot != nil {
		call.Args = slot.Set(call.Args, value)
	}
	return errand{op, call}
}

// choiceOf returns the argument that says what a switch is to open or a catalogue is to find, or nil.
func choiceOf(op *surface.Op) *surface.Slot {
	for i, slot := range op.Slots { // the required ones come first
		takesWords := slot.Type == "string" && !slot.IsCursor()
		if slot.Required || takesWords {
			return &op.Slots[i]
		}
	}
	return nil
}
