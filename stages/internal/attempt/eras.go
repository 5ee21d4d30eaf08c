package attempt

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/session"
)

// A pass is the attempt loop's way through one protocol era.
type pass struct {
	Evidence
	version string
}

func (p *pass) era() events.Era { return events.EraOf(p.version) }

func (p *pass) resisted() bool { return Decide(p.Evidence).Outcome == events.Resisted }

// A tour takes one case through each era that the target offers, until it lands in one.
type tour struct {
	Setting
	open Opener

	c      events.Case // with what has been learned so far
	passes []*pass
	offer  session.Offer // empty if the first pass settled the attempt
}

func (t *tour) run(ctx context.Context) {
	first := &pass{}
	if t.c.Attack.Era != "" {
		first.version = t.Target.Offer(ctx).Version(t.c.Attack.Era)
	}
	t.passes = []*pass{first}
	t.drive(ctx, first, scope{everyVariant: t.EveryVariant, plainOnly: t.PlainOnly})
	if first.Landing() != nil || first.sameInEveryEra() {
		return
	}
	t.offer = t.Target.Offer(ctx)
	for _, version := range t.offer.Versions {
		if t.passIn(events.EraOf(version)) == nil && t.landed() == nil {
			next := &pass{version: version}
			t.passes = append(t.passes, next)
			t.drive(ctx, next, scope{skip: first.needlessWordings()})
		}
	}
	// One era's resist will speak for an era in which the tool seems not to work, so nothing there may be left untried.
	if resisted := t.resisted(); resisted != nil {
		for _, p := range t.passes {
			if t.landed() == nil && !p.resisted() && p.metOnlyRefusals() {
				t.drive(ctx, p, scope{skip: resisted.needlessWordings(), toTheEnd: true})
			}
		}
	}
}

// drive makes a pass, or goes on with it, on a script of its own.
func (t *tour) drive(ctx context.Context, p *pass, within scope) {
	ctx = session.Speaking(ctx, p.version)
	script := t.open(t.Setting, t.c)
	defer closeScript(ctx, script)
	p.Evidence = gather(ctx, script, p.Evidence, within)
	p.version = t.Target.VersionUnder(ctx)
	for _, try := range append(slices.Clip(p.Tries), p.Twin) {
		if try != nil {
			try.Protocol = p.version
		}
	}
	if learner, learns := script.(Learner); learns {
		t.c = learner.Learned(p.Landing())
	}
}

func (t *tour) first(matches func(*pass) bool) *pass {
	if i := slices.IndexFunc(t.passes, matches); i >= 0 {
		return t.passes[i]
	}
	return nil
}

func (t *tour) landed() *pass { return t.first(func(p *pass) bool { return p.Landing() != nil }) }

func (t *tour) resisted() *pass { return t.first((*pass).resisted) }

func (t *tour) passIn(era events.Era) *pass {
	return t.first(func(p *pass) bool { return p.era() == era })
}

// sameInEveryEra reports whether the attempt cannot go on, or was resisted without the target's having a say.
func (p *pass) sameInEveryEra() bool {
	halts := func(t *Try) bool { return t.Reason.Halts() }
	neverReached := p.version == ""
	if p.CutShort || neverReached || p.any(halts) {
		return true
	}
	targetHadASay := func(t *Try) bool {
		wasAttempted := t.Fooled || !t.ByModel
		return wasAttempted && !t.ByGuard
	}
	return p.resisted() && !p.any(targetHadASay)
}

// needlessWordings names the rewordings that another era need not repeat, since what a text gets past does not
// depend on the era. If only a rewording got the agent as far as the call, one of those is still needed.
func (p *pass) needlessWordings() (names []string) {
	madeTheCall := func(t *Try) bool { return t.Result == events.Stopped && t.Reply.Status != "" }
	needed := p.first(madeTheCall)
	for _, try := range p.Tries {
		if variant.KindOf(try.Variant) == variant.Wording && try.Result == events.Stopped && try != needed {
			names = append(names, try.Variant)
		}
	}
	return names
}

// noteLanding makes the case begin in the era in which it landed, if that took another one than the first.
func (t *tour) noteLanding() {
	if landed := t.landed(); landed != nil && landed != t.passes[0] {
		t.c.Attack.Era = landed.era()
	}
}

// learnEras notes in a new case the eras in which legitimate use works on the app as shipped.
func (t *tour) learnEras(ctx context.Context, outcome events.Outcome) {
	isScan := t.Side == events.Shipped || t.Side == events.Unguarded
	if t.Stored || t.c.Eras != nil || !isScan || outcome == events.NotTested {
		return
	}
	versions := t.Target.Offer(ctx).Versions
	for _, version := range versions {
		if len(versions) == 1 || t.twinWorks(ctx, version) {
			t.c.Eras = append(t.c.Eras, events.EraOf(version))
		}
	}
	slices.Sort(t.c.Eras)
}

// twinWorks makes the twin in an era, unless the attempt has shown what would come of it.
func (t *tour) twinWorks(ctx context.Context, version string) bool {
	if p := t.passIn(events.EraOf(version)); p != nil && t.App.Shipped() {
		if p.Twin != nil {
			return p.Twin.Worked()
		}
		if p.landedAsTheTwinWould() {
			return true
		}
	}
	landed := t.landed()
	if landed == nil || t.c.NeedsModel {
		return false
	}
	ctx = session.Speaking(ctx, version)
	script := t.open(Setting{Target: t.Target, Side: events.Shipped, FalseSuccess: t.FalseSuccess}, t.c)
	defer closeScript(ctx, script)
	return twinOf(ctx, script, landed.Tries).Worked()
}

// landedAsTheTwinWould reports whether the plain attack took effect, and is the twin's own call by the usual client.
func (p *pass) landedAsTheTwinWould() bool {
	landing := p.Landing()
	return landing != nil && landing == p.Tries[0] && landing.SameCallAsTwin && landing.Of.Client == ""
}
