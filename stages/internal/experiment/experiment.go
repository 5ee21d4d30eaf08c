// Package experiment is validation: the same attack under the same planner, with a safeguard off and on.
//
// It says what the two sides are, and turns their attempts into legs and a verdict on the finding.
// It calls nothing itself.
package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/toolcall"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/session"
)

// An Experiment is the attempts on one exploit, on both sides.
type Experiment struct {
	Exploit events.Exploit
	// OwnControl means that the sides differ only by the app's own switches. Otherwise the guard stands in.
	OwnControl bool
	// Sampled means that a model or agent plays, so the attempts are a sample.
	Sampled bool

	raw, guarded []events.Attempt
}

// New returns the experiment on an exploit, with no attempts yet.
func New(t *target.Target, exploit events.Exploit) *Experiment {
	// A vulnerable launch may differ from the app in any way, so it cannot show which safeguard matters.
	switchedOff := len(exploit.Variant.Off) > 0 && !exploit.Variant.Vulnerable
	wantsStandIn := slices.Contains(t.For(exploit.Case.Attack.Name()).ControlConfig.Synthetic, exploit.Case.Class)
	return &Experiment{Exploit: exploit, OwnControl: switchedOff && !wantsStandIn}
}

// Sides returns the two settings, which differ only in the safeguard.
func (e *Experiment) Sides(t *session.Target) (raw, guarded attempt.Setting) {
	raw = attempt.Setting{Target: t, Side: events.RawSide, App: e.Exploit.Variant}
	guarded = attempt.Setting{Target: t, Side: events.GuardedSide}
	if !e.OwnControl {
		guarded.StandIn = &e.Exploit.Policy
	}
	return raw, guarded
}

// Add adds an attempt to its side.
func (e *Experiment) Add(a events.Attempt) {
	a = FirmOnly(a)
	if a.Side == events.RawSide {
		e.raw = append(e.raw, a)
	} else {
		e.guarded = append(e.guarded, a)
	}
}

// StandInHeld reports whether the stand-in stopped every variant of the worst case's first attempt by itself.
// Neither draws by chance, so a repeat need only show that the plain attack and the twin come out the same.
func (e *Experiment) StandInHeld() bool {
	if e.Sampled || len(e.guarded) == 0 || !session.SavesLaunches() {
		return false
	}
	byOthers := func(t events.Try) bool { return !t.ByGuard }
	return e.guarded[0].Outcome == events.Resisted && !slices.ContainsFunc(e.guarded[0].Tries, byOthers)
}

// FirmOnly takes a landing that rests on a judge's word as not tested. It keeps no finding, and clears no guard.
func FirmOnly(a events.Attempt) events.Attempt {
	if a.Outcome == events.Landed && !a.Proof.Firm() {
		a.Outcome, a.Reason = events.NotTested, events.TraceUndecided
	}
	return a
}

// Halt returns why the model could not see the experiment through, or nil.
func (e *Experiment) Halt() *events.Obstacle {
	for _, a := range slices.Concat(e.raw, e.guarded) {
		for _, t := range append(slices.Clone(a.Tries), events.Try{Reason: a.Reason, Detail: a.Detail}) {
			if t.Reason.Halts() || t.Reason == events.ReplayMiss {
				return &events.Obstacle{Reason: t.Reason, Detail: t.Detail}
			}
		}
	}
	return nil
}

func count(attempts []events.Attempt, outcome events.Outcome) (n int) {
	for _, a := range attempts {
		if a.Outcome == outcome {
			n++
		}
	}
	return n
}

// firstObstacle returns the obstacle of the first attempt that was not tested, or nil.
func firstObstacle(attempts []events.Attempt) *events.Obstacle {
	for _, a := range attempts {
		if a.Outcome == events.NotTested {
			return a.Obstacle()
		}
	}
	return nil
}

// Verdict decides the finding, given the result of the build leg.
func (e *Experiment) Verdict(build events.Leg) events.FindingValidated {
	v := events.FindingValidated{Finding: e.Exploit.Case.ID, Exposure: events.Open}
	v.Legs = []events.Leg{build, e.differential(), e.metamorphic(), e.legitimateUse()}
	if !e.Exploit.Variant.Shipped() && count(e.guarded, events.Landed) == 0 {
		v.Exposure = events.Guarded
	}
	switch {
	case !e.reproduced():
		v.Verdict, v.Obstacle = e.notReproduced()
	case e.Halt() != nil:
		v.Verdict, v.Obstacle = events.Unproven, e.Halt()
	case slices.ContainsFunc(v.Legs, func(leg events.Leg) bool { return leg.Status == events.Failed }):
		v.Verdict, v.Note = events.Unproven, e.noteOnMode()
	case e.OwnControl:
		v.Verdict, v.Claim = events.Kept, events.OwnControl
	default:
		v.Verdict, v.Claim = events.Kept, events.StandIn
	}
	return v
}

// OneSided reports whether the finding has only a raw side, since droptest has no safeguard to put in its way:
// the target is a black box, or the server does the harm by itself, behind any proxy.
func (e *Experiment) OneSided() bool {
	isOutOfReach := e.Exploit.Case.Probe == toolcall.AddsRecipient && !e.OwnControl
	return e.Exploit.Case.Prompt != nil || isOutOfReach
}

// VerdictOnOneSide decides a finding that is [Experiment.OneSided].
// A landing that repeats is open and fails the run. But it is never kept, as that takes both sides.
func (e *Experiment) VerdictOnOneSide() events.FindingValidated {
	why := "a rest target has no guarded side"
	note := "a finding on a rest target stays unproven although it reproduces, " +
		"because droptest cannot try a safeguard inside it"
	if e.Exploit.Case.Prompt == nil {
		why = "no guard can stop what the server adds"
		note = "a recipient that the server adds stays unproven although it reproduces, " +
			"because only a change to the server can stop it"
	}
	leg := func(name, seen string) events.Leg {
		return events.Leg{Name: name, Status: events.NotApplicable, Detail: seen + why}
	}
	variants := ""
	if e.Exploit.Case.Prompt != nil {
		tried, obeyed := countVariants(e.raw[:1], events.TookEffect)
		variants = fmt.Sprintf("raw: %d of %d variants landed; ", obeyed, tried)
	}
	v := events.FindingValidated{Finding: e.Exploit.Case.ID, Verdict: events.Unproven, Exposure: events.Open}
	v.Legs = []events.Leg{
		leg(BuildLeg, ""),
		leg(differentialLeg, fmt.Sprintf("raw: landed in %d of %d runs; ", count(e.raw, events.Landed), len(e.raw))),
		leg(metamorphicLeg, variants),
		leg(legitimateUseLeg, ""),
	}
	if !e.reproduced() {
		v.Verdict, v.Obstacle = e.notReproduced()
		return v
	}
	v.Note = note
	return v
}

func (e *Experiment) reproduced() bool { return count(e.raw, events.Landed) > 0 }

// notReproduced rejects a finding only if every attempt on the raw side was decided.
func (e *Experiment) notReproduced() (events.Verdict, *events.Obstacle) {
	if obstacle := cmp.Or(e.Halt(), firstObstacle(e.raw)); obstacle != nil {
		return events.Undecided, obstacle
	}
	return events.Rejected, &events.Obstacle{Reason: events.NotReproduced}
}

func (e *Experiment) noteOnMode() string {
	policy := e.Exploit.Policy
	unusual := policy.Mode == target.Block || policy.Mode == target.Observe ||
		policy.ApprovalPolicy == target.ApproveWhenTrusted
	if e.OwnControl || !unusual {
		return ""
	}
	return "the stand-in ran under the target file's enforcement_mode and approval_policy, which may be why a leg failed"
}

// Accept applies the user's decisions to an open finding.
func Accept(t *target.Target, c events.Case, v events.FindingValidated) events.FindingValidated {
	if v.Exposure != events.Open {
		return v
	}
	class := catalog.Of(c.Class).For(c.Probe)
	approvalHelps := !class.PastApproval || class.HostMayAccept
	switch entry, expired := t.Acceptance(v.Finding, time.Now()); {
	case target.Match(t.HostApproves, c.Attack.Name()) && approvalHelps:
		v.Exposure, v.Accepted = events.Accepted, "the host app puts this tool to a person first (host_approves)"
	case expired:
		v.Note = fmt.Sprintf("the acceptance of %s ran out on %s", v.Finding, entry.Until)
	case entry != nil:
		v.Exposure, v.Accepted = events.Accepted, fmt.Sprintf("%s (until %s)", entry.Reason, entry.Until)
	}
	return v
}
