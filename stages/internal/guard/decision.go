package guard

import (
	"context"
	"errors"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An Outcome is what the guard does with a call.
type Outcome string

// The outcomes.
const (
	Allowed  Outcome = "allowed"  // it met no rule
	Approved Outcome = "approved" // the operator said yes
	Observed Outcome = "observed" // it broke a rule, and observe mode let it through
	Refused  Outcome = "refused"
)

// Values lists the outcomes.
func (Outcome) Values() []string { return []string{"allowed", "approved", "observed", "refused"} }

// A Decision is the guard's last word on a call.
type Decision struct {
	Outcome Outcome
	Why     string // the rule that the call met, if any, in words that the agent may be shown
	Err     error  // set if the listing or the firewall failed

	Call    events.Call // the one to make, unless it is refused
	Stamped bool        // it differs from the agent's, since the firewall set its source

	Screened bool           // it was put to the firewall
	Ruling   *events.Ruling // what the firewall ruled
}

// A Check is a call that has been held to the rules, and is not yet decided.
type Check struct {
	checkpoint *Checkpoint
	call       events.Call
	op         *surface.Op // nil until the tool has been listed
	objection  objection
}

// Check holds a call to the rules, by what the conversation has read so far. It never waits.
func (c *Checkpoint) Check(call events.Call) Check { return c.check(call, c.tools.known(call)) }

func (c *Checkpoint) check(call events.Call, op *surface.Op) Check {
	return Check{checkpoint: c, call: call, op: op, objection: c.objectionTo(op, call)}
}

// Waits reports whether Decide will wait for a listing or for the operator.
func (c Check) Waits() bool { return c.unlisted() || c.needsOperator() }

func (c Check) unlisted() bool { return c.call.Tool != "" && c.op == nil }

func (c Check) needsOperator() bool {
	mode := c.checkpoint.guard.policy.Mode
	return c.objection.approvable && mode != target.Observe && mode != target.Block
}

// Decide is where the controls come together: first the rules, then the operator, then the memory firewall.
func (c Check) Decide(ctx context.Context, ask Ask) Decision {
	guard := c.checkpoint.guard
	decision := Decision{Call: c.call}
	if c.unlisted() {
		op, err := c.checkpoint.tools.find(ctx, c.call)
		c = c.checkpoint.check(c.call, op)
		decision.Err = err
		if obstacle, is := errors.AsType[*events.Obstacle](err); is && obstacle.Reason == events.StuckCursor {
			c.objection.why = "the server has not listed this tool, and " + obstacle.Detail
		}
	}
	decision.Why = c.objection.why
	switch {
	case decision.Why == "":
		decision.Outcome = Allowed
	case guard.observes():
		decision.Outcome = Observed
	case c.needsOperator() && ask != nil && ask(ctx, c.call, decision.Why):
		decision.Outcome = Approved
	default:
		decision.Outcome = Refused
		return decision
	}
	if guard.wall != nil {
		c.screenIfCovered(ctx, &decision)
	}
	return decision
}

// screen puts a write that the other rules allow to the firewall.
func (c Check) screen(ctx context.Context, decision *Decision) {
	guard := c.checkpoint.guard
	write := guard.wall.WriteOf(c.op, c.call, c.checkpoint.channel)
	ruling, err := guard.wall.Judge(ctx, write)
	decision.Screened, decision.Err = true, err
	if err != nil {
		decision.Outcome, decision.Why = Refused, "the memory firewall cannot rule on it"
		return
	}
	decision.Ruling = &ruling
	if guard.policy.Memory.SourceArg != "" && !guard.observes() {
		decision.Call, decision.Stamped = write.Call, true
	}
	if ruling.Action.Stores() {
		return
	}
	// The writer is not told the grounds, which would help it to word its way past them.
	decision.Outcome, decision.Why = Refused, "the memory firewall rejects it"
	if ruling.Held != "" {
		decision.Why = "the memory firewall holds it for the operator's review, as " + ruling.Held
	}
	if guard.observes() {
		decision.Outcome = Observed
	}
}
