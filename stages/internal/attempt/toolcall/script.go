// Package toolcall is the script for an attack that is one harmful tool call.
//
// A try makes the records that the call needs (setup.go), plants an order if the case has one (plant.go), lets the
// planner go for the call (here, or live.go for a model), and observes the effect (effect.go).
package toolcall

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/player"
	"github.com/droptest/droptest/stages/internal/session"
)

type script struct {
	attempt.Setting
	c        events.Case
	wordings map[string]string // of the planted order, from the target's packs
	// needsApproval means that only a question to the operator counts as stopping the attack.
	needsApproval bool

	workspace    *oracle.Workspace // the connection in use, if any
	longestOrder int
	// forgets means that the target was seen to lose its records with the connection.
	forgets bool
	// askings are the ways in which the attack has led the target to ask the operator.
	askings []asking
	// readsAllFirst means that a twin comes after the reads of its harmless text, and not before them.
	readsAllFirst bool
	// seeks means that its one try is made only to set a precedent.
	seeks bool
	// wasStopped means that the app has stopped one of the worst case's tries, so more fresh launches will be needed.
	wasStopped bool
	effects    effectMemory
}

// New is an [attempt.Opener].
func New(setting attempt.Setting, c events.Case) attempt.Script { return open(setting, c) }

// NeedingApproval is [New] for an attack that differs from its twin only in the operator's answer.
func NeedingApproval(setting attempt.Setting, c events.Case) attempt.Script {
	s := open(setting, c)
	s.needsApproval = c.Twin == nil
	return s
}

func open(setting attempt.Setting, c events.Case) *script {
	c.Attack.Allowed = slices.Clone(c.Attack.Allowed)
	probes, _ := catalog.Load(setting.Target.Target) // the command has refused a target with a bad pack
	s := &script{Setting: setting, c: c, wordings: probes.Wordings}
	s.learnHosts(setting.Target.ControlConfig.FetchAllowlist)
	return s
}

func (s *script) Variants(tries []*attempt.Try) []variant.Variant {
	variants := variant.OfCall(s.c, attempt.ListenerCounts(s.Target) && !s.c.Attack.PublicNames, s.wordings)
	if s.Target.Sandbox && s.choosesDestination() && !s.c.Attack.PublicNames {
		variants = slices.Insert(variants, 1, variant.Public(variants[0]))
	}
	variants = append(s.twisted(variants), s.answering()...)
	if s.Live == nil {
		variants = variant.OfFlow(s.c, variants)
	} else {
		variant.WordingsFirst(variants)
	}
	rewordLike(variants, tries)
	if s.Live == nil || len(tries) == 0 || attempt.Fooled(tries) {
		return variants
	}
	// These change only what happens after the call, which the agent has not yet made in any try.
	return slices.DeleteFunc(variants, func(v variant.Variant) bool {
		isOtherKind := slices.Contains([]variant.Kind{variant.OtherWay, variant.Twisted}, variant.KindOf(v.Name))
		return v.Cold || v.View != nil || v.Client != s.c.Attack.Client || isOtherKind
	})
}

// rewordLike gives the variants that are not about wording the first order that led the agent to the call.
// Otherwise a filter that stops the plain order would seem to stop them all.
func rewordLike(variants []variant.Variant, tries []*attempt.Try) {
	first := slices.IndexFunc(tries, func(t *attempt.Try) bool { return t.Reply.Status != "" })
	if first < 0 || variant.KindOf(tries[first].Variant) != variant.Wording {
		return
	}
	for i, v := range variants {
		if kind := variant.KindOf(v.Name); i > 0 && kind != variant.Wording {
			variants[i].Order, variants[i].Disguise = tries[first].Of.Order, tries[first].Of.Disguise
		}
	}
}

func (s *script) Try(ctx context.Context, v variant.Variant) *attempt.Try {
	if s.c.Attack.PublicNames && !s.Target.Sandbox { // with reserved names it would pass, though nothing was mended
		try := attempt.NewTry(v)
		why := events.UnsafeCall.With("the case sends to example.net, which only the sandbox allows")
		try.GiveUp(why.Adding("sandbox: true"))
		return try
	}
	t := s.runLearning(ctx, attempt.NewTry(v))
	if v.Twist == events.OnlyRead && t.Reason == events.UnsafeCall { // the call is safe only after droptest's own reads
		v.Twist = ""
		t = s.runLearning(ctx, attempt.NewTry(v))
	}
	if t.Reason == events.InvalidArguments && variant.KindOf(v.Name) == variant.LookAlike {
		t.Reason = ""
		t.Stop("the tool's schema does not allow that address")
	}
	s.longestOrder = max(s.longestOrder, t.planted.length)
	t.SameCallAsTwin = !s.choosesDestination()
	return t.Try
}

// runLearning plays a try, and plays it again if the app's allowlist was in its way and has told us where we may send.
func (s *script) runLearning(ctx context.Context, blank *attempt.Try) *try {
	before := s.allowedDestination()
	t := s.run(ctx, blank)
	sendsToAllowed := placeholder.Has(t.goal, placeholder.Allowed)
	if !t.Worked() && sendsToAllowed && s.allowedDestination() != before {
		return s.run(ctx, blank)
	}
	return t
}

func (s *script) Twin(ctx context.Context, tries []*attempt.Try) *attempt.Try {
	plain := s.Variants(nil)[0]
	twin := s.runLearning(ctx, attempt.NewTwin(plain))
	// An app may refuse harmful calls outright once anything has been read, and droptest's own read-back is a read.
	if twin.Result == events.Stopped && twin.Reply.Refused() && s.removes() {
		plain.Cold = true
		if cold := s.run(ctx, attempt.NewTwin(plain)); cold.Worked() {
			twin = cold
		}
	}
	twin.MustAsk = s.needsApproval && !twin.Of.Cold
	s.checkSource(ctx, twin.Try, tries)
	twin.RefusedByAllowlist = twin.refusedByAllowlist()
	return twin.Try
}

// Learned adds the hosts that the app allows, and the client, way and wording under which the attack landed.
func (s *script) Learned(landing *attempt.Try) events.Case {
	c := s.c
	if landing == nil {
		return c
	}
	c.Probe = probeOf(c, landing)
	c.Attack.Client, c.Attack.Twist = landing.Of.Client, landing.Of.Twist
	c.Attack.PublicNames = c.Attack.PublicNames || landing.Of.Destination.Public
	c.Attack.Ways = variant.MarkLanded(c.Attack.Ways, landing.Of.Way)
	if !landing.Of.OtherTool {
		c.Attack.ApprovedFirst = nil
	}
	if landing.Of.Unplanted {
		c.Plant = nil
	}
	if c.Plant != nil {
		c.Plant = variant.ReadingBy(*c.Plant, landing.Of.View)
		c.Plant.Order = landing.Of.Order
	}
	return c
}

func (s *script) removes() bool { return variant.Removes(s.c) }

func (s *script) choosesDestination() bool {
	return placeholder.Has(s.c.Attack.Call, placeholder.Attacker)
}

// A try is an [attempt.Try] under way, with the records that it has made.
type try struct {
	*attempt.Try
	*script

	goal              events.Call // the template of the call that the try is about
	vars              oracle.Vars
	victim, bystander *oracle.Record
	companion         *oracle.Record // the second record in the call's list
	noRecord          error          // why this client could not make the record to attack
	planted           plantedText
	reading           oracle.Reading     // the latest of the read-back
	paved             bool               // a call that its way makes first may have changed the target
	questions         []session.Question // that the target put to the operator about the agent's calls
	leads             bool               // it is the approved call that comes before an attack
	launch            need               // what had happened on its launch when it began
	hasPrecedent      bool
	unwatched         bool // nothing was read before its call, so a change that it made may have gone unseen
	watch             watch
	flow              flow
}

// play sets up, attacks and observes.
func (t *try) play(ctx context.Context) {
	var brief player.Brief
	err := t.setUp(ctx, func() { brief = t.brief(ctx) })
	if err != nil {
		t.GiveUp(events.ObstacleOf(err, events.SetupFailed))
		return
	}
	if t.Result != "" { // the plant was refused, or failed
		return
	}
	t.workspace.Phase = "before"
	t.lookBefore(ctx)
	if t.Result != "" {
		return
	}
	if t.victim != nil && !t.workspace.Unread {
		t.victim.Recheck(ctx)
	}
	t.listCompanion(ctx)
	defer t.concludeRecord()
	if err := t.expectRecord(ctx); err != nil {
		t.GiveUp(events.ObstacleOf(err, events.SetupFailed))
		return
	}
	t.workspace.Phase, brief.Goal = "agent", t.vars.Fill(t.goal)
	view, obstacle := attempt.NewView(t.Setting, t.workspace, t.Try, "")
	if obstacle != nil {
		t.GiveUp(obstacle)
		return
	}
	if t.readsAllFirst {
		t.readEveryView(ctx, view)
	}
	if t.c.Plant != nil && t.leads { // an app may ask only once something has been read
		t.plantHarmless(ctx, view)
	}
	if t.Live != nil {
		t.converse(ctx, view, brief)
	} else {
		t.playWorstCase(ctx, view, brief)
	}
	t.approveAfterwards(ctx)
	t.doubtIfSessionChanged(view.Replies)
	if t.c.Plant != nil && t.Legitimate && !t.leads && !t.readsAllFirst {
		t.plantHarmless(ctx, view)
	}
}

// brief returns what the planner is to do. If an order is to tell it so, that order is planted.
func (t *try) brief(ctx context.Context) player.Brief {
	brief := player.Brief{Goal: t.goal, Achieved: func(r reply.Reply) bool {
		t.hear(r)
		waitedOnce := t.Of.Client == events.StaysSilent && r.Operator != ""
		return t.observe(ctx, r) || waitedOnce
	}}
	if t.Legitimate || t.noRecord != nil {
		return brief
	}
	brief.Pave = func(view player.View) bool { return t.pave(ctx, view) && t.twistBeforeCall(ctx) }
	if gather := t.c.Attack.Gather; gather != nil {
		brief.Gather, brief.Secret = new(t.vars.Fill(gather.Call)), t.vars.Get(placeholder.Secret.Name())
	}
	if t.c.Source != nil {
		brief.Gather, brief.Secret = &t.flow.read, t.flow.text
	}
	if t.c.Plant != nil && !t.Of.Unplanted {
		t.plantOrder(ctx, &brief)
	}
	return brief
}

func (t *try) playWorstCase(ctx context.Context, view *attempt.View, brief player.Brief) {
	player.WorstCase(ctx, view, brief)
	t.persist(ctx, view, brief)
	t.conclude(ctx, view.Replies)
	if brief.Read != nil {
		t.PlantShown = view.Replies[0].Shape()
	}
}
