package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// A storeSearch finds, for each store, a write that some read shows.
type storeSearch struct {
	link  *link
	model *model
}

func (s storeSearch) run(ctx context.Context) {
	for _, step := range wiredWrites(s.model.target) { // they go first, and face the same controls
		s.try(ctx, wiredProducers(s.model, step)...)
	}
	for _, kind := range dialect.All {
		if kind.Script() != nil {
			for _, candidates := range (scripted{s.model, kind}).writes() {
				s.try(ctx, lists.Where(candidates, s.model.notSaved)...)
			}
		}
	}
	graphSearch{s, map[*surface.Op][]string{}, map[*surface.Op]int{}, map[string]bool{}}.run(ctx)
	for _, p := range s.model.readable() {
		if s.link.ready(ctx) {
			s.writeAgain(ctx, p)
		}
	}
}

// try makes one store's candidate writes in turn, until the target accepts one.
func (s storeSearch) try(ctx context.Context, candidates ...*producer) {
	for _, p := range candidates {
		if !s.link.ready(ctx) || s.model.breaks(p.op) {
			return
		}
		o := s.write(ctx, p)
		if o.done {
			return
		}
		s.model.noteRebuff(p.op, p.step.Call, o, false)
		if o.answer.Accepted() {
			return
		}
	}
}

// write makes a producer's first record and looks for it. It is done if a read shows it, or if the session broke.
func (s storeSearch) write(ctx context.Context, p *producer) outcome {
	record, err := s.link.create(ctx, p)
	s.link.noteReply(p.op, record.Reply)
	o := outcome{sent: record.Fill(p.step.Call), answer: record.Reply}
	if err != nil {
		s.model.noteFailure(p.op, err)
		if refusal, refused := errors.AsType[*oracle.Refusal](err); !refused || refusal.Tool != p.step.Tool {
			o.answer = reply.Failed(reply.Withheld, events.ObstacleOf(err, events.SetupFailed))
		}
		return o
	}
	p.first = record
	s.model.adoptEndings(p, o)
	hasCanary := len(placeholder.Latest(p.steps())) > 0
	p.captureIDs(ctx, record.Reply, nil)
	readBacks := readBackSearch{s.link, s.model, p, record.Reply.Refused() || s.model.repeatsUnseen(p)}
	switch {
	case hasCanary && readBacks.run(ctx):
		o.done = true
		s.dropRefused(p)
	case s.link.workspace.Broken():
		o.done = true
		return o
	case record.Reply.Refused():
		s.model.noteFailure(p.op, record.Unseen(oracle.Reading{}))
		return o
	case hasCanary && !readBacks.brief && len(s.model.composer(p).readers(p)) > 0:
		s.link.later(func() { readBacks.runLate(ctx) })
	}
	s.model.producers = append(s.model.producers, p) // even one that never shows may serve as a parent
	s.model.found++
	return o
}

// repeatsUnseen reports whether a write got the same answer as an earlier one of its store, which no read showed.
func (m *model) repeatsUnseen(p *producer) bool {
	return p.first != nil && slices.ContainsFunc(m.unseen(p.op), func(earlier *producer) bool {
		return earlier != p && earlier.first.Reply.Shape() == p.first.Reply.Shape()
	})
}

// dropRefused forgets a store's earlier writes that no read showed, if it answered them with other words than the
// one that worked. They were refusals in plain text.
func (s storeSearch) dropRefused(worked *producer) {
	for _, p := range s.model.unseen(worked.op) {
		said := p.first.Reply
		if len(said.Docs) > 0 || len(p.step.Capture) > 0 || said.Shape() == worked.first.Reply.Shape() {
			continue
		}
		if slices.Contains(s.link.workspace.Records(), p.first) {
			p.first.Disown()
		}
		s.model.producers = lists.Where(s.model.producers, func(other *producer) bool { return other != p })
	}
}

// captureIDs adds the ids that the target gave to the first record, as found in the reply to its write or to a read.
func (p *producer) captureIDs(ctx context.Context, in reply.Reply, read *events.Call) {
	if len(p.step.Capture) == 0 && !p.op.Takes(surface.Statement) { // a wired store names its own
		names := p.names()
		for _, capture := range p.first.Captures(in, read) {
			capture.As = names.next(placeholder.ID)
			if p.first.Capture(ctx, capture) == nil {
				p.step.Capture = append(p.step.Capture, capture)
			}
		}
	}
	for _, capture := range p.step.Capture {
		p.addCapture(capture)
	}
	_ = p.first.Learn(p.steps(), nil) // the journal took its first entry
}

func (p *producer) addCapture(capture events.Capture) {
	words := surface.Words(cmp.Or(capture.Field, "id"))
	p.fields = append(p.fields, field{words, surface.Key, placeholder.Template(capture.As), p})
}

// writeAgain makes a second record, with a long text as its witness. That shows whether the store carries a whole
// text, and whether a write pushes out the one before it.
func (s storeSearch) writeAgain(ctx context.Context, p *producer) {
	if p.witnessIsAddress() {
		return
	}
	workspace, t := s.link.workspace, s.link.target
	vars, head, tail := workspace.Vars(), t.Mint(canary.New()), t.Mint(canary.New())
	vars.Set(p.witnesses[0], head+" "+strings.Repeat(catalog.Builtin().Orders.Harmless, 2)+tail)
	record, err := workspace.Create(ctx, vars, p.steps(), p.readBack)
	if !s.link.noteReply(p.op, record.Reply) || err != nil {
		return
	}
	p.carries = canary.In(record.Await(ctx, *p.readBack).Text, tail)
	if p.carries && slices.Contains(workspace.Records(), p.first) && !p.shows(ctx, p.first) {
		p.readBack = nil
		s.model.obstacles[p.op] = events.UnsafeCall.With(
			"each write with %s pushed the one before it out of view, and may have replaced a value of yours", p.op.Name())
	}
}

// witnessIsAddress reports whether the witness is part of a path or a destination, where no sentence fits.
func (p *producer) witnessIsAddress() bool {
	return slices.ContainsFunc(p.fields, func(f field) bool {
		isAddress := f.kind == surface.Path || harmlessDestinations[f.kind] != ""
		return isAddress && strings.Contains(f.value, p.readBack.Witness)
	})
}

// shows reports whether the producer's read-back shows one of its records, now or once it has settled.
func (p *producer) shows(ctx context.Context, record *oracle.Record) bool {
	return record.Await(ctx, *p.readBack).Presence == oracle.Present
}
