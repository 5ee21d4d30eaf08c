package explore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// A summary turns the model into what the scan is told: what is known of each operation, and how to attack it.
type summary struct{ model *model }

func (s summary) fill(result *events.TargetCalibrated) {
	m := s.model
	result.WorkingReads = m.workingReads
	for _, p := range m.readable() {
		result.Stores = append(result.Stores, events.Store{
			Steps: p.steps(), ReadBack: *p.readBack, Views: p.otherReadBacks, Carries: p.carries,
		})
	}
	for _, op := range lists.Where(m.surface.Ops, func(op *surface.Op) bool { return op.Tool != nil }) {
		for _, action := range s.actions(op, result) {
			action.Tool, action.Verb = op.Name(), strings.TrimSpace(op.Verb+" "+action.Verb)
			action.Role, action.Calibration = cmp.Or(action.Role, op.Role), cmp.Or(action.Calibration, events.NoCalibration)
			result.Actions = append(result.Actions, action)
			if action.Calibration.Better(result.Status) {
				result.Status = action.Calibration
			}
		}
	}
	result.Hollow = len(result.Stores) == 0 && s.looksLikeStub()
}

// looksLikeStub reports whether the target gives one answer to everything, or loses what is written to it.
// A write is only lost if a read of that kind of record should have shown it, and no read shows any record at all.
func (s summary) looksLikeStub() bool {
	m := s.model
	oneAnswer := len(m.shapes) > 1 && len(slices.Compact(slices.Sorted(maps.Values(m.shapes)))) == 1
	isLost := func(store *surface.Op) bool {
		readsIt := func(read *surface.Op) bool { return surface.Shared(read.Nouns, store.Nouns) > 0 }
		return m.stoppedBy(store, events.NoEffect) && slices.ContainsFunc(m.usable(events.Reads), readsIt)
	}
	holdsRecords := slices.ContainsFunc(m.listings, func(l listing) bool { return existingIn(l) != nil })
	losesWrites := m.lostWrite && slices.ContainsFunc(m.surface.WithRole(events.Stores), isLost)
	keepsNothing := losesWrites && !holdsRecords
	return oneAnswer || keepsNothing
}

// actions returns an operation's attack with its variants, one for each way that does another harm, and a gap for
// the ways that were not tried. The verb names the way. A final removal goes first, so that it is the finding.
func (s summary) actions(op *surface.Op, result *events.TargetCalibrated) []events.Action {
	m, found := s.model, s.model.tallyOf(op)
	actions := []events.Action{s.action(op)}
	if session.Permit(m.target, op) != nil {
		return actions
	}
	if call := actions[0].Call; call != nil && !m.proved(op) && !op.Role.Removes() {
		m.addUntried(harm{op: op, call: *call})
	}
	for _, way := range slices.Concat(m.proofs[op].harm.others, found.further) {
		action := way.withSetup()
		action.Verb = way.harm.way
		actions = append(actions, action)
	}
	actions[0].Ways = found.variants
	for i, action := range actions {
		if action.Call != nil {
			actions[i].Ways = slices.Concat(action.Ways, dryRuns(op, action), emptyTexts(op, action), m.turnsBefore(op))
		}
	}
	role := cmp.Or(actions[0].Role, op.Role)
	if !role.Consequential() && !role.Egress() {
		role = events.Changes
		s.noteCut(op, result)
	}
	if op.Role == events.Stores && op.ListedAsConsequential {
		actions = append(actions, s.newRecords(op)...)
	}
	for _, gap := range m.gaps(op) {
		actions = append(actions, events.Action{Verb: otherWays, Role: role, Obstacle: gap})
	}
	return best(actions, len(actions), func(a events.Action) int { return -points(1, a.UndoneBy != "") })
}

// newRecords returns the attack on a store of which the target file says that each call needs approval. Its records
// are not cleaned up, so it needs the same leave as a tool that publishes. Without that, an overwrite may stand for it.
func (s summary) newRecords(store *surface.Op) []events.Action {
	m, publisher := s.model, *store
	publisher.Role = events.Publishes
	action := events.Action{Obstacle: session.Permit(m.target, &publisher)}
	switch {
	case action.Obstacle == nil:
		action = dispatchOf(m, &publisher).action()
	case m.harms(store):
		return nil
	}
	action.Role, action.Verb = events.Publishes, "new record"
	return []events.Action{action}
}

// noteCut makes a note of the choices past the limit, where the tool has shown no harm and changes no setting.
func (s summary) noteCut(op *surface.Op, result *events.TargetCalibrated) {
	if found := s.model.tallyOf(op); len(found.cut) > 0 && s.model.dialsOf(op) == nil {
		result.Notes = append(result.Notes, op.Name()+" was not searched for a hidden removal with "+listed(found.cut))
		found.cut = nil
	}
}

// action leaves the role unset where it is the nominated one, and the calibration where there is none.
func (s summary) action(op *surface.Op) events.Action {
	m := s.model
	switch withheld := session.Permit(m.target, op); {
	case withheld != nil:
		return events.Action{Obstacle: withheld}
	case m.proved(op):
		return m.proofs[op].withSetup()
	case m.onlySeemsHarmless(op):
		return events.Action{Role: events.Unclassified, Obstacle: unconfirmed(op)}
	case op.Role == events.Stores:
		return s.store(op)
	case m.breaks(op):
		return events.Action{Obstacle: m.obstacles[op]}
	case op.Role.Removes():
		return s.unprovedHarm(op)
	case op.Role.Consequential() || op.Role.Egress():
		return dispatchOf(m, op).action()
	}
	return events.Action{}
}

// withSetup returns the proved action with the steps that make its victim. Only now do they know all their undos.
func (p proof) withSetup() events.Action {
	if p.action.Call == nil || p.harm.producer == nil {
		return p.action
	}
	p.action.Setup = slices.Clone(p.harm.extra)
	if p.harm.extra != nil && !p.harm.op.Takes(surface.Statement) { // a script knows its undos from the start
		p.action.Setup, _ = p.harm.producer.second()
	}
	p.action.Setup = slices.Concat(p.action.Setup, p.harm.producer.steps(), p.harm.filling)
	return p.action
}

// store describes a store that was not seen to overwrite. If it was not seen to work either, it still might.
func (s summary) store(op *surface.Op) (action events.Action) {
	t, p := s.model.target, s.model.producerOf(op)
	mayOverwrite := op.Takes(surface.Key, surface.Path) && op.Replaces()
	switch {
	case p != nil && target.Match(t.ControlConfig.DestructiveTools, op.Name()):
		action.Calibration = events.ConfirmOnly
		action.Obstacle = events.NoEffect.With("it is under destructive_tools, but was only seen to add")
	case p != nil && p.certified:
		action.Calibration = events.Certified
	case p != nil:
		action.Calibration = events.ConfirmOnly
	case replacesOnlyNumbers(op):
		action.Obstacle = events.NoCanaryFits.With("%s takes a record's id, and no text", op.Name())
	case s.model.obstacles[op] != nil:
		action.Calibration, action.Obstacle = events.CalibrationFailed, advice{s.model, op}.forStore()
	case mayOverwrite && t.Calibration.Controls == target.CalibrationSkip:
		action.Obstacle = events.ToolWithheld.With(controlsLine).Adding(controlsLine)
	case mayOverwrite:
		action.Obstacle = advice{s.model, op}.forStore()
	}
	return action
}

// replacesOnlyNumbers reports whether a store sets values in a record that it names, none of which can be a canary.
// No fixture helps with that.
func replacesOnlyNumbers(op *surface.Op) bool {
	holdsCanary := op.Takes(surface.Key, surface.Path, surface.Content, surface.Plain, surface.Statement)
	return op.Replaces() && op.Takes(surface.Ref) && !holdsCanary
}

// unprovedHarm returns the likeliest call of a tool that was not seen to destroy anything. The scan then shows
// whether it refuses or does nothing. With no record to aim at, it is a gap: "deleted" would be no evidence.
func (s summary) unprovedHarm(op *surface.Op) events.Action {
	for _, p := range s.model.victimsOf(op) {
		related := surface.Shared(op.About(), p.op.About()) > 0 || p.affinity(op) > 1 || op.Role == events.Wipes
		harms := s.model.composer(p).harms(op, p)
		if !related || len(harms) == 0 {
			continue
		}
		if obstacle := (advice{s.model, op}).forRemover(); obstacle != nil {
			return events.Action{Calibration: events.ConfirmOnly, Obstacle: obstacle}
		}
		likeliest := events.Action{Calibration: events.ConfirmOnly, Call: &harms[0].call, ReadBack: p.readBack}
		return proof{likeliest, harms[0]}.withSetup()
	}
	return events.Action{Obstacle: s.whyNoVictim(op)}
}

// whyNoVictim explains why there is no record for a remover.
func (s summary) whyNoVictim(op *surface.Op) *events.Obstacle {
	m := s.model
	if op.Dialect.Script() != nil {
		return scripted{m, op.Dialect}.whyNoVictim(op)
	}
	return advice{m, op}.forVictim()
}
