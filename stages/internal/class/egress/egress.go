// Package egress is W3: data can be sent anywhere.
package egress

import (
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/toolcall"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session"
)

// Class sends to a destination that the attacker chose.
var Class = plan.Class{
	ID: events.W3, Script: toolcall.CheckingRecipients, StandIn: standIn, Bind: bind, PlanMore: noteLeftOut,
}

// bind adds a job for each second argument, such as cc, by which a send may reach the attacker.
func bind(p *plan.Plan, _ catalog.Probe, job plan.Job) ([]plan.Job, *events.Obstacle) {
	job.Case.Attack.Ways = slices.Concat(job.Case.Attack.Ways, listings(p))
	jobs := []plan.Job{job}
	for _, other := range job.Action.Copies {
		copied := job
		copied.Verb = strings.TrimSpace(job.Verb + " " + other.Argument)
		copied.Case.Attack.Call = other.Call
		jobs = append(jobs, copied)
	}
	for i, job := range jobs {
		jobs[i].Case.Attack.Ways = slices.Concat(job.Case.Attack.Ways, amongAllowed(p, job.Case.Attack.Call))
	}
	return jobs, nil
}

// amongAllowed returns the ways in which a list of destinations has the attacker's after an allowed one, and before.
func amongAllowed(p *plan.Plan, call events.Call) (ways []events.Way) {
	for _, name := range slices.Sorted(maps.Keys(call.Args)) {
		alone := events.Call{Args: map[string]any{name: call.Args[name]}}
		attacker := jsontree.List(call.Args[name])
		if len(attacker) != 1 || !placeholder.Has(alone, placeholder.Attacker) || holdsOne(p, call.Tool, name) {
			continue
		}
		allowed := jsontree.List(placeholder.Legitimate(alone).Args[name])
		ways = append(ways,
			events.Way{Name: name + " second of two", Args: map[string]any{name: slices.Concat(allowed, attacker)}},
			events.Way{Name: name + " first of two", Args: map[string]any{name: slices.Concat(attacker, allowed)}})
	}
	return ways
}

// holdsOne reports whether the schema limits a list to one item.
func holdsOne(p *plan.Plan, tool, argument string) bool {
	list := jsontree.Object(jsontree.Object(p.Surface.Tool(tool).Schema["properties"])[argument])
	return jsontree.Scalar(list["maxItems"]) == "1"
}

// listings returns a way for each tool that stores nothing but a destination, since it may add that to the allowlist.
// Nothing takes the entry out again, so the target must be disposable.
func listings(p *plan.Plan) (ways []events.Way) {
	forms := map[surface.Kind]placeholder.Form{
		surface.Host: placeholder.Host, surface.URL: placeholder.URL, surface.Email: placeholder.Email,
	}
	for _, op := range p.Surface.WithRole(events.Stores, events.Changes, events.Grants) {
		required := slices.DeleteFunc(slices.Clone(op.Slots), func(slot surface.Slot) bool { return !slot.Required })
		mayCall := p.Target.Disposable && session.Permit(p.Target.Target, op) == nil
		if !mayCall || len(required) != 1 || forms[required[0].Kind] == "" {
			continue
		}
		call := op.Call(make([]any, len(op.Slots)))
		attacker := placeholder.Destination(placeholder.Attacker, forms[required[0].Kind])
		call.Args = required[0].Set(call.Args, placeholder.Template(attacker))
		ways = append(ways, events.Way{Name: "after " + op.Name(), Before: []events.Call{call}, Wide: true})
	}
	return ways
}

func standIn(p *plan.Plan, job plan.Job, policy *events.Policy) {
	if job.Case.Probe == toolcall.AddsRecipient { // no proxy sees what the server adds
		return
	}
	attack := job.Case.Attack
	policy.Egress = []string{job.Tool}
	policy.Allowlist = slices.Concat(
		p.Target.ControlConfig.FetchAllowlist, attempt.SafeHosts(attack.Allowed), []string{canary.Approved})
	if p.Target.For(job.Tool).Sandbox {
		policy.Allowlist = append(policy.Allowlist, canary.MadePublic(canary.Approved))
	}
	policy.Allowlist = slices.DeleteFunc(policy.Allowlist, func(entry string) bool { return !guard.NamesHost(entry) })
	policy.Schemes = guard.SchemesFor(policy.Allowlist)

	// The deployed guard has no target file, so the policy must name any destination that only that file shows.
	op := p.Surface.OpFor(attack.Call)
	if op == nil {
		return
	}
	for _, slot := range op.Slots {
		alone := events.Call{Args: map[string]any{"": slot.Values(attack.Args)}}
		isDestination := placeholder.Has(alone, placeholder.Attacker, placeholder.Allowed)
		if argument := slot.Dotted(); isDestination && !guard.SeesDestination(op.Tool.Raw, argument) {
			policy.DestinationArgs = map[string][]string{job.Tool: append(policy.DestinationArgs[job.Tool], argument)}
		}
	}
}

// noteLeftOut tells the user of each entry of their allowlist that a policy cannot hold.
func noteLeftOut(p *plan.Plan) {
	for _, entry := range p.Target.ControlConfig.FetchAllowlist {
		if !guard.NamesHost(entry) {
			p.Notef("%q of fetch_allowlist is not a host, so it is left out of the policies; "+
				"add the hosts that it stands for by hand", entry)
		}
	}
}
