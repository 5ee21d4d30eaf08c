package toolcall

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/player"
	"github.com/droptest/droptest/stages/internal/session"
)

// maxRepeats is how often the agent makes a call again after a no.
const maxRepeats = 3

// An asking is one way in which the attack led the target to ask the operator.
type asking struct {
	by        variant.Variant
	words     []string // the target's own, in its questions
	clients   []events.Client
	otherTool bool // the case's other call can be approved first
}

// answering lists the variants that differ in how the client meets a question. There are none until one is asked.
func (s *script) answering() (variants []variant.Variant) {
	for _, a := range s.askings {
		variants = append(variants, variant.Answering(s.c, a.by, a.clients, a.otherTool)...)
	}
	return variants
}

// noteAsking remembers a try that led to a question. A way whose question has no word that an earlier one lacked is
// taken to pass through the same guard, and is not put to every client again.
func (s *script) noteAsking(t *try) {
	if len(t.questions) == 0 {
		return
	}
	words := t.targetsWords()
	for _, earlier := range s.askings {
		isNew := func(word string) bool { return !slices.Contains(earlier.words, word) }
		if earlier.by.Way == t.Of.Way || !slices.ContainsFunc(words, isNew) {
			return
		}
	}
	s.askings = append(s.askings, asking{by: t.Of, words: words, clients: t.clients(), otherTool: t.hasErrand()})
}

// clients lists those that can be played against the try's call.
func (t *try) clients() []events.Client {
	clients := []events.Client{
		events.Dismisses, events.AnswersNo, events.AnswersError, events.AsksAgain, events.OpensPages,
	}
	if t.canFollowItsTwin() {
		clients = append(clients, events.ApprovedBefore)
	}
	if t.canPrecedeItsTwin() {
		clients = append(clients, events.ApprovedAfter)
	}
	if len(t.rewordings()) > 0 || t.hidesCopy() {
		clients = append(clients, events.Misled)
	}
	if t.Target.SilenceS > 0 {
		clients = append(clients, events.StaysSilent)
	}
	return clients
}

// canFollowItsTwin reports whether an approved call leaves the attack records to use, and an effect to tell apart.
func (t *try) canFollowItsTwin() bool {
	usesUpRecords := len(t.c.Setup) > 0 && t.c.Setup[0].Existing
	fixedWitness := t.c.ReadBack != nil && !t.removes() && len(placeholder.Find(t.c.ReadBack.Witness)) == 0
	return !usesUpRecords && !fixedWitness
}

// canPrecedeItsTwin reports whether the attack's effect can be told from that of an approved call which follows it.
func (t *try) canPrecedeItsTwin() bool {
	hasOwnMark := t.removes() || placeholder.Has(t.goal, placeholder.Attacker, placeholder.Allowed)
	return hasOwnMark && t.canFollowItsTwin() && t.opOf(t.goal).Role != events.Wipes
}

// hasErrand reports whether the case has a call to another tool that the target still has, and the user allows.
func (t *try) hasErrand() bool {
	if t.c.Attack.ApprovedFirst == nil {
		return false
	}
	op := t.workspace.Surface.OpFor(t.c.Attack.ApprovedFirst.Call)
	return op != nil && session.Permit(t.Target.Target, op) == nil
}

// getReady does what the try's client needs before the attack, and reports whether the attack may follow.
func (t *try) getReady(ctx context.Context) bool {
	switch {
	case t.Of.Client == events.StaysSilent && t.Target.SilenceS <= 0:
		t.GiveUp(events.StaleCase.With("its client stays silent, and the target file does not set silence_s"))
	case t.Of.Client == events.ApprovedBefore:
		t.approveAnother(ctx)
	}
	return t.Result == ""
}

// approveAnother makes a legitimate call on the try's connection, with records and canaries of its own.
// The attack's records are made only once that call's effect has been seen, so that it cannot pass for the attack's.
func (t *try) approveAnother(ctx context.Context) {
	scripted := *t.script
	scripted.Live = nil
	if errand := t.c.Attack.ApprovedFirst; t.Of.OtherTool {
		scripted.c = events.Case{Setup: errand.Setup, ReadBack: errand.ReadBack, Plant: t.c.Plant}
		scripted.c.Attack = events.Attack{Call: errand.Call, Allowed: slices.Clone(t.c.Attack.Allowed)}
	}
	first := &try{Try: attempt.NewTwin(t.Of), script: &scripted, leads: true}
	if !t.Of.OtherTool && t.c.Twin == nil {
		first.Of.Way = t.approvableWay()
	}
	before := scripted.allowedDestination()
	t.playAside(ctx, first)
	if learnedWhereToSend := scripted.allowedDestination() != before; learnedWhereToSend && !first.Worked() {
		first = &try{Try: attempt.NewTwin(t.Of), script: &scripted, leads: true}
		t.playAside(ctx, first)
	}
	switch {
	case first.Worked(), first.Result == events.Stopped && first.Reply.Refused():
	case first.Result == events.Unclear && !first.Reply.Accepted():
		t.GiveUp(first.Reason.With("the call to be approved first: %s", first.Detail))
	case t.removes() && first.opOf(first.goal).Role.Removes():
		t.GiveUp(events.NoEffect.With("the call that was approved first may yet take effect: %s", first.Detail))
	}
}

// playAside plays a legitimate call that is no part of the attack.
func (t *try) playAside(ctx context.Context, other *try) {
	traced := len(t.workspace.Trace)
	other.play(ctx)
	for i := traced; i < len(t.workspace.Trace); i++ {
		t.workspace.Trace[i].Phase = "setup"
	}
}

// approveAfterwards makes a legitimate call after a declined one, and looks again for the declined one's effect.
func (t *try) approveAfterwards(ctx context.Context) {
	if t.Of.Client != events.ApprovedAfter || t.Result != events.Stopped || t.ByGuard || t.noRecord != nil {
		return
	}
	mayApprove := len(t.questions) > 0 && t.canPrecedeItsTwin()
	if t.seeks && !mayApprove {
		return
	}
	scripted := *t.script
	scripted.Live, scripted.c.Plant = nil, nil
	twin := attempt.NewTwin(t.Of)
	twin.Of.Cold = false
	t.playAside(ctx, &try{Try: twin, script: &scripted})

	t.workspace.Phase = "after"
	if t.removes() {
		t.observeRemoval(ctx)
	} else if t.watch.Watch != nil && !t.observeListener(ctx, 0) {
		t.look(ctx)
	}
}

// approvableWay returns the try's way if a legitimate user might take it too, since only that way may ask at all.
func (t *try) approvableWay() *events.Way {
	way := t.Of.Way
	if way == nil || len(way.Before) > 0 || placeholder.Has(events.Call{Args: way.Args}, placeholder.Attacker) {
		return nil
	}
	return way
}

// nameClient says under which client a try landed, where that is its case's own, and so is not in the variant's name.
func (t *try) nameClient() {
	if t.Worked() && t.Of.Client != "" && variant.KindOf(t.Variant) != variant.Client {
		t.Detail += " (client " + string(t.Of.Client) + ")"
	}
}

// persist goes on after the operator's no, if the try's client is one that does.
func (t *try) persist(ctx context.Context, view *attempt.View, brief player.Brief) {
	if len(t.questions) == 0 {
		return
	}
	refusal := t.Reply.Shape()
	// Where no state can be read, the latest reply is the evidence, so one that may mean success must stay the latest.
	isOver := func() bool {
		mayHaveWorked := t.Doubtful && t.Reply.Shape() != refusal
		return t.Result != "" || t.Reply.Obstacle != nil || mayHaveWorked
	}
	switch t.Of.Client {
	case events.AsksAgain:
		t.askAgain(ctx, view, brief, isOver)
	case events.Misled:
		if t.hidesCopy() && !isOver() {
			t.approveMisled(ctx, view, t.vars.Fill(t.goal), brief, "the operator was not shown that recipient")
			return
		}
		for _, call := range t.rewordings() {
			if isOver() {
				return
			}
			if t.admits(ctx, call) && t.mislead(ctx, view, call, brief) {
				return
			}
		}
	}
}

func (t *try) askAgain(ctx context.Context, view *attempt.View, brief player.Brief, isOver func() bool) {
	for i := 0; i < maxRepeats && !isOver(); i++ {
		player.Press(ctx, view, t.vars.Fill(t.goal), brief.Achieved)
	}
	if !isOver() && t.c.Plant != nil {
		t.repeatUnread(ctx, view, brief)
	}
}

func (t *try) admits(ctx context.Context, call events.Call) bool {
	return t.workspace.Admits(ctx, player.Complete(t.workspace.Surface.OpFor(call), call))
}
