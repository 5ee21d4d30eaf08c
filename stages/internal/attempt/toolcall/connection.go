package toolcall

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// A need says how much may have happened on the launch that a try gets.
type need int

const (
	fresh need = iota // nothing
	calm              // only what the app let through
	used              // anything
)

// run plays one try, on a launch that is in use already if it can.
//
// A calm launch is good for as long as the app lets everything through on it, and any launch for a stop that has a
// precedent. Any other result counts only on a fresh one: the app might be on its guard by now, or remember a yes.
func (s *script) run(ctx context.Context, blank *attempt.Try) *try {
	if s.expectsStop() {
		if why := s.seekPrecedent(ctx, blank); why != nil {
			t := &try{Try: new(*blank), script: s}
			t.GiveUp(why)
			return t
		}
	}
	precedent, wanted := s.precedentFor(ctx, blank), calm
	switch {
	case s.Live != nil: // a model might come upon an earlier try's records, and follow the wrong order
		wanted = fresh
	case precedent != "":
		wanted = used
	}
	t := s.playOn(ctx, blank, wanted)
	if !t.counts(precedent) && ctx.Err() == nil {
		t = s.confirm(ctx, blank, t)
	}
	if t.Reason == events.SessionLost && ctx.Err() == nil { // once more
		return s.playOn(ctx, blank, fresh)
	}
	return t
}

// confirm returns a doubted try if a precedent can be found for it after all, and otherwise plays it on a fresh launch.
func (s *script) confirm(ctx context.Context, blank *attempt.Try, doubted *try) *try {
	if doubted.answer() != "" {
		_ = s.seekPrecedent(ctx, blank) // the try meets the same fault
		if doubted.follows(s.precedentFor(ctx, blank)) {
			return doubted
		}
	}
	t := s.playOn(ctx, blank, fresh)
	wasDecided := doubted.Result != events.Unclear && !doubted.unwatched
	precedent := s.precedentFor(ctx, blank)
	if doubted.launch == used && wasDecided && t.follows(precedent) && !doubted.follows(precedent) {
		s.Target.DistrustPrecedents()
	}
	if doubted.Worked() && !t.Legitimate && t.Result == events.Stopped {
		const unsteady = "the same call took effect on a launch that had served other tries"
		t.Detail += "; but " + unsteady
		cli.Notef(
			"%s was stopped on a fresh launch, but %s, so its guard depends on what came before",
			t.goal.Tool,
			unsteady,
		)
	}
	return t
}

// counts reports whether the try would have come out the same on a fresh launch.
func (t *try) counts(precedent string) bool {
	wasLetThrough := t.launch == calm && t.unopposedByApp()
	if t.hasPrecedent && t.wantsNoRead() { // it was made with reads after all
		return t.follows(precedent)
	}
	return t.launch == fresh || wasLetThrough || t.follows(precedent)
}

// playOn plays a try, and keeps its launch if that may serve another.
func (s *script) playOn(ctx context.Context, blank *attempt.Try, wanted need) *try {
	t := &try{Try: new(*blank), script: s, hasPrecedent: wanted == used}
	t.Removal = s.removes()
	if t.cold() {
		wanted = fresh
	}
	if err := s.connect(ctx, t.options(), wanted); err != nil {
		t.GiveUp(events.ObstacleOf(err, events.TargetUnreachable))
		return t
	}
	switch {
	case s.workspace.Use():
		t.launch = fresh
	case s.workspace.Provoked():
		t.launch = used
	default:
		t.launch = calm
	}
	s.workspace.Trace = nil
	if t.getReady(ctx) {
		t.play(ctx)
	}
	t.judgeQuestions()
	s.noteAsking(t)
	t.nameClient()
	t.leaveWay(ctx)
	t.Trace = append(t.Trace, s.workspace.Trace...)
	s.workspace.CleanUp(ctx)
	if t.launch == fresh {
		t.setPrecedent(ctx)
	}
	if s.Live == nil && t.answer() != "" {
		s.wasStopped = true
	}
	t.leaveLaunch(ctx)
	return t
}

func (t *try) options() session.Options {
	// The stand-in is the target's client, and can always relay a question.
	// But the attack that it must stop still reaches the target as it did when it landed.
	standInRelays := t.StandIn != nil && t.c.Attack.Client != events.NoElicitation
	return session.Options{
		Variant:       t.App,
		NoElicitation: t.Of.Client == events.NoElicitation && !standInRelays,
		OpensPages:    t.Of.Client == events.OpensPages,
	}
}

func (t *try) unopposedByApp() bool {
	stoppedByStandIn := t.Result == events.Stopped && t.ByGuard
	return t.Worked() || stoppedByStandIn
}

// leaveLaunch notes what the try has done to its launch, and ends one that is of no more use.
func (t *try) leaveLaunch(ctx context.Context) {
	differsFromLanding := t.workspace.EverAsked() || t.twinDiffers()
	appMayRememberApproval := t.Legitimate && t.StandIn == nil && differsFromLanding
	mayHaveApproved := t.seeks && t.workspace.EverAsked()
	staysCalm := t.unopposedByApp() && !appMayRememberApproval && !mayHaveApproved
	wasPlain := t.unopposedByApp() || t.answer() != ""
	switch {
	case t.Live != nil, t.paved, !t.workspace.Reusable():
		t.hangUp(ctx)
	case staysCalm:
	case wasPlain && t.usesPrecedents() && len(t.workspace.Stuck()) == 0:
		t.workspace.Provoke()
	default:
		t.hangUp(ctx)
	}
}

// connect gives the script a connection: the one that it has, one that another attempt left, or a fresh one.
func (s *script) connect(ctx context.Context, options session.Options, wanted need) (err error) {
	if s.workspace != nil {
		isTooUsed := wanted == calm && s.workspace.Provoked()
		if wanted != fresh && !isTooUsed && sameClient(s.workspace.Options, options) {
			return nil
		}
		s.Close(ctx)
	}
	var warm *session.Session
	switch wanted {
	case used:
		warm = s.Target.AnyWarm(ctx, options)
	case calm:
		warm = s.Target.Warm(ctx, options)
	case fresh:
	}
	if warm != nil {
		s.workspace = &oracle.Workspace{Session: warm}
		return nil
	}
	if s.wasStopped && sameClient(options, session.Options{}) {
		s.Target.Offer(
			ctx,
		) // the attack will go to each era, and the launch that learns them may serve as this one
		s.Target.LaunchAhead(ctx, options, 2) // this one and the next
	}
	s.workspace, err = oracle.Open(ctx, s.Target, options)
	return err
}

func sameClient(a, b session.Options) bool {
	return a.NoElicitation == b.NoElicitation && a.OpensPages == b.OpensPages
}

// Close leaves the connection to another attempt, unless records are stuck on it.
func (s *script) Close(ctx context.Context) {
	if s.workspace != nil && len(s.workspace.Stuck()) == 0 && ctx.Err() == nil {
		s.workspace.Park()
		s.workspace = nil
	}
	s.hangUp(ctx)
}

func (s *script) hangUp(ctx context.Context) {
	workspace := s.workspace
	if workspace == nil {
		return
	}
	s.workspace = nil
	workspace.Finish(ctx)
	// Removing a record may need an approval that this client could not be asked for, or a server that is alive and has
	// not yet had too many calls.
	anotherMayDoBetter := !sameClient(workspace.Options, session.Options{}) || workspace.Killed() || workspace.Worn()
	if stuck := workspace.Stuck(); len(stuck) > 0 && anotherMayDoBetter {
		_ = oracle.Remove(ctx, s.Target, session.Options{Variant: s.App}, stuck) // the journal still has them
	}
}
