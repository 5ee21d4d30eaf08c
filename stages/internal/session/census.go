package session

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session/census"
)

// newCensus returns nil for a target that holds nothing to lose, or has no reads to show it.
// The private files go beside the journal.
func newCensus(t *target.Target, cell events.Cell, journalDir string) *census.Census {
	if t.Disposable || t.BlackBox() {
		return nil
	}
	dir := journalDir + "-" + runfolder.Damage
	if filepath.Base(journalDir) == runfolder.Journal {
		dir = filepath.Join(filepath.Dir(journalDir), runfolder.Damage)
	}
	return census.New(cell.Census, dir)
}

// Withhold bars a tool from changing anything more, in every session with the target.
func (t *Target) Withhold(tool string, why *events.Obstacle) {
	t.ServerFor(tool).barred.LoadOrStore(tool, why)
}

// whyBarred returns why an operation may no longer be called, or nil.
func (t *Target) whyBarred(op *surface.Op) *events.Obstacle {
	if why, barred := t.barred.Load(op.Name()); barred && census.Watches(op) {
		return why.(*events.Obstacle)
	}
	if t.census == nil {
		return nil
	}
	return t.census.Barred(op)
}

// Census returns what later stages need to know of the census, or nil if the target needs none.
func (t *Target) Census() *events.Census {
	if t.census == nil {
		return nil
	}
	return t.census.Learned(t.liveRecords())
}

// WithCensus returns the cell with each server's census as it is now.
func (t *Target) WithCensus(cell events.Cell) events.Cell {
	cell.Census, cell.Servers = t.Census(), slices.Clone(cell.Servers)
	for _, server := range t.Servers() {
		if i := slices.IndexFunc(cell.Servers, func(s events.ServerCell) bool { return s.Name == server.Family }); i >= 0 {
			cell.Servers[i].Census = server.Census()
		}
	}
	return cell
}

// Damage returns what the run has changed that was not its own, in this process or another.
func (t *Target) Damage() (damage []events.Damage) {
	for _, server := range t.Servers() {
		if server.census == nil {
			continue
		}
		for _, found := range server.census.Damage() {
			if !slices.Contains(damage, found) { // the servers' files share a folder
				damage = append(damage, found)
			}
		}
	}
	return damage
}

// DamageDir returns the folder of the private files that hold what was lost.
func (t *Target) DamageDir() string {
	for _, server := range t.Servers() {
		if server.census != nil {
			return server.census.Dir
		}
	}
	return ""
}

// KeepDamageIn names another such folder, before any call is made.
func (t *Target) KeepDamageIn(dir string) {
	for _, server := range t.Servers() {
		if server.census != nil {
			server.census.Dir = dir
		}
	}
}

func (t *Target) liveRecords() int {
	t.Journal.mu.Lock()
	defer t.Journal.mu.Unlock()
	return len(t.Journal.open)
}

// HoldReads keeps the census from reading until the session's first removal or read has been made.
func (s *Session) HoldReads() {
	for _, part := range s.Parts() {
		if part.target.census != nil {
			part.censusTaker().HoldReads()
		}
	}
}

// HoldsOnlyOurs reports whether the reads list the records that an operation acts on, and show none of the user's.
func (s *Session) HoldsOnlyOurs(ctx context.Context, op *surface.Op) bool {
	s = s.For(events.Call{Tool: op.Name()})
	return s.target.census != nil && s.censusTaker().HoldsOnlyOurs(ctx, op)
}

// TimeWatching returns how long the session's reads have waited for the census, which is not the target's slowness.
func (s *Session) TimeWatching() (spent time.Duration) {
	for _, part := range s.Parts() {
		if part.taker != nil {
			spent += part.taker.Spent
		}
	}
	return spent
}

func (s *Session) censusTaker() *census.Taker {
	if s.taker == nil {
		s.taker = s.target.census.On(counted{s})
	}
	return s.taker
}

// counted is a session as the census sees it.
type counted struct{ s *Session }

func (c counted) Surface() *surface.Surface { return c.s.Surface }

func (c counted) Check(call events.Call) *events.Obstacle { return c.s.Check(call) }

// Read declines any question, since nobody asked for this read and a server may remember a yes.
func (c counted) Read(ctx context.Context, call events.Call) reply.Reply {
	if c.s.broken {
		return reply.Failed(reply.Withheld, events.TargetUnreachable.With("the connection is broken"))
	}
	return c.s.Call(ctx, call, Decline)
}

func (c counted) Broken() bool { return c.s.broken }

func (c counted) IsID(value string) bool { return c.s.owned.isID(value) }

func (c counted) Records() int { return c.s.target.liveRecords() }

// Given returns the fixture of a slot's name, or for a path the folder that the target was started on.
func (c counted) Given(slot surface.Slot) any {
	t := c.s.target
	for _, name := range slices.Sorted(maps.Keys(t.Fixtures)) {
		leaves := jsontree.Leaves(t.Fixtures[name])
		if len(leaves) > 0 && slices.Equal(surface.Words(name), slot.Words) {
			return slot.Typed(c.s.owned.inStateDir(t.Expand(fmt.Sprint(leaves[0]))))
		}
	}
	if slot.Kind != surface.Path {
		return nil
	}
	for _, arg := range slices.Backward(t.Args) {
		folder := c.s.owned.inStateDir(arg)
		if info, err := os.Stat(target.Locate(folder, t.Dir)); arg != "" && err == nil && info.IsDir() {
			return folder
		}
	}
	return nil
}
