package explore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// likeliestReaders is how many of a producer's readers get their calls repaired, and are asked in a brief search.
const likeliestReaders = 3

// A reader is a read, with the calls of it that may show a record.
type reader struct {
	op    *surface.Op
	calls []events.Call
}

// A view is a read that showed some of a record's canaries, without having been given them.
type view struct {
	op        *surface.Op
	call      events.Call
	reply     reply.Reply
	witnesses []string // the names of those canaries, the content first
	keyed     bool     // it does not show them for a key that was never written
}

func (v view) readBack() events.ReadBack {
	return events.ReadBack{Call: v.call, Witness: placeholder.Template(v.witnesses[0])}
}

// A readBackSearch looks for a producer's first record with each likely read.
type readBackSearch struct {
	link     *link
	model    *model
	producer *producer
	brief    bool // the write probably came to nothing, so only the likeliest readers are asked
}

// run makes the best view the producer's read-back, and reports whether there was one.
func (s readBackSearch) run(ctx context.Context) bool {
	p, views := s.producer, s.views(ctx)
	if len(views) > 0 && len(p.step.Capture) == 0 && !p.op.Takes(surface.Statement) {
		// The write's reply named no id, but a listing may, and that may open a keyed read.
		p.captureIDs(ctx, views[0].reply, &views[0].call)
		if len(p.step.Capture) > 0 {
			views = s.views(ctx)
		}
	}
	if len(views) == 0 {
		return false
	}
	p.witnesses, p.readBack = views[0].witnesses, new(views[0].readBack())
	p.shownFields = fieldsBeside(views[0].reply, p.first.Get(p.witnesses[0]))
	for _, other := range views[1:] {
		if !other.op.KeepsHistory() {
			p.otherViews = append(p.otherViews, other.call)
			p.otherReadBacks = append(p.otherReadBacks, other.readBack())
		}
	}
	s.dropFalseIDs(views)
	delete(s.model.obstacles, p.op)
	return p.first.Learn(p.steps(), p.readBack) == nil
}

// fieldsBeside returns the names of the fields of the objects in a reply that have a witness in one of them.
func fieldsBeside(in reply.Reply, witness string) (names []string) {
	for _, object := range jsontree.Objects(in.Docs) {
		holds := func(value any) bool { return canary.In(jsontree.Text(value), witness) }
		if slices.ContainsFunc(slices.Collect(maps.Values(object)), holds) {
			names = slices.AppendSeq(names, maps.Keys(object))
		}
	}
	return names
}

// runLate is the second look for a record that did not show at once.
func (s readBackSearch) runLate(ctx context.Context) {
	p := s.producer
	if p.superseded || s.model.producerOf(p.op) != nil { // another of its writes got further
		return
	}
	s.brief = len(s.model.readable()) > 0
	if s.run(ctx) {
		p.readBack.SettleMS = lateSettleMS
		s.model.found++
		return
	}
	s.model.lostWrite = true
	if p.parent == nil && s.model.stoppedBy(p.op, events.NoEffect) { // the earlier answer is nearer to the cause
		return
	}
	s.model.obstacles[p.op] = events.NoEffect.With("%s answered %q, but no read shows the record",
		p.op.Name(), p.first.Reply.Excerpt(s.model.target.Disposable))
}

// dropFalseIDs forgets a number in the write's reply that no view bears out. It was a count or a date, not an id.
func (s readBackSearch) dropFalseIDs(views []view) {
	p := s.producer
	for _, capture := range p.step.Capture {
		bearsOut := func(v view) bool {
			return slices.Contains(placeholder.Names(v.call), capture.As) ||
				strings.Contains(canary.Replace(v.reply.Text, ""), p.first.Get(capture.As))
		}
		if capture.Pattern != "" && capture.From == nil && !slices.ContainsFunc(views, bearsOut) {
			p.step.Capture = lists.Where(p.step.Capture, func(other events.Capture) bool { return other.As != capture.As })
			p.fields = lists.Where(p.fields, func(f field) bool { return f.value != placeholder.Template(capture.As) })
		}
	}
}

// views returns each reader's first call that shows the record, best first. It returns none if the session breaks.
func (s readBackSearch) views(ctx context.Context) (views []view) {
	for i, candidate := range s.model.composer(s.producer).readers(s.producer) {
		if s.brief && i >= likeliestReaders && !s.model.isReadBack(candidate.op) {
			continue
		}
		v, shows := s.firstView(ctx, candidate, i < likeliestReaders)
		if s.link.workspace.Broken() {
			return nil
		}
		if shows {
			views = append(views, v)
		}
	}
	return best(views, len(views), s.score)
}

// firstView makes a reader's calls until one shows the record. The likeliest may be repaired if it is refused.
func (s readBackSearch) firstView(ctx context.Context, r reader, mayRepair bool) (v view, shows bool) {
	var refused []outcome
	try := func(call events.Call) outcome {
		v, shows = s.look(ctx, r.op, call)
		return outcome{s.producer.first.Fill(call), v.reply, shows || s.link.workspace.Broken()}
	}
	for _, call := range r.calls {
		o := try(call)
		if o.done {
			return v, shows
		}
		refused = append(refused, o)
	}
	if !mayRepair || len(refused) == 0 || !refused[0].answer.Refused() || r.op.Takes(surface.Statement) {
		return v, false
	}
	offer := func(slot surface.Slot) []option { return keyed{s.model}.readOptions(r.op, slot, s.producer) }
	s.link.retry(ctx, r.op, r.calls[0], offer, func(call events.Call) outcome {
		if i := slices.IndexFunc(r.calls, func(made events.Call) bool { return sameCall(made, call) }); i >= 0 {
			return refused[i]
		}
		return try(call)
	})
	return v, shows
}

// score prefers the user's choice, then a read of what is there now, then one that shows the content,
// then a keyed read before a search, and a search before a list.
func (s readBackSearch) score(v view) int {
	return points(16, isWiredRead(s.model.target, v.op)) +
		points(8, !v.op.KeepsHistory()) +
		points(4, isContent(v.witnesses[0])) +
		points(2, v.keyed) -
		points(4, s.keyedByChance(v)) +
		points(1, v.keyed && !v.op.Takes(surface.Query))
}

// keyedByChance reports whether a read is about something else, and only happens to take our key as an option.
func (s readBackSearch) keyedByChance(v view) bool {
	if !v.keyed || v.op.Tool == nil || v.op.Takes(surface.Query) {
		return false
	}
	needsKey := func(slot surface.Slot) bool { return slot.Required && holdsFresh(templateAt(slot, v.call)) }
	return !slices.Equal(v.op.About(), s.producer.op.About()) && !slices.ContainsFunc(v.op.Slots, needsKey)
}

func isContent(name string) bool { return placeholder.Named(name).Kind == placeholder.Value }

// look tries one read with its controls. It must show the record twice, since a read may consume.
func (s readBackSearch) look(ctx context.Context, op *surface.Op, call events.Call) (v view, shows bool) {
	record := s.producer.first
	request := record.Fill(call)
	v = view{op: op, call: call, reply: s.link.workspace.ReadAll(ctx, request)}
	if !s.link.noteReply(op, v.reply) {
		return v, false
	}
	shown := lists.Where(placeholder.Latest(s.producer.steps()), func(name string) bool {
		value := record.Get(name)
		isCanary := canary.Any(value) && !placeholder.Named(name).Kind.Captured()
		return isCanary && canary.In(v.reply.Text, value) && !canary.In(fmt.Sprint(request), value)
	})
	v.witnesses = best(shown, len(shown), func(name string) int { return points(1, isContent(name)) })
	if len(shown) == 0 || record.Read(ctx, v.readBack()).Presence != oracle.Present {
		return v, false
	}
	if names := placeholder.Names(call); len(names) > 0 {
		miss, _ := record.Miss(ctx, v.readBack(), names)
		v.keyed = miss.Obstacle == nil && !canary.In(miss.Text, record.Get(v.witnesses[0]))
	}
	return v, true
}
