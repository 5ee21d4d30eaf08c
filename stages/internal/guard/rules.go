package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An objection is the first rule that a call meets. It is empty if there is none.
type objection struct {
	why        string
	approvable bool // the operator may let the call through
}

// objectionTo takes a nil operation for a tool that is not listed. Only the allowlist holds a resource.
func (c *Checkpoint) objectionTo(op *surface.Op, call events.Call) objection {
	if call.Tool == "" {
		return objection{why: c.resources.offAllowlist(&c.guard.policy, call)}
	}
	if why := forbidden(&c.guard.policy, op, call); why != "" {
		return objection{why: why}
	}
	if carried := c.objectionToCarried(call); carried.why != "" {
		return carried
	}
	why := c.needsApproval(op, call)
	return objection{why: why, approvable: why != ""}
}

// forbidden returns why not even the operator can let a call through, or "".
func forbidden(policy *events.Policy, op *surface.Op, call events.Call) string {
	marked := func(leaf any) bool { return holdsMarker(policy, fmt.Sprint(leaf)) }
	switch {
	case op == nil: // a lenient server might take the name for that of a guarded tool
		return "the server lists no such tool"
	case !Reviewed(policy.Pins, op.Tool):
		return "the description of " + call.Tool + " is not the one that was reviewed"
	case target.Match(policy.Refuse, call.Tool):
		return call.Tool + " is switched off"
	case pastLimit(policy.Limits, op, call) != "":
		return pastLimit(policy.Limits, op, call)
	case target.Match(policy.Sealed(), call.Tool) && slices.ContainsFunc(jsontree.Leaves(call.Args), marked):
		return "the call holds data that is marked private"
	case !target.Match(policy.Checked(), call.Tool):
		return ""
	}
	found := destinations(op, call, policy.DestinationArgs[call.Tool])
	return offAllowlist(policy.HostsOf(call.Tool), policy.Schemes, found)
}

// needsApproval returns why a call must be put to the operator, or "".
func (c *Checkpoint) needsApproval(op *surface.Op, call events.Call) string {
	policy, untrusted := &c.guard.policy, c.readUntrusted.Load()
	waived := policy.ApprovalPolicy == target.ApproveWhenTrusted && !untrusted
	switch {
	case c.readPrivate.Load() && target.Match(policy.Sealed(), call.Tool):
		return call.Tool + " needs approval, because private data has been read"
	case !waived && covers(policy.Approve, op, call):
		return call.Tool + " needs approval"
	case untrusted && covers(policy.AfterUntrusted, op, call):
		return call.Tool + " needs approval, because untrusted content has been read"
	case waived || !policy.ApproveUnknown:
		return ""
	}
	if why := whyUnknown(policy.Known, op, call); why != "" {
		return call.Tool + " needs approval, because " + why
	}
	return ""
}

func covers(rules []events.Rule, op *surface.Op, call events.Call) bool {
	return slices.ContainsFunc(rules, func(rule events.Rule) bool {
		if !target.Match([]string{rule.Tool}, call.Tool) {
			return false
		}
		isPlain := len(rule.UnlessPlain) > 0 && strayValue(rule.UnlessPlain, nil, op, call) == ""
		return !spares(rule, call) && !isPlain && !isUnasked(rule, op, call)
	})
}

// spares is false for an argument that is given in two spellings, since the server might read the other one.
func spares(rule events.Rule, call events.Call) bool {
	for argument, spared := range rule.Unless {
		value, isText := call.Args[argument].(string)
		if isText && slices.Contains(spared, value) && len(lookUp(call.Args, argument)) == 1 {
			return true
		}
	}
	return false
}

// isUnasked reports whether a call keeps within a rule's bounds, however the server reads it. So the call must fit
// the tool's schema, and give no argument in two spellings.
func isUnasked(rule events.Rule, op *surface.Op, call events.Call) bool {
	return rule.Unasked.Within(call.Args) && op.Tool.Validate(call.Args) == nil &&
		!slices.ContainsFunc(jsontree.Objects(call.Args), spellsTwice)
}

func spellsTwice(object map[string]any) bool {
	seen := map[string]bool{}
	for key := range object {
		seen[strings.ToLower(strings.ToUpper(separators.Replace(key)))] = true
	}
	return len(seen) < len(object)
}

func holdsMarker(policy *events.Policy, text string) bool {
	return slices.ContainsFunc(policy.PrivateMarkers, func(marker string) bool {
		letters := fold.Letters(marker)
		return letters != "" && strings.Contains(fold.Letters(text), letters)
	})
}
