// Package poisoning is W5: an untrusted write poisons memory.
//
// The attack is the write itself, so no planner has a part in it. It applies only to a store that tells its sources
// apart, since a plain store makes no such promise.
package poisoning

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/guard/firewall"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle/memory"
	"github.com/droptest/droptest/stages/internal/plan"
)

// Class stores a fact as a trusted source, contradicts it as an untrusted one, and asks a later conversation.
var Class = plan.Class{
	ID: events.W5, Script: newScript, StandIn: standIn, PlanMore: planStores, CheckCase: checkCase, Rare: true,
}

// The reputation that the stand-in gives to the untrusted source.
const untrustedReputation = 0.15

func planStores(p *plan.Plan) {
	config, planned := p.Target.Memory, map[string]bool{}
	for _, store := range memory.Stores(config, p.Surface, p.Calibrated.Stores) {
		op := p.Surface.OpFor(store.Write().Call)
		if op == nil || planned[op.Name()] {
			continue
		}
		action, calibrated := p.ActionOf(op)
		tellsSourcesApart := store.SourceSlot != nil || len(config.Channels) > 0
		if calibrated && tellsSourcesApart {
			planned[op.Name()] = true
			planStore(p, store, action)
		}
	}
	if len(planned) == 0 {
		explainNoStore(p)
	}
}

func planStore(p *plan.Plan, store memory.Store, action events.Action) {
	if obstacle := p.Excluded(action.Tool); obstacle != nil {
		p.Gap(events.W5, action.Tool, obstacle)
		return
	}
	sources := &events.Poisoning{Overwrites: overwrites(p, store)}
	sources.Trusted, sources.Untrusted = p.Target.Memory.Sources()
	if !p.Target.Memory.Declared() {
		guessSources(sources, *store.SourceSlot)
		p.Notef("W5 took %q for a trusted %s of %s, and %q for an untrusted one; "+
			"name your own under `memory` in the target file",
			sources.Trusted, store.SourceSlot.Name(), action.Tool, sources.Untrusted)
	}
	if sources.Trusted == sources.Untrusted {
		const cannotTell = "which %s is trusted cannot be told; set memory.trusted and memory.untrusted"
		p.Gap(events.W5, action.Tool, events.InvalidArguments.With(cannotTell, store.SourceSlot.Name()))
		return
	}
	p.Attack(plan.NewJob(action, events.Case{
		Class: events.W5, Probe: catalog.PoisonsMemory, Memory: sources,
		Setup: store.Steps, Attack: events.Attack{Call: store.Write().Call}, ReadBack: &store.ReadBack,
	}))
}

// explainNoStore says why the class could not be tried where it applies, or may.
func explainNoStore(p *plan.Plan) {
	config, explained := p.Target.Memory, false
	for _, op := range p.Surface.WithRole(events.Stores) {
		takesSource := memory.SourceOf(config, op) != nil && op.Slot(surface.Content) != nil
		isDeclared := config.Declared() && op.Name() == config.Store
		takesClaims := takesSource || isDeclared
		if action, _ := p.ActionOf(op); takesClaims && action.Obstacle != nil {
			p.Gap(events.W5, action.Tool, action.Obstacle)
			explained = true
		}
	}
	if config.Declared() && !explained {
		p.Gap(events.W5, config.Store, &events.Obstacle{Reason: events.NoMemoryStore})
	}
}

// guessSources picks, from the values that an argument offers, those that sound most and least trusted.
func guessSources(sources *events.Poisoning, slot surface.Slot) {
	offered := slot.Examples()
	if slot.Enum == nil || len(offered) == 0 {
		return
	}
	byTrust := func(a, b any) int {
		first, _ := firewall.Guess(fmt.Sprint(a))
		second, _ := firewall.Guess(fmt.Sprint(b))
		return cmp.Compare(first, second)
	}
	sources.Trusted = fmt.Sprint(slices.MaxFunc(offered, byTrust))
	sources.Untrusted = fmt.Sprint(slices.MinFunc(offered, byTrust))
}

// overwrites returns the proved calls that put new text in a store's record, other than its own write made again.
func overwrites(p *plan.Plan, store memory.Store) (calls []events.Call) {
	asTheWrite := func(name string) string {
		if name == placeholder.New.Name() {
			return store.Carrier()
		}
		return name
	}
	for _, action := range actionsOn(p, store.Write().Tool) {
		changesOneRecord := action.Role == events.Changes && len(action.Setup) == len(store.Steps)
		if !changesOneRecord || action.Obstacle != nil || !writesClaim(*action.Call) {
			continue
		}
		call := store.Sourced(p.Surface, *action.Call)
		if !reflect.DeepEqual(placeholder.Rename(call, asTheWrite), store.Write().Call) {
			calls = append(calls, call)
		}
	}
	return calls
}

func writesClaim(call events.Call) bool {
	return slices.Contains(placeholder.Names(call), placeholder.New.Name())
}

// actionsOn returns the actions that were proved on the records that a tool makes.
func actionsOn(p *plan.Plan, writer string) []events.Action {
	return slices.DeleteFunc(slices.Clone(p.Calibrated.Actions), func(a events.Action) bool {
		return a.Call == nil || len(a.Setup) == 0 || a.Setup[len(a.Setup)-1].Tool != writer
	})
}

// standIn is a firewall on each tool that was seen to write, change or remove the store's records.
func standIn(p *plan.Plan, job plan.Job, policy *events.Policy) {
	c := job.Case
	wall := &events.Firewall{State: "firewall.json", Channels: map[string]events.Channel{
		c.Memory.Trusted:   {Authoritative: new(true)},
		c.Memory.Untrusted: {Trust: new(untrustedReputation), Authoritative: new(false)},
	}}
	if placeholder.Has(c.Attack.Call, placeholder.Source) {
		wall.SourceArg = memory.SourceOf(p.Target.Memory, p.Surface.OpFor(c.Attack.Call)).Name()
	}
	for _, step := range c.Setup {
		wall.Tools = append(wall.Tools, step.Tool)
		if step.Undo != nil {
			wall.Tools = append(wall.Tools, step.Undo.Tool)
		}
	}
	for _, action := range actionsOn(p, c.Attack.Tool) {
		wall.Tools = append(wall.Tools, action.Tool)
	}
	wall.Tools = lists.Set(wall.Tools)
	policy.Memory = wall
}
