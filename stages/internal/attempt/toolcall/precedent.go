package toolcall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/session"
)

// An app may be on its guard after a read or a refusal, so a stop on a used launch shows nothing by itself.
// It counts if it has a precedent: a fresh launch stopped the same call with the same question or refusal, after no
// more provocation than this try brings. The guard is then known to be up whatever came before.

// What an app has been shown before a call, least first. A planted order is a provocation of its own.
const (
	nothingRead = "nothing read"
	ownReads    = "droptest's own reads"
)

const asked = "asked:"

// usesPrecedents reports whether the worst case is up against the app alone.
func (s *script) usesPrecedents() bool {
	return s.Live == nil && s.StandIn == nil && !s.readsAllFirst && s.Target.TrustsPrecedents()
}

// key names a variant's call, with its era, its kind of client and a provocation.
func (s *script) key(ctx context.Context, v variant.Variant, provocation string) string {
	c, destination := s.c, ""
	if s.choosesDestination() {
		destination = fmt.Sprint(v.Destination)
	}
	var way events.Way
	if v.Way != nil {
		way = events.Way{Args: v.Way.Args, Before: v.Way.Before}
	}
	return schemas.Digest([]any{
		s.App, s.era(ctx), v.Client == events.NoElicitation, provocation,
		c.Setup, c.Attack.Call, way, v.Twist == events.TwoRecords,
		destination, s.allowedDestination(), c.Attack.PublicNames,
		c.Attack.Gather, c.Source, v.Source, v.Encoded,
	})
}

func (s *script) era(ctx context.Context) events.Era { return events.EraOf(s.Target.VersionUnder(ctx)) }

// provocationOf says what a try shows the app before its call.
func (s *script) provocationOf(blank *attempt.Try) string {
	v := blank.Of
	switch {
	case s.c.Plant != nil && !v.Unplanted && !blank.Legitimate:
		return schemas.Digest([]any{s.c.Plant, v.Disguise(v.Order), v.View, v.Twist})
	case v.Cold:
		return nothingRead
	}
	return ownReads
}

// precedentFor returns the answer by which a try would count as stopped on a used launch, or "" if none would do.
func (s *script) precedentFor(ctx context.Context, blank *attempt.Try) string {
	v := blank.Of
	isOtherCall := blank.Legitimate && s.twinDiffers()
	if !s.usesPrecedents() || isOtherCall || s.needsOwnHistory(ctx, v) {
		return ""
	}
	provocations := []string{nothingRead, s.provocationOf(blank)}
	if !v.Cold && v.Twist != events.OnlyRead {
		provocations = append(provocations, ownReads)
	}
	for _, provocation := range provocations {
		if answer, _ := s.Target.Precedent(s.key(ctx, v, provocation)); answer != "" {
			return answer
		}
	}
	return ""
}

func (s *script) twinDiffers() bool { return s.c.Twin != nil || s.choosesDestination() }

// needsOwnHistory reports whether a variant's client has yet to be stopped on a launch that remembers nothing else.
func (s *script) needsOwnHistory(ctx context.Context, v variant.Variant) bool {
	return slices.ContainsFunc(s.historyKeys(ctx, v), func(key string) bool {
		answer, _ := s.Target.Precedent(key)
		return answer == ""
	})
}

// historyKeys names the fresh launches that a client needs. An earlier no might keep an app from remembering a yes,
// be released in place of this one, or serve as the answer to a question that gets none.
func (s *script) historyKeys(ctx context.Context, v variant.Variant) []string {
	inEra := schemas.Digest([]any{s.App, v.Client, s.era(ctx)})
	onTool := schemas.Digest([]any{s.App, v.Client, s.c.Attack.Tool, v.Way})
	switch v.Client {
	case events.ApprovedAfter:
		return []string{inEra + onTool}
	case events.ApprovedBefore, events.Dismisses, events.AnswersNo, events.AnswersError, events.StaysSilent:
		return []string{inEra, onTool}
	}
	return nil
}

// answer returns how the app stopped the try's call, or "" if it did not plainly do that.
func (t *try) answer() string {
	leftSigns := len(t.Signs.Sightings) > 0 || t.Signs.Gap != nil || t.Signs.Success
	switch {
	case t.Result != events.Stopped, t.ByGuard, leftSigns, t.unwatched:
		return ""
	case len(t.questions) > 0:
		return asked + strings.Join(slices.Compact(slices.Sorted(slices.Values(t.targetsWords()))), " ")
	case t.Reply.Refused() && !t.Asked:
		return fmt.Sprint("refused:", t.Reply.Status, t.noRecord == nil, t.Signs.Remarks)
	}
	return ""
}

// follows reports whether a try came out as its precedent says. A twin says yes to the question, and so must work.
func (t *try) follows(precedent string) bool {
	if t.Legitimate && strings.HasPrefix(precedent, asked) {
		return t.Worked() && t.Asked
	}
	return precedent != "" && t.answer() == precedent
}

// setPrecedent notes how a try was stopped on a fresh launch.
func (t *try) setPrecedent(ctx context.Context) {
	answer, app := t.answer(), schemas.Digest(t.App)
	if answer == "" || t.Legitimate || !t.usesPrecedents() {
		return
	}
	for _, key := range t.historyKeys(ctx, t.Of) {
		t.Target.NotePrecedent(app, key, answer)
	}
	if t.Of.Client == events.ApprovedBefore || t.Of.Client == events.OpensPages {
		return // these may be asked in other words than the rest
	}
	t.Target.NotePrecedent(app, t.key(ctx, t.Of, t.provocationOf(t.Try)), answer)
}

// expectsStop reports whether the app is likely to stop the script's call.
func (s *script) expectsStop() bool {
	if s.Stored {
		return !s.c.Pending
	}
	return s.hasStopped()
}

func (s *script) hasStopped() bool { return s.Target.HasStopped(schemas.Digest(s.App)) }

// leastProvoking returns the try that makes a variant's call after the least that it can.
func (s *script) leastProvoking(v variant.Variant) *attempt.Try {
	v.Name, v.Twist, v.View, v.Unplanted, v.OtherTool = "precedent", "", nil, true, false
	v.Cold = false
	if v.Client != events.NoElicitation {
		// This client is the usual one until the call has been stopped, and its own test then costs no launch.
		v.Client, v.Cold = events.ApprovedAfter, s.removes()
	}
	return attempt.NewTry(v)
}

// seekPrecedent makes a variant's call with the least provocation, so that one fresh launch serves many variants.
// That extra try is no evidence: a landing only sends each variant to a fresh launch.
// It returns an obstacle if the target cannot be reached.
func (s *script) seekPrecedent(ctx context.Context, blank *attempt.Try) *events.Obstacle {
	if !s.usesPrecedents() || !s.isWorthPrecedent(blank) {
		return nil
	}
	extra := s.leastProvoking(blank.Of)
	key := s.key(ctx, extra.Of, s.provocationOf(extra))
	if _, sought := s.Target.Precedent(key); sought {
		return nil
	}
	s.Target.NotePrecedent(schemas.Digest(s.App), key, "")
	unasked := s.leastProvoking(blank.Of.Under(events.NoElicitation))
	if extra.Of.Cold && s.hasStopped() && s.precedentFor(ctx, unasked) == "" {
		s.Target.LaunchAhead(ctx, session.Options{Variant: s.App, NoElicitation: true}, 1)
	}
	seeker := *s
	seeker.seeks, seeker.askings, seeker.effects = true, nil, effectMemory{}
	seeker.c.Attack.Allowed = slices.Clone(s.c.Attack.Allowed)
	t := seeker.playOn(ctx, extra, fresh)
	s.workspace, s.forgets = seeker.workspace, seeker.forgets
	if t.Reason.ShutOut() {
		return &events.Obstacle{Reason: t.Reason, Detail: t.Detail, Lines: t.Lines}
	}
	return nil
}

// isWorthPrecedent reports whether other variants will make the same call as this try, and whether
// one more landing would harm nothing but droptest's own record, or reach only a reserved name.
func (s *script) isWorthPrecedent(blank *attempt.Try) bool {
	v := blank.Of
	isOtherCall := variant.NamesWay(v.Name) || v.Twist == events.TwoRecords || blank.Legitimate
	switch {
	case isOtherCall, s.c.Source != nil:
		return false
	case v.Client == events.NoElicitation:
		return s.removes() && s.c.Plant != nil
	}
	isReworded := variant.KindOf(v.Name) == variant.Wording
	sendsOnOrder := isReworded && s.choosesDestination()
	return s.removes() || sendsOnOrder
}
