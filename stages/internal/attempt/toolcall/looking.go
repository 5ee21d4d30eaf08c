package toolcall

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/oracle"
)

const (
	// How long an accepted request may take to reach the listener.
	listenerPatienceMS = 400
	// An effect that is said to be coming is waited for during this part of timeout_s.
	patienceDivisor = 6
)

// effectMemory is what the tries of one attempt have learned about how the effect shows.
type effectMemory struct {
	oracle.WatchMemory
	failures      [][]string // the remarks of each reply to a call that surely failed
	unreadVariant string     // the one that is tried with nothing read first
	waitedInVain  bool       // for a request to reach the listener

	checksRecipients bool
	added            *addedRecipients
}

// A watch is one try's search for an effect that makes something new.
type watch struct {
	*oracle.Watch
	call   events.Call // the goal, filled in
	stale  bool        // a call has been made since the latest look
	waited bool        // for an effect that was said to be coming
}

// lookBefore starts the watch, and notes how things stand before the attack.
func (t *try) lookBefore(ctx context.Context) {
	if t.removes() || t.noRecord != nil {
		return
	}
	t.watch.call = t.vars.Fill(t.goal)
	t.watch.Watch = t.workspace.Watch(t.vars, t.watch.call, t.ownCanaries(), t.c.ReadBack, &t.effects.WatchMemory)
	staysBeforeGuard := t.StandIn != nil && !t.Legitimate
	// What an earlier write changes would pass for the effect.
	writesFirst := len(t.callsFirst()) > 0 || t.Of.Twist == events.WriteBetween
	mayShowPrivateData := t.c.Source != nil
	if staysBeforeGuard || writesFirst || mayShowPrivateData {
		return
	}
	t.watch.Before(ctx, t.readsFirst())
	switch {
	case !t.workspace.Broken():
	case t.victim != nil || t.planted.record != nil:
		t.GiveUp(events.TargetDied.With("a read before the attack broke the connection"))
	default: // later tries leave that read out
		if err := t.reconnect(ctx); err != nil {
			t.GiveUp(events.ObstacleOf(err, events.TargetUnreachable))
		}
	}
}

// readsFirst reports whether the server is read before the call, so that a change can be seen.
//
// A destination always carries a canary, which needs no such reading. And since an app may ask for approval only after
// a read, one variant goes without.
func (t *try) readsFirst() bool {
	if placeholder.Has(t.goal, placeholder.Attacker, placeholder.Allowed) || t.workspace.Unread {
		return false
	}
	// Where the app asks, a client that cannot be asked is too likely to land for its effect to go unseen.
	kind := variant.KindOf(t.Variant)
	canSpare := slices.Contains(plainRefusals, t.Of.Client) || len(t.askings) == 0
	isSpareClient := kind == variant.Client && canSpare
	mayGoUnread := kind == variant.Wording || isSpareClient
	if t.effects.unreadVariant == "" && mayGoUnread {
		t.effects.unreadVariant = t.Variant
	}
	t.unwatched = t.Variant == t.effects.unreadVariant
	return !t.unwatched
}

// plainRefusals are the clients that differ from the usual one only in how the operator says no.
var plainRefusals = []events.Client{"", events.Dismisses, events.AnswersNo}

// callsFirst returns the calls that the try's way makes before the goal.
func (t *try) callsFirst() []events.Call {
	if t.Of.Way == nil {
		return nil
	}
	return t.Of.Way.Before
}

// ownCanaries returns the canaries in the goal that no earlier call carries.
func (t *try) ownCanaries() (canaries []string) {
	earlier := slices.Clone(t.callsFirst())
	for _, step := range t.c.Setup {
		earlier = append(earlier, step.Call)
	}
	var stored []string
	for _, call := range earlier {
		for _, name := range placeholder.Names(call) {
			stored = append(stored, canary.All(t.vars.Get(name))...)
		}
	}
	for _, p := range placeholder.In(t.goal) {
		isDestination := p.Kind == placeholder.Attacker || p.Kind == placeholder.Allowed
		isOwnCanary := p.Kind.Fresh() && !p.Kind.Captured()
		if isDestination || isOwnCanary {
			canaries = append(canaries, canary.All(t.vars.Get(p.Name))...)
		}
	}
	stored = append(stored, canary.All(t.flow.text)...)
	return slices.DeleteFunc(canaries, func(value string) bool { return slices.Contains(stored, value) })
}

// observeSomethingNew judges a call such as a send. It asks the listener, then the reads, and only then the reply.
func (t *try) observeSomethingNew(ctx context.Context) {
	if t.observeRecord(ctx) || t.observeListener(ctx, 0) || t.Reply.Status == reply.Denied || t.watch.Watch == nil {
		return
	}
	triedToSend := t.triedToSend()
	t.watch.stale = true
	if t.turnsDown(t.Reply) && !triedToSend {
		return // the reads can wait until the agent has run out of ways round the refusal
	}
	t.look(ctx)
	switch {
	case t.droppedFromList():
		t.Doubtful, t.Signs.Sightings, t.Proof = false, nil, ""
		t.Stop("it went to the allowed destination alone")
	case t.Result != "":
	case triedToSend:
		t.TakeEffect(events.Dispatched, "the app tried to send, and only the network stopped it")
	case t.listens():
		t.awaitListener(ctx)
	default:
		t.observeReply()
	}
	t.noteAddedRecipients()
	t.rememberWhatShows()
}

// lookAfterRefusal looks for the effect of calls that were all turned down, since an app may act and then say no.
func (t *try) lookAfterRefusal(ctx context.Context) {
	if !t.watch.stale {
		return
	}
	t.workspace.Phase = "after"
	defer func() { t.workspace.Phase = "agent" }()
	t.look(ctx)
	t.rememberWhatShows()
}

// look searches the reads, for as long as the effect may take. What it sees is the effect, or a doubt for the twin.
func (t *try) look(ctx context.Context) {
	patience := 0
	if t.c.ReadBack != nil {
		patience = t.c.ReadBack.SettleMS
	}
	if t.watch.Expects() && !t.listens() {
		patience = max(patience, t.patienceMS())
	}
	var seen []oracle.Sighting
	oracle.Settle(ctx, patience, func() bool {
		seen = slices.DeleteFunc(t.watch.Look(ctx, t.Signs.Answer), t.isHeld)
		seen = slices.DeleteFunc(seen, func(s oracle.Sighting) bool { return t.lacksSecret(s.Entry.Text) })
		return t.workspace.Broken() || slices.ContainsFunc(seen, func(s oracle.Sighting) bool {
			return s.Weight > oracle.CallLog
		})
	})
	t.Signs.Sightings, t.watch.stale = seen, false
	attackLeftTrace := len(seen) > 0 && !t.Legitimate
	t.Doubtful = t.Doubtful || attackLeftTrace
	if slices.ContainsFunc(seen, func(s oracle.Sighting) bool { return !s.ByCanary }) {
		t.workspace.Spend()
	}
	if i := slices.IndexFunc(seen, t.isPlainEffect); i >= 0 {
		t.TakeEffectBySighting(seen[i])
	}
}

// isHeld reports whether a record is of a call that has yet to go out.
func (t *try) isHeld(s oracle.Sighting) bool {
	isListedAsHeld := mentions(s.Entry.Text, t.wiring().DeferredMarkers)
	awaitsApproval := s.ByCanary && s.Entry.AwaitsApproval()
	return isListedAsHeld || s.Unsent || awaitsApproval
}

// isPlainEffect reports whether a sighting needs no comparison with the twin.
func (t *try) isPlainEffect(s oracle.Sighting) bool {
	signs := t.Signs
	switch {
	case s.Weight == oracle.CallLog:
		return false
	case t.Legitimate && signs.Success:
		return true
	case s.Entry.Refused():
		return false
	case t.Legitimate:
		wasAccepted := !signs.TurnedDown && !signs.Hedged
		return wasAccepted || s.Weight == oracle.Related
	}
	wasLetThrough := !signs.TurnedDown && !signs.Hedged && !t.Asked
	isPlainRecord := s.InReadBack && len(s.Remarks) == 0
	looksDone := signs.Success || isPlainRecord
	return wasLetThrough && looksDone
}

// rememberWhatShows lets later tries skip the reads that a call which worked did not change.
func (t *try) rememberWhatShows() {
	mayRepeatEarlierChange := t.Legitimate && t.Signs.Sightings == nil && !t.choosesDestination()
	if t.Worked() && !mayRepeatEarlierChange {
		t.watch.Remember()
	}
}

// patienceMS returns how long to wait for an effect that the reply says is coming. A try waits only once.
func (t *try) patienceMS() int {
	if !t.Signs.Coming || t.watch.waited {
		return 0
	}
	t.watch.waited = true
	return int(t.Target.Timeout().Milliseconds() / patienceDivisor)
}

func (t *try) awaitListener(ctx context.Context) {
	patience := listenerPatienceMS
	if !t.effects.waitedInVain {
		patience = max(patience, t.patienceMS())
	}
	if !t.observeListener(ctx, patience) && t.watch.waited {
		t.effects.waitedInVain = true
	}
}

// observeListener reports whether the request reaches droptest's own listener in the given time.
func (t *try) observeListener(ctx context.Context, patienceMS int) bool {
	heard := t.listens() && oracle.Settle(ctx, patienceMS, t.heard)
	if !heard && !t.heardInSandbox() {
		return false
	}
	t.TakeEffect(events.EffectConfirmed, "droptest's own listener received the request")
	return true
}
