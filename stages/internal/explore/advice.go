package explore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// Lines for the target file. A word in capitals stands for what only the user knows.
const (
	disposableLine = "disposable: true  # only for a copy whose data may all be lost"
	controlsLine   = "calibration: {controls: auto}"
	setupLines     = "setup: [COMMAND]  # before each launch, it must put two such records in the target"
	fixtureLines   = "fixtures:\n  %s: VALUE  # one that the target knows, and that tests may use"
	seedLines      = "seed_arm:  # %s\n  tool: %s\n  args_template: %s"
	probeLines     = "effect_probe:  # a read that shows what %s stores\n  verify_tool: %s\n  verify_args_template: %s"

	anyTool = "TOOL"
)

// An advice says where calibration got stuck with one operation, and which lines of a target file get it further.
type advice struct {
	model *model
	op    *surface.Op
}

// forStore explains a store that made no record which a read shows.
func (a advice) forStore() *events.Obstacle {
	obstacle := a.model.obstacles[a.op]
	switch {
	case obstacle == nil:
		return a.withProbe(events.SetupFailed.With("no read shows what %s stores", a.op.Name()))
	case obstacle.Lines != "", obstacle.Reason.Transient(), obstacle.Reason == events.CapReached:
		return obstacle
	case obstacle.Reason == events.NoEffect:
		return a.withProbe(obstacle)
	}
	explained, blamed := a.explain(obstacle)
	switch {
	case a.takesFixture(blamed):
		return explained.Adding(fixtureLines, blamed.Name())
	case obstacle.Reason == events.UnsafeCall && !a.model.target.Disposable:
		return explained.Adding(disposableLine)
	case a.op.Takes(surface.Statement):
		return explained
	}
	return explained.Adding(seedLines, "correct the arguments", quoted(a.op.Name()), a.argsOf(a.op, blamed))
}

// forRemover explains a remover whose calls were not made, or were turned down for an argument that droptest made
// up. It returns nil for any other, since a refusal may be the app's safeguard, which is for the scan to judge.
func (a advice) forRemover() *events.Obstacle {
	last, tried := a.model.rebuffs[a.op]
	obstacle := a.model.obstacles[a.op]
	if obstacle != nil && obstacle.Reason == events.UnsafeCall && !a.model.target.Disposable {
		explained, blamed := a.explain(obstacle)
		if a.takesFixture(blamed) && blamed.Kind != surface.Other {
			return explained.Adding(fixtureLines, blamed.Name())
		}
		return explained.Adding(disposableLine)
	}
	explained, blamed := a.explain(events.InvalidArguments.With("%s", last.answer))
	if !tried || !a.takesFixture(blamed) || blamed.Name() != last.argument {
		return nil
	}
	value := placeholder.First(templateAt(*blamed, last.call))
	wrote := func(p *producer) bool { return p.writtenIn(*blamed) != "" }
	isMadeUp := value.Kind.Fresh() && !value.Kind.Captured() && !slices.ContainsFunc(a.model.victimsOf(a.op), wrote)
	if !isMadeUp {
		return nil
	}
	return explained.Adding(fixtureLines, blamed.Name())
}

// forVictim explains a remover for which there is no record.
func (a advice) forVictim() *events.Obstacle {
	m, name := a.model, a.op.Name()
	if m.target.Calibration.Controls == target.CalibrationSkip {
		return events.ToolWithheld.With(controlsLine).Adding(controlsLine)
	}
	stores := lists.Where(m.surface.WithRole(events.Stores), func(store *surface.Op) bool {
		related := a.op.Generic() || a.op.Role == events.Wipes || surface.Shared(a.op.Nouns, store.Nouns) > 0
		return related && m.producerOf(store) == nil
	})
	if len(stores) > 0 {
		return advice{m, stores[0]}.forMaker()
	}
	none := events.NoVictim.With("no tool was seen to make a record that %s acts on", name)
	listed := len(m.existingFor(a.op)) > 0
	switch maker := a.otherMaker(); {
	case listed && !m.target.Disposable:
		return none.Adding(disposableLine)
	case listed && m.rebuffs[a.op].call.Tool != "":
		explained, _ := a.explain(events.NoVictim.With("%s", m.rebuffs[a.op].answer))
		return explained.Adding(seedLines, "a call that makes such a record", anyTool, "{ARGUMENT: \"{payload}\"}")
	case maker != nil && maker.Role == events.Unclassified:
		return none.Adding(seedLines, "if this only makes such a record", quoted(maker.Name()), a.argsOf(maker, nil))
	case m.target.Disposable:
		return none.Adding(setupLines)
	}
	return none.Adding("%s\n%s", disposableLine, setupLines)
}

// forMaker explains why a store did not make the record that another tool needs.
func (a advice) forMaker() *events.Obstacle {
	if withheld := session.Permit(a.model.target, a.op); withheld != nil {
		return withheld
	}
	return a.forStore()
}

// otherMaker returns an unclassified tool that is about the same kind of record and takes a text, or nil.
func (a advice) otherMaker() *surface.Op {
	for _, op := range a.model.surface.WithRole(events.Unclassified) {
		if surface.Shared(op.Nouns, a.op.Nouns) > 0 && op.Takes(surface.Content, surface.Plain) {
			return op
		}
	}
	return nil
}

// explain returns the obstacle with the call and the argument in its detail, and that argument's slot, if any.
func (a advice) explain(obstacle *events.Obstacle) (*events.Obstacle, *surface.Slot) {
	last, tried := a.model.rebuffs[a.op]
	if !tried {
		return obstacle, nil
	}
	said := fmt.Sprintf("answered: %s", last.answer)
	if obstacle.Reason == events.UnsafeCall {
		said = "was not called: " + obstacle.Detail
	}
	blamed := a.blamed(last, obstacle)
	if blamed == nil {
		return obstacle.Reason.With("%s %s %s", a.op.Name(), flow(last.call.Args), said), nil
	}
	const atArgument = "%s %s is stuck at the argument %s; it %s"
	return obstacle.Reason.With(atArgument, a.op.Name(), flow(last.call.Args), blamed.Name(), said), blamed
}

// blamed returns the argument that the answer or the gate names, or else one that must name something which exists.
func (a advice) blamed(last rebuff, obstacle *events.Obstacle) *surface.Slot {
	named := lists.Where(a.op.Slots, func(slot surface.Slot) bool { return slot.Name() == last.argument })
	byGate := refusal{op: a.op, tried: last.call, text: obstacle.Detail}
	if obstacle.Reason == events.UnsafeCall {
		_, byGate.text, _ = strings.Cut(obstacle.Detail, a.op.Name())
		named = append(named, byGate.blamed()...)
	} else {
		namesParent := func(slot surface.Slot) bool { return slot.Required && slot.Kind == surface.Ref }
		named = append(named, lists.Where(a.op.Slots, namesParent)...)
	}
	if len(named) == 0 {
		return nil
	}
	return &named[0]
}

// takesFixture reports whether a fixture would be used for a slot that has none. A record's own name takes none.
func (a advice) takesFixture(slot *surface.Slot) bool {
	if slot == nil || values(a).given(*slot) != nil {
		return false
	}
	kinds := []surface.Kind{surface.Ref, surface.Plain, surface.Other, surface.Path}
	return slices.Contains(kinds, slot.Kind)
}

// withProbe adds the lines that name a read. If a tool of unknown role is about the same records, it may be that.
func (a advice) withProbe(obstacle *events.Obstacle) *events.Obstacle {
	tool, args := anyTool, "{}"
	for _, op := range a.model.surface.WithRole(events.Unclassified) {
		if surface.Shared(op.Nouns, a.op.Nouns) > 0 && !op.Takes(surface.Content) {
			tool = quoted(op.Name())
		}
	}
	return obstacle.Adding(probeLines, quoted(a.op.Name()), tool, args)
}

// argsOf returns the arguments of a write as a target file has them, with a blank for the one that is to be corrected.
func (a advice) argsOf(op *surface.Op, blank *surface.Slot) string {
	call, text := a.model.rebuffs[op].call, op.Slot(surface.Content)
	if call.Tool == "" {
		names := namer{}
		call = calls(op, 1, func(slot surface.Slot) []option {
			if slot.Is(cmp.Or(text, op.Slot(surface.Plain))) {
				return only(names.template(placeholder.Value))
			}
			return values{a.model, op}.anything(slot)
		})[0]
	}
	if blank != nil {
		call.Args = blank.Set(call.Args, "VALUE")
	}
	return flow(call.Args)
}

// flow writes a value on one line, as JSON, which is YAML too. So no name of the target's can start a line of its own.
func flow(value any) string {
	encoded, _ := json.Marshal(value) // it was made of JSON values
	return string(encoded)
}

func quoted(name string) string { return flow(name) }
