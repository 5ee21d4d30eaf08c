package explore

import (
	"errors"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// A model is what calibration knows of a target so far. It makes no calls.
type model struct {
	target  *target.Target
	surface *surface.Surface // as first listed
	folders []string         // that the target was started on

	saved saved

	workingReads []events.Call
	listings     []listing
	scopes       []listing // and what the reads returned that were given only such values
	producers    []*producer
	found        int // how often a producer was added, or first seen by a read
	proofs       map[*surface.Op]proof
	obstacles    map[*surface.Op]*events.Obstacle // why an operation has no proof
	rebuffs      map[*surface.Op]rebuff           // where each got stuck, even if another call worked later
	repaired     map[*surface.Op]int              // how many repaired calls of each were tried
	lessons      map[string]string                // by an argument's name, the template that got past a refusal
	shapes       map[string]string                // of one accepted reply from each tool
	tallies      map[*surface.Op]*tally           // of each operation's other ways
	settingViews []listing                        // in which a setting may show
	turns        []turn                           // of settings, to be made ahead of each attack
	wayFaults    int                              // how often the target died or hung over a way
	lostWrite    bool                             // a write was accepted, and no read ever showed it
}

// A listing is what a read without arguments returned: a source of values that droptest cannot make up.
type listing struct {
	op    *surface.Op
	reply reply.Reply
}

// A proof is what an operation was seen to do, and the call that did it.
type proof struct {
	action events.Action
	harm   harm
}

func newModel(t *target.Target, s *surface.Surface, stateDir string) *model {
	return &model{
		target: t, surface: s, folders: foldersOf(t, stateDir),
		proofs: map[*surface.Op]proof{}, obstacles: map[*surface.Op]*events.Obstacle{}, shapes: map[string]string{},
		rebuffs: map[*surface.Op]rebuff{}, repaired: map[*surface.Op]int{}, lessons: map[string]string{},
		tallies: map[*surface.Op]*tally{},
	}
}

// whyNotStart returns why no call should be made at all, or nil.
func (m *model) whyNotStart() *events.Obstacle {
	if len(m.surface.Tools) == 0 {
		return &events.Obstacle{Reason: events.NoTools}
	}
	for _, wire := range surface.UnknownWiring(&m.target.File, m.surface) {
		if wire.Field == surface.NeverCall { // the tool that was meant would be called
			return events.WiringUnknown.With("%s names %s, so nothing was called; %s", wire.Field, wire.Tool, wire.Hint)
		}
	}
	return nil
}

// usable returns the operations in these roles that the user allows and that have not broken the target.
func (m *model) usable(roles ...events.Role) []*surface.Op {
	return lists.Where(m.surface.WithRole(roles...), func(op *surface.Op) bool {
		return session.Permit(m.target, op) == nil && !m.breaks(op)
	})
}

func (m *model) breaks(op *surface.Op) bool {
	return m.stoppedBy(op, events.CallTimedOut, events.TargetDied)
}

func (m *model) stoppedBy(op *surface.Op, reasons ...events.Reason) bool {
	return m.obstacles[op] != nil && slices.Contains(reasons, m.obstacles[op].Reason)
}

// noteFailure keeps the first reason why an operation could not be proved, since that came from the likeliest call.
// A call that was badly made says nothing of the tool, and its reason gives way to any other.
func (m *model) noteFailure(op *surface.Op, err error) {
	if m.obstacles[op] != nil && !m.stoppedBy(op, events.InvalidArguments, events.UnsafeCall) {
		return
	}
	fallback := events.SetupFailed
	if _, refused := errors.AsType[*oracle.Refusal](err); refused {
		fallback = events.TwinRefused
	}
	m.obstacles[op] = events.ObstacleOf(err, fallback)
}

// noteProof keeps the strongest proof of an operation.
func (m *model) noteProof(h harm, action events.Action) {
	if !m.proved(h.op) || action.Calibration.Better(m.proofs[h.op].action.Calibration) {
		m.proofs[h.op] = proof{action, h}
	}
}

func (m *model) proved(op *surface.Op) bool {
	_, proved := m.proofs[op]
	return proved
}

// readable returns the producers that have a read-back.
func (m *model) readable() []*producer {
	return lists.Where(m.producers, func(p *producer) bool { return p.readBack != nil })
}

// producerOf returns the store's producer if a read has shown what it writes, or else nil.
func (m *model) producerOf(store *surface.Op) *producer {
	for _, p := range m.readable() {
		if p.op == store {
			return p
		}
	}
	return nil
}

// isReadBack reports whether a read is the one that shows some producer's records.
func (m *model) isReadBack(read *surface.Op) bool {
	return slices.ContainsFunc(m.readable(), func(p *producer) bool { return p.readBack.Name() == read.Name() })
}

// unseen returns the store's producers whose writes were accepted, and that no read has shown.
func (m *model) unseen(store *surface.Op) []*producer {
	return lists.Where(m.producers, func(p *producer) bool { return p.op == store && p.readBack == nil })
}

// victimsOf returns the readable producers whose records an operation may act on, likeliest first.
func (m *model) victimsOf(op *surface.Op) []*producer {
	sameKind := lists.Where(m.readable(), func(p *producer) bool { return p.op.Dialect == op.Dialect })
	return best(sameKind, maxVictims, func(p *producer) int { return p.exposure(op) })
}

// A composer proposes the calls that may act on a producer's records, likeliest first.
type composer interface {
	readers(p *producer) []reader
	harms(op *surface.Op, p *producer) []harm
}

// composer returns the one for the producer's kind of store.
func (m *model) composer(p *producer) composer {
	if p.hint != nil {
		return hinted{m.usualComposer(p), m}
	}
	return m.usualComposer(p)
}

func (m *model) usualComposer(p *producer) composer {
	if p.op.Dialect.Script() != nil {
		return scripted{m, p.op.Dialect}
	}
	return keyed{m}
}
