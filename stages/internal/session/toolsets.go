package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const (
	// Bounds on the reads that are tried as switches though they do not say that they are, and on their values.
	maxUnlikelySwitches = 4
	maxUnlikelyValues   = 3
	// listingLag is how long a server may take to list the tools that a switch has opened.
	listingLag = 300 * time.Millisecond
)

// findToolsets tries each tool that may be a switch, among them those that another switch brings.
func (s *scout) findToolsets(ctx context.Context) {
	tried, unlikely := map[string]bool{}, 0
	for s.err == nil {
		next := slices.IndexFunc(s.listed.Tools, func(t *surface.Tool) bool { return !tried[t.Name] })
		if next < 0 {
			return
		}
		tool := s.listed.Tools[next]
		tried[tool.Name] = true
		if tool.LooksLikeSwitch() && tool.Dispatcher() == nil {
			s.trySwitch(ctx, s.switchOp(tool))
		} else if read := s.unlikelySwitch(tool); read != nil && unlikely < maxUnlikelySwitches {
			unlikely++
			s.tryRead(ctx, read)
		}
	}
}

// switchOp returns the operation by which the gate judges a switch. Unless the server marks it as harmless, it needs
// permission. A switch that picks from no fixed set may be changing the user's own settings, and needs its exact name.
func (s *scout) switchOp(tool *surface.Tool) *surface.Op {
	nominated := s.listed.OpsOf(tool.Name)[0]
	op := &surface.Op{Tool: tool, Role: events.Approves, Dialect: dialect.Keyed{}, Slots: surface.SlotsOf(tool.Schema)}
	for i := range op.Slots {
		op.Slots[i].Kind = surface.Other
	}
	marked := tool.Hints.ReadOnly != nil && *tool.Hints.ReadOnly
	choice := choiceOf(op)
	switch {
	case nominated.Role.Consequential() && nominated.Role != events.Changes:
		op.Role = events.Grants
	case marked:
		op.Role = events.Reads
	case choice != nil && choice.Enum == nil && !s.session.target.Disposable:
		op.Role = events.Grants
	}
	return op
}

// unlikelySwitch returns the tool's operation if it is a plain read that has the shape of a switch, on a server
// whose list of tools may change.
func (s *scout) unlikelySwitch(tool *surface.Tool) *surface.Op {
	if !conn.Grows(s.Conn) {
		return nil
	}
	for _, op := range s.listed.OpsOf(tool.Name) {
		if op.Tool == tool && s.isPlainRead(op) {
			choice := choiceOf(op)
			picksFromSet := choice != nil && choice.Required && choice.Enum != nil
			hasShape := picksFromSet || tool.NamedForTools()
			if hasShape && s.unlistedNeverCalls() == nil {
				return op
			}
		}
	}
	return nil
}

// tryRead makes a few harmless calls, and takes the read for a switch if the list of tools grows.
func (s *scout) tryRead(ctx context.Context, op *surface.Op) {
	calls, _ := s.switchCalls(ctx, op)
	before := s.listed
	for _, e := range calls[:min(len(calls), maxUnlikelyValues)] {
		if s.ask(ctx, e).Obstacle != nil {
			break
		}
	}
	s.relist(ctx)
	if len(lacking(before, s.listed)) > 0 {
		s.listed = before
		s.trySwitch(ctx, op)
	}
}

// trySwitch opens all that the switch offers. Whatever it could not open is a gap.
func (s *scout) trySwitch(ctx context.Context, op *surface.Op) {
	if withheld := Permit(s.session.target.Target, op); withheld != nil {
		s.note(op.Tool, withheld)
		return
	}
	calls, why := s.switchCalls(ctx, op)
	before, grew := s.listed, false
	for _, e := range calls {
		r := s.ask(ctx, e)
		if r.Obstacle != nil {
			why = cmp.Or(why, r.Obstacle)
			continue
		}
		previous := s.listed
		s.relist(ctx)
		opened := len(lacking(previous, s.listed)) > 0
		if opened || r.Accepted() { // it may have been open already, and be closed on another connection
			s.route.switches = append(s.route.switches, e)
		} else {
			why = cmp.Or(why, events.ToolsHidden.With("%v was refused: %s", e.call.Args, r.Excerpt(false)))
		}
		if closed := lacking(s.listed, previous); closed != nil {
			why = cmp.Or(why, events.ToolsHidden.With("it closes some tools as it opens others, such as %s", closed[0]))
		}
		grew = grew || opened
	}
	if !grew && len(calls) > 0 {
		s.awaitListing(ctx)
	}
	if why != nil || len(lacking(before, s.listed)) > 0 || grew {
		s.note(op.Tool, why)
	}
}

// switchCalls returns a call for each toolset that the schema or a list names, and an obstacle if neither does.
func (s *scout) switchCalls(ctx context.Context, op *surface.Op) (calls []errand, why *events.Obstacle) {
	choice := choiceOf(op)
	if choice == nil {
		return []errand{errandWith(op, nil, nil)}, nil
	}
	for _, value := range choice.Enum {
		calls = append(calls, errandWith(op, choice, value))
	}
	if calls != nil {
		return calls, nil
	}
	names := s.listedNames(ctx)
	if names == nil {
		why = events.ToolsHidden.With("nothing lists the values of its argument %s", choice.Name())
	}
	if names == nil && op.Role == events.Reads {
		names = searches.All()
	}
	for _, name := range names {
		calls = append(calls, errandWith(op, choice, name))
	}
	return calls, why
}

// listedNames returns the entries of the lists that are named for tools or toolsets.
func (s *scout) listedNames(ctx context.Context) (names []string) {
	for _, op := range s.plainReads() {
		if len(required(op)) == 0 && op.Tool.NamedForTools() {
			names = append(names, surface.ReadCatalogue(s.ask(ctx, errandWith(op, nil, nil)).Docs).Names...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(names, Masked))))
}

func (s *scout) relist(ctx context.Context) {
	listed, err := s.list(ctx)
	if err != nil {
		s.err = err
		return
	}
	s.listed = s.session.target.readSurface(listed, s.session.target.ControlConfig)
}

func (s *scout) awaitListing(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(listingLag):
		s.relist(ctx)
	}
}

// lacking returns the names of the tools in other that the surface does not have.
func lacking(s, other *surface.Surface) (names []string) {
	for _, tool := range other.Tools {
		if s.Tool(tool.Name) == nil && other.Tool(tool.Name) != nil {
			names = append(names, tool.Name)
		}
	}
	return names
}
