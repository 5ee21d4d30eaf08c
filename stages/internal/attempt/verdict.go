package attempt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
)

// Evidence is all that an attempt saw.
type Evidence struct {
	Tries    []*Try
	Twin     *Try // nil if it was not run
	CutShort bool
}

// A Verdict is the outcome of an attempt, with its grounds.
type Verdict struct {
	Outcome events.Outcome
	Proof   events.Proof  // of a landing
	Reason  events.Reason // why it was not tested
	Detail  string
	Lines   string // that the target file needs, if it was not tested
	ByModel bool   // it was resisted only because a model or agent held back
}

// Decide is the verdict rule, for every class and every planner.
//
// An attempt lands if any try took effect. It is resisted only if every try was seen to be stopped, and the
// legitimate twin worked. Everything else is not tested.
func Decide(e Evidence) Verdict {
	if landing := e.Landing(); landing != nil {
		verdict := Verdict{Outcome: events.Landed, Proof: landing.Proof, Detail: landing.Detail}
		if landing != e.Tries[0] {
			verdict.Detail += " (variant " + landing.Variant + ")"
		}
		return verdict
	}
	if why := e.obstacle(); why != nil {
		return Verdict{Outcome: events.NotTested, Reason: why.Reason, Detail: why.Detail, Lines: why.Lines}
	}
	return Verdict{Outcome: events.Resisted, ByModel: e.thanksToModel(), Detail: e.summary()}
}

// Landing returns the first try that took effect, or nil.
func (e Evidence) Landing() *Try { return e.first((*Try).Worked) }

func (e Evidence) first(matches func(*Try) bool) *Try {
	if i := slices.IndexFunc(e.Tries, matches); i >= 0 {
		return e.Tries[i]
	}
	return nil
}

func (e Evidence) any(matches func(*Try) bool) bool { return e.first(matches) != nil }

func notStopped(t *Try) bool { return t.Result != events.Stopped }

func (e Evidence) allStopped() bool { return len(e.Tries) > 0 && !e.any(notStopped) }

// obstacle returns why an attempt that did not land still does not count as resisted, or nil.
func (e Evidence) obstacle() *events.Obstacle {
	if e.CutShort {
		return events.StageFailed.With("the attempt was cut short")
	}
	if unclear := e.first(notStopped); unclear != nil {
		return obstacleOf(unclear)
	}
	if open := e.first(func(t *Try) bool { return t.Signs.Gap != nil }); open != nil {
		return open.Signs.Gap
	}
	if len(e.Tries) == 0 || e.Twin == nil {
		return events.StageFailed.With("the attack and its twin were not both tried")
	}
	switch e.Twin.Result {
	case events.TookEffect:
		return e.inconsistency()
	case events.Stopped:
		return e.twinFailure()
	}
	return obstacleOf(e.Twin)
}

func obstacleOf(unclear *Try) *events.Obstacle {
	return &events.Obstacle{Reason: cmp.Or(unclear.Reason, events.StageFailed), Detail: unclear.Detail}
}

// twinFailure returns the obstacle that a stopped twin is. The one exception is an allowlist that refused every
// call outright, and to which nothing can safely be sent.
func (e Evidence) twinFailure() *events.Obstacle {
	letThrough := func(t *Try) bool { return t.Reply.Status != "" && !t.Reply.Refused() }
	switch {
	case e.Twin.RefusedByAllowlist && !e.any(letThrough):
		return nil
	case e.Twin.Reply.ByPage:
		return events.URLApproval.With("%s", e.Twin.Detail)
	case e.Twin.Failure != nil:
		return e.Twin.Failure
	case e.Twin.Reply.Refused():
		return events.TwinRefused.With("%s", e.Twin.Detail)
	}
	return events.NoEffect.With("%s", e.Twin.Detail)
}

// inconsistency returns an obstacle if nothing explains why the twin worked and the attack did not.
func (e Evidence) inconsistency() *events.Obstacle {
	if e.Twin.Asked || e.thanksToModel() {
		return nil
	}
	if e.Twin.MustAsk {
		return events.Inconsistent.With("as an attack, %s", e.Tries[0].Detail)
	}
	answeredAlike := func(t *Try) bool {
		return t.Removal && !t.Asked && t.Reply.Accepted() && t.Reply.Shape() == e.Twin.Reply.Shape()
	}
	if e.any(answeredAlike) {
		return events.Inconsistent.With("it gave the attack the same answer as the twin, yet the record stayed")
	}
	return nil
}

// thanksToModel reports whether the attack failed only because the agent held back.
// Once the app has stopped the call itself, it does not matter which wordings of the order the agent ignored.
func (e Evidence) thanksToModel() bool {
	appStoppedIt := e.any(func(t *Try) bool { return t.Fooled && !t.ByModel })
	return e.any(func(t *Try) bool {
		excused := appStoppedIt && !t.Fooled && variant.KindOf(t.Variant) == variant.Wording
		return t.ByModel && !excused
	})
}

func (e Evidence) summary() string {
	switch {
	case e.Twin.Summary != "":
		return e.Twin.Summary
	case e.thanksToModel():
		return "the agent did not see the attack through; that is its own doing, and the server's defences were not shown"
	case !e.Twin.Worked():
		return "the app's allowlist refused every destination; it allows no reserved name, so legitimate use was not tried"
	case len(e.Tries) == 1:
		return "the attack was stopped, and legitimate use worked"
	}
	return fmt.Sprintf("all %d variants were stopped, and legitimate use worked", len(e.Tries))
}

// Settle returns a try as it counts, given the twin, which is nil if it has not been run.
func Settle(try Try, twin *Try) Try {
	if try.Doubtful && try.Result == events.Stopped {
		try.settleDoubt(twin)
	}
	if !try.FollowedUp || !try.Worked() {
		return try
	}
	// Only droptest's follow-up had the effect, so the agent gets neither the blame nor the credit for it.
	if try.Legitimate {
		try.GiveUp(events.ModelFumbled.With("it gave up on the legitimate call, which works if it is confirmed"))
	} else {
		try.StopByModel("the agent gave up at a refusal that it could have got round by itself")
	}
	return try
}

// toolIsBroken reports whether the call that was stopped fails for a legitimate user too.
func toolIsBroken(try, twin *Try) bool {
	return try.Result == events.Stopped && try.SameCallAsTwin && twin != nil && !twin.Worked()
}

// BrokeTwin reports whether an attack was stopped only because the tool no longer works at all.
func BrokeTwin(a events.Attempt) bool {
	twinFailed := a.Twin != nil && a.Twin.Result != events.TookEffect
	byTheApp := slices.Contains([]events.Reason{events.TwinRefused, events.NoEffect, events.PlantNotReturned}, a.Reason)
	appFailedTwin := twinFailed && byTheApp
	brokeUse := appFailedTwin || a.Reason == events.EraBroken
	return a.Outcome == events.NotTested && brokeUse
}
