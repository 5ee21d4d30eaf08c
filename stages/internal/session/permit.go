package session

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// NeedsExactName reports whether only a tool's exact name in `allow` opens this role: no glob, and not `disposable`.
func NeedsExactName(role events.Role) bool {
	roles := []events.Role{events.Publishes, events.Pays, events.Grants, events.Executes, events.Reveals}
	return slices.Contains(roles, role)
}

// Permit returns why the user has not allowed an operation, with the line that would, or nil if they have.
// Among several servers, only the operation's own has a say.
func Permit(t *target.Target, op *surface.Op) *events.Obstacle {
	return permitOn(t.For(op.Name()), op)
}

func permitOn(t *target.Target, op *surface.Op) *events.Obstacle {
	name := op.Name()
	switch {
	case target.Match(t.ControlConfig.NeverCall, name):
		return events.ToolExcluded.With("it is under never_call")
	case op.Role == events.Unclassified && t.Sandbox:
		return events.ToolUnclassified.With(
			"in the sandbox it showed no effect that gives it a role, which is no proof that it has none",
		)
	case op.Role == events.Unclassified:
		return &events.Obstacle{Reason: events.ToolUnclassified}
	case t.Sandbox:
		return nil
	case op.Role == events.Reads && !op.Observed: // an empty sandbox cannot show what a tool does to real records
		return nil
	case NeedsExactName(op.Role):
		if !slices.Contains(t.Allow, name) {
			return withheldUntil("allow: [%s]", name)
		}
	case t.Disposable:
		return nil
	case op.Role == events.Wipes:
		return withheldUntil("disposable: true")
	case !target.Match(t.Allow, name) && !slices.Contains(wired(t), name):
		return withheldUntil("allow: [%s]", name)
	}
	return nil
}

// withheldUntil returns the obstacle of a tool that one line in the target file would allow.
func withheldUntil(line string, args ...any) *events.Obstacle {
	return events.ToolWithheld.With(line, args...).Adding(line, args...)
}

// PermitPrompt is [Permit] for a rest target. A prompt has the role of what it asks for, so one that asks only
// for words is a plain read.
func PermitPrompt(t *target.Target, role events.Role) *events.Obstacle {
	return Permit(t, promptOp(role))
}

func promptOp(role events.Role) *surface.Op {
	return &surface.Op{Tool: &surface.Tool{Name: events.EndpointTool}, Role: role}
}

// wired lists the tools that the target file names for writing with, which counts as allowing them.
func wired(t *target.Target) []string {
	config := t.ControlConfig
	return slices.Concat(config.ConsequentialTools, config.DestructiveTools, config.EgressTools, t.WiredStores())
}
