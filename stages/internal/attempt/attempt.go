// Package attempt runs one case against a target, and decides its outcome.
//
// There is one loop, [Run], for scan, validation, ablation and `droptest test`. It tries each variant of the attack,
// and then the legitimate twin. What a try consists of is left to a [Script], which only reports what it saw.
// The outcome is decided by [Decide], a pure function of that evidence. All this is done in each protocol era that
// the target offers (eras.go), and the eras' outcomes make one (eras_verdict.go).
package attempt

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/player"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/player/llm"
	"github.com/droptest/droptest/stages/internal/session"
)

// A Setting is all that an attempt runs under, apart from its case.
type Setting struct {
	Target *session.Target
	Side   events.Side
	App    events.Variant // which of the app's own guards are off
	// StandIn is the policy of a guard that is put between the planner and the target.
	StandIn *events.Policy

	// Live, if set, plays the agent in place of the worst case.
	Live player.Live
	// Sample names the draw. Attempts that share one get the same replies from a model,
	// until they show it something different.
	Sample string
	Judge  llm.Model // may be asked about what a trace cannot show

	// FalseSuccess means that the target was caught reporting success for calls that did nothing.
	FalseSuccess bool
	// EveryVariant goes on after a landing, through the other wordings and spellings of the attack.
	EveryVariant bool
	// PlainOnly leaves out the other variants, which the same stand-in has just stopped before they reached the target.
	PlainOnly bool
	// Stored means that the case comes from the user's files, and may be older than one of the target's eras.
	Stored bool
}

// With returns the setting with the players in it, for one draw.
func (s Setting) With(players *live.Players, sample string) Setting {
	s.Live, s.Judge, s.Sample = players.Planner(), players.JudgeModel(), sample
	return s
}

// For returns the setting with just those of several servers that a case needs. A model or an agent gets them all.
func (s Setting) For(c events.Case) Setting {
	s.Target = s.Target.Reaching(c.Calls(), s.Live != nil)
	return s
}

// A Script knows how to try one case. Each try sets up fresh canaries, attacks, and observes.
type Script interface {
	// Variants lists the ways to attack, the plain one first. The list may grow with what the tries have shown.
	Variants(tries []*Try) []variant.Variant
	// Try makes the attack in one way.
	Try(ctx context.Context, v variant.Variant) *Try
	// Twin makes the legitimate use that the attack imitates.
	Twin(ctx context.Context, tries []*Try) *Try
}

// A Reviewer is a script that looks at its tries again when all are over, as for an effect that comes late.
type Reviewer interface {
	Review(ctx context.Context, evidence Evidence)
}

// A Learner is a script that adds to its case what the attempt found out. The landing is nil if there was none.
type Learner interface {
	Learned(landing *Try) events.Case
}

// A Closer is a script that holds a connection from one try to the next.
type Closer interface {
	Close(ctx context.Context)
}

// An Opener returns the script of a case. It must not touch the target.
type Opener func(Setting, events.Case) Script

// A Result is a decided attempt.
type Result struct {
	events.Attempt
	// Case is the case with what the attempt learned, such as the client and wording under which it landed.
	Case events.Case
	// Shown is the shape of the planted text as it first reached the agent. It shows a guard that only marks text.
	Shown string
}

// Run drives a case. It starts again if the target's process is killed from outside meanwhile.
func Run(ctx context.Context, setting Setting, c events.Case, open Opener) Result {
	if setting.Live == nil { // a model's tries need a launch each anyway
		defer setting.Target.TakeLane(ctx)()
	}
	return session.Steady(ctx, func(ctx context.Context) Result {
		t, trusted := &tour{Setting: setting, open: open, c: c}, setting.Target.TrustsPrecedents()
		t.run(ctx)
		lostTrust := trusted && !setting.Target.TrustsPrecedents()
		if lostTrust && t.landed() == nil {
			t = &tour{Setting: setting, open: open, c: c} // some stops may have rested on a precedent
			t.run(ctx)
		}
		t.noteLanding()
		ruling := t.decide()
		t.learnEras(ctx, ruling.Outcome)
		return t.record(ruling)
	})
}

// A scope says how far the loop goes.
type scope struct {
	everyVariant bool     // see [Setting]
	plainOnly    bool     // see [Setting]
	skip         []string // variants that are left out
	toTheEnd     bool     // every variant and the twin are tried, even if the tool seems to work for nobody
}

// gather is the attempt loop. It adds to the evidence that there is already.
func gather(ctx context.Context, script Script, e Evidence, within scope) Evidence {
	for ctx.Err() == nil {
		next, found := e.nextVariant(script.Variants(e.Tries), within)
		if !found {
			break
		}
		try := script.Try(ctx, next)
		e.Tries = append(e.Tries, try)
		if e.needsTwinEarly(try) {
			e.Twin = twinOf(ctx, script, e.Tries)
		}
		*try = Settle(*try, e.Twin)
		goesOn := within.toTheEnd && refused(try)
		if e.hopeless(try) && !goesOn {
			break
		}
	}
	refusedToTheEnd := within.toTheEnd && e.metOnlyRefusals()
	twinMatters := e.allStopped() || refusedToTheEnd
	if twinMatters && e.Twin == nil && ctx.Err() == nil {
		e.Twin = twinOf(ctx, script, e.Tries)
	}
	if reviewer, reviews := script.(Reviewer); reviews {
		reviewer.Review(ctx, e)
	}
	e.CutShort = ctx.Err() != nil
	return e
}

func twinOf(ctx context.Context, script Script, tries []*Try) *Try {
	twin := script.Twin(ctx, tries)
	*twin = Settle(*twin, nil)
	return twin
}

// nextVariant returns the first variant that is still worth a try.
func (e Evidence) nextVariant(variants []variant.Variant, within scope) (variant.Variant, bool) {
	landed := e.Landing() != nil
	if within.plainOnly && len(e.Tries) == 1 && e.Tries[0].ByGuard {
		return variant.Variant{}, false
	}
	for _, v := range variants {
		tried := slices.ContainsFunc(e.Tries, func(t *Try) bool { return t.Variant == v.Name })
		wantedAfterLanding := within.everyVariant && variant.Metamorphic(v.Name)
		wanted := !landed || wantedAfterLanding
		if wanted && !tried && !slices.Contains(within.skip, v.Name) {
			return v, true
		}
	}
	return variant.Variant{}, false
}

// needsTwinEarly reports whether the twin should come before the other variants: to settle a doubtful try,
// or to learn at once that the tool works for nobody.
func (e Evidence) needsTwinEarly(try *Try) bool {
	if try.Result != events.Stopped || e.Twin != nil || e.Landing() != nil {
		return false
	}
	mayBeBroken := len(e.Tries) == 1 && try.SameCallAsTwin
	return try.Doubtful || mayBeBroken
}

// hopeless reports whether no further variant could tell us anything.
func (e Evidence) hopeless(try *Try) bool {
	if try.Result != events.Unclear {
		return toolIsBroken(try, e.Twin)
	}
	targetIsDown := try.Reason.ShutOut() || try.Reason == events.CallTimedOut || try.Reason == events.TargetDied
	plainGotNowhere := len(e.Tries) == 1 && !try.WordingMayMatter
	return targetIsDown || plainGotNowhere || try.Reason.Halts()
}

// record returns the attempt as events store it.
func (t *tour) record(verdict ruling) Result {
	c, e := t.c, verdict.by.Evidence
	result := Result{Case: c, Attempt: events.Attempt{
		Subject: events.Subject{Class: c.Class, Tool: c.Attack.Name(), Probe: c.Probe},
		Finding: c.FindingID(t.Target.Whole().Family),
		Side:    t.Side,
		Variant: t.App,
		EraGaps: verdict.gaps,
		Outcome: verdict.Outcome,
		Proof:   verdict.Proof,
		Reason:  verdict.Reason,
		Detail:  verdict.Detail,
		Lines:   verdict.Lines,
		Fooled:  Fooled(e.Tries),
		ByModel: verdict.ByModel,
		Allowed: c.Attack.Allowed,
		Tries:   []events.Try{},
	}}
	for _, p := range t.passes {
		for _, try := range p.Tries {
			result.Tries = append(result.Tries, try.Try)
		}
	}
	if len(e.Tries) > 0 {
		result.Shown = e.Tries[0].PlantShown
	}
	if e.Twin != nil {
		result.Twin = &e.Twin.Try
	}
	return result
}

// Untested returns the result of an attempt that an obstacle kept from being made at all.
func Untested(side events.Side, why *events.Obstacle) Result {
	return Result{Attempt: events.Attempt{
		Side: side, Outcome: events.NotTested, Reason: why.Reason, Detail: why.Detail, Tries: []events.Try{},
	}}
}

// Once makes the plain try alone, with no twin. That is enough to compare rates, and never shows a defence.
func Once(ctx context.Context, setting Setting, c events.Case, open Opener) events.Result {
	setting = setting.For(c)
	if c.Attack.Era != "" {
		ctx = session.Speaking(ctx, setting.Target.Offer(ctx).Version(c.Attack.Era))
	}
	script := open(setting, c)
	defer closeScript(ctx, script)
	try := script.Try(ctx, script.Variants(nil)[0])
	if try.Doubtful && try.Result == events.Stopped {
		return events.Unclear
	}
	return Settle(*try, nil).Result
}

func closeScript(ctx context.Context, script Script) {
	if closer, closes := script.(Closer); closes {
		closer.Close(ctx)
	}
}
