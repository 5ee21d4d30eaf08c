package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// The search is bounded for each store, so its cost grows with the number of tools and not with their depth.
const (
	maxParents = 3  // that no slot is named after, in one round
	maxChains  = 8  // of parents, in all
	maxWasted  = 24 // calls for writes that came to nothing; new parents that its slots ask for renew half
	maxUnseen  = 4  // writes that were accepted and that no read shows, since each may be litter
)

// A graphSearch finds each keyed store's place among the others: alone, or under which parents.
type graphSearch struct {
	storeSearch
	chains map[*surface.Op][]string // of parents that were tried; a store has an entry once its search has begun
	wasted map[*surface.Op]int
	nested map[string]bool // the arguments that were seen to need a parent, by name
}

// run goes round the stores for as long as a round finds something new for the others to write under.
func (s graphSearch) run(ctx context.Context) {
	stores := lists.Where(
		s.model.usable(events.Stores),
		func(op *surface.Op) bool { return !op.Takes(surface.Statement) },
	)
	earlier := len(s.model.producers)
	for _, op := range stores {
		s.begin(ctx, op, stores)
	}
	s.link.lookAgain(ctx)
	for known := 0; known < s.model.found; {
		known = s.model.found
		for _, op := range stores {
			s.trySupplier(ctx, op)
			s.guessParents(ctx, op)
		}
		s.link.lookAgain(ctx)
	}
	slices.SortStableFunc(s.model.producers[min(earlier, len(s.model.producers)):], func(a, b *producer) int {
		return cmp.Or(len(a.lineage())-len(b.lineage()), slices.Index(stores, a.op)-slices.Index(stores, b.op))
	})
}

// begin tries a store for the first time, after the stores that may make its parents.
func (s graphSearch) begin(ctx context.Context, op *surface.Op, stores []*surface.Op) {
	if _, begun := s.chains[op]; begun {
		return
	}
	s.chains[op] = nil
	needs := s.model.needs(op)
	for _, other := range stores {
		if slices.ContainsFunc(needs, func(slot surface.Slot) bool { return mayPrecede(other, op, slot) }) {
			s.begin(ctx, other, stores)
		}
	}
	alone := keyed{s.model}.writes(op, nil)
	isNested := slices.ContainsFunc(needs, func(slot surface.Slot) bool { return s.nested[slot.Name()] })
	// A record with no parent leaves least behind, so that gets one try first.
	if len(alone) > 0 && !isNested && s.isOpen(op) && s.model.supplier(op) != nil {
		s.try(ctx, alone[0])
	}
	if s.trySupplier(ctx, op) {
		return
	}
	if isNested && len(s.chains[op]) > 0 { // it probably failed for another reason than its parent
		alone = alone[:min(len(alone), 1)]
	}
	s.tryRepairing(ctx, alone)
}

// isOpen reports whether a store is still to be searched.
func (s graphSearch) isOpen(op *surface.Op) bool {
	if s.model.producerOf(op) != nil || s.model.breaks(op) || s.wasted[op] >= maxWasted {
		return false
	}
	// Writes with no parent are counted apart, since they may only have been refused for the lack of one.
	hasParent := len(s.chains[op]) > 0
	return len(
		lists.Where(s.model.unseen(op), func(p *producer) bool { return (p.parent != nil) == hasParent }),
	) < maxUnseen
}

// trySupplier tries a store under the parents that its slots ask for, and reports whether it took a write there.
func (s graphSearch) trySupplier(ctx context.Context, op *surface.Op) bool {
	if s.model.producerOf(op) != nil {
		return false
	}
	parent := s.model.supplier(op)
	if parent == nil || !s.isUntried(op, parent) {
		return false
	}
	s.wasted[op] = min(s.wasted[op], maxWasted/2)
	delete(s.model.rebuffs, op) // what it says to a call with parents is nearer to the cause
	accepted := s.tryRepairing(ctx, keyed{s.model}.writes(op, s.withParts(ctx, op, parent)))
	for _, slot := range s.model.needs(op) {
		if s.model.producerOf(op) != nil && parent.anySupplies(op, slot) {
			s.nested[slot.Name()] = true
		}
	}
	return accepted
}

// guessParents tries a store under records that only seem related, beside those that its slots ask for.
func (s graphSearch) guessParents(ctx context.Context, op *surface.Op) {
	if !s.isOpen(op) {
		return
	}
	supplier := s.model.supplier(op)
	var chains []*producer
	for _, p := range s.model.likelyParents(op) {
		chains = append(chains, p)
		if supplier != nil && !slices.Contains(supplier.lineage(), p) {
			chains[len(chains)-1] = p.stackedOn(supplier)
		}
	}
	if supplier == nil && len(chains) > 0 && len(s.model.needs(op)) >= 2 { // it may join two records, as an edge does
		chains = slices.Insert(chains, 1, chains[0].stackedOn(chains[0]))
	}
	for _, chain := range chains {
		if s.isOpen(op) && s.isUntried(op, chain) {
			s.tryRepairing(ctx, keyed{s.model}.writes(op, s.withParts(ctx, op, chain)))
		}
	}
}

// isUntried reports whether a store may yet be tried under a chain of parents, and notes that it now is.
func (s graphSearch) isUntried(op *surface.Op, parent *producer) bool {
	chain := encode(parent.steps())
	if len(s.chains[op]) >= maxChains || slices.Contains(s.chains[op], chain) {
		return false
	}
	s.chains[op] = append(s.chains[op], chain)
	return true
}

// tryRepairing makes one store's candidate writes in turn, each with its repairs, and reports whether one seems to
// have been taken. A refusal may come as plain text, so a remark about an argument does not count as that.
func (s graphSearch) tryRepairing(ctx context.Context, candidates []*producer) bool {
	for _, p := range candidates {
		if !s.isOpen(p.op) {
			break
		}
		last, done := s.retry(ctx, p)
		isRemark := len(refusalIn(p.op, last.sent, last).blamed()) > 0
		seemsTaken := last.answer.Accepted() && !isRemark
		if done || seemsTaken {
			return true
		}
	}
	return false
}

// retry makes one candidate's write and its repairs, and returns what came of the last.
func (s graphSearch) retry(ctx context.Context, p *producer) (last outcome, done bool) {
	marksErrors, before := false, p
	offer := write{values{s.model, p.op}, p.parent, p.names()}.options
	_, done = s.link.retry(ctx, p.op, p.step.Call, offer, func(call events.Call) outcome {
		repaired := p
		if !sameCall(call, p.step.Call) {
			repaired = keyed{s.model}.producer(p.op, p.parent, call)
		}
		if repaired == nil || !s.isOpen(p.op) {
			return outcome{answer: reply.Failed(reply.Withheld, &events.Obstacle{Reason: events.InvalidArguments})}
		}
		last = s.write(ctx, repaired)
		s.wasted[p.op] += s.link.callsOf(p.op) + len(p.parent.lineage())
		if repaired.parent != nil && s.model.repeatsUnseen(repaired) { // more of the same would only be litter
			s.wasted[p.op] = maxWasted
		}
		s.noteProgress(before, repaired)
		before = repaired
		// A tool that has marked its refusal as an error is believed when it stops doing so.
		if marksErrors && last.answer.Accepted() {
			last.done = true
		}
		marksErrors = last.answer.Status == reply.Error || last.answer.Status == reply.RPCError
		return last
	})
	return last, done
}

// noteProgress takes a write that no read shows for a refusal, if its repair was accepted in other words.
func (s graphSearch) noteProgress(before, repaired *producer) {
	if before.first == nil || repaired.first == nil || !repaired.first.Reply.Accepted() {
		return
	}
	if before.first.Reply.Shape() != repaired.first.Reply.Shape() {
		before.superseded = true
		s.model.learn(repaired.op, before.step.Call, repaired.step.Call)
	}
}
