package policy

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/report"
)

// evidence is what a run found out, by tool.
type evidence struct {
	actions  map[string][]events.Action
	attempts map[string][]events.Attempt
	gaps     map[string][]events.Gap
	unclosed map[string][]events.Finding // an attack landed, and the policy has no control for it
	approve  map[string][]events.Rule
	gateways []events.Gateway
}

func newEvidence(run *report.Run, rules events.Policy) evidence {
	isRejected := func(f events.Finding) bool { return f.Verdict == events.Rejected }
	unclosed := slices.Concat(run.Unguardable(), lists.Where(run.Report.Findings, isRejected))
	return evidence{
		actions:  byTool(run.Calibrated.Actions, func(a events.Action) string { return a.Tool }),
		attempts: byTool(run.Shipped(), func(a events.Attempt) string { return a.Tool }),
		gaps:     byTool(run.Planned.Gaps, func(gap events.Gap) string { return gap.Tool }),
		unclosed: byTool(unclosed, func(f events.Finding) string { return f.Tool }),
		approve:  byTool(rules.Approve, func(rule events.Rule) string { return rule.Tool }),
		gateways: run.Calibrated.Surface.Gateways,
	}
}

func byTool[T any](items []T, toolOf func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[toolOf(item)] = append(groups[toolOf(item)], item)
	}
	return groups
}

// leadsToOthers reports whether a tool is a dispatcher or a switch. The guard holds what lies behind it to the policy.
func (e evidence) leadsToOthers(tool *surface.Tool) bool {
	return slices.ContainsFunc(e.gateways, func(gateway events.Gateway) bool {
		if gateway.Tool != tool.Name {
			return false
		}
		return gateway.Obstacle == nil || tool.Dispatcher() != nil
	})
}

// settles reports whether a harmful operation can be left to the app's own guard, to a finding's rule, or to the
// user's acceptance of the risk.
func (e evidence) settles(op *surface.Op) bool {
	if rules := e.approve[op.Name()]; len(rules) > 0 { // only calls within the user's bounds are spared by it
		return rules[0].Unasked != nil
	}
	actions := surface.ActionsOf(op, e.actions[op.Name()])
	isUntested := func(action events.Action) bool { return !e.tested(action) }
	return len(actions) > 0 && len(e.unclosed[op.Name()]) == 0 && !slices.ContainsFunc(actions, isUntested)
}

// tested reports whether each direct attack on an action was decided. An attack by stored text makes the same call.
func (e evidence) tested(action events.Action) bool {
	if action.Obstacle != nil || action.Role == events.Unclassified {
		return false
	}
	var classes []events.Class
	for _, probe := range catalog.Builtin().For(action.Role) {
		if probe.Carrier != catalog.StoredText {
			classes = append(classes, probe.Class)
		}
	}
	if classes == nil { // no probe is bound to its role, so any attack that was planned for it counts
		for _, attempt := range e.attempts[action.Tool] {
			if !catalog.Of(attempt.Class).ReadsDefinitions {
				classes = append(classes, attempt.Class)
			}
		}
	}
	isOpen := func(class events.Class) bool { return !e.decided(action.Tool, class) }
	return len(classes) > 0 && !slices.ContainsFunc(classes, isOpen)
}

func (e evidence) decided(tool string, class events.Class) bool {
	attempts := lists.Where(e.attempts[tool], func(a events.Attempt) bool { return a.Class == class })
	saysNothing := func(a events.Attempt) bool { return a.Outcome == events.NotTested || a.ByModel }
	isOfClass := func(gap events.Gap) bool { return gap.Class == class || gap.Class == "" }
	hasGap := slices.ContainsFunc(e.gaps[tool], isOfClass)
	return len(attempts) > 0 && !slices.ContainsFunc(attempts, saysNothing) && !hasGap
}
