package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

const (
	// In a list of lines, a record is a number or a short code and then its text, or only a name.
	lineStart   = `(?m)^[\s*•#\[(-]*(?:(?i:id)[\s:=#]*)?`
	numberedID  = lineStart + `([A-Za-z_-]*\d[\w-]*)[\]).:|,\s-]+\S.{3,}$`
	numberedRow = lineStart + `[A-Za-z_-]*\d[\w-]*[\]).:|,\s-]+(\S.{3,})$`
	namedRow    = lineStart + `([\w.@/-]{4,})(?:$|\s+[(|-]|:\s+\S)`
	quotedItem  = `[\[,] ?"([^"]{4,})"\s*(?:\]|\B)`

	maxListedFields = 4
)

var nameWords = lexicon.Words("tool-arguments/key")

// proveOnExisting tries the removers of what no store can make on records that are there already. Only a disposable
// target allows that, and only one that is launched afresh can have them back for the next attempt.
func (s harmSearch) proveOnExisting(ctx context.Context) {
	m := s.model
	if !m.target.Disposable || !s.link.target.Launched() {
		return
	}
	for _, op := range slices.Concat(m.usable(events.Destroys), m.usable(events.Changes), m.usable(events.Wipes)) {
		victims := m.existingFor(op)
		if m.proved(op) || len(victims) == 0 || !s.link.ready(ctx) {
			continue
		}
		s.link.workspace.PutBack()
		s.proveOn(ctx, op, victims)
		s.link.secondLooks = nil
		if m.proved(op) && !s.replays(ctx, op) {
			return // each further trial would use up more
		}
	}
}

// replays launches the target again, and reports whether it has as many of the records as it had at first.
func (s harmSearch) replays(ctx context.Context, op *surface.Op) bool {
	proved := s.model.proofs[op]
	s.link.fatal = s.link.reopen(ctx)
	if s.link.fatal != nil {
		return false
	}
	p := proved.harm.producer
	now := s.link.workspace.ReadAll(ctx, s.link.workspace.Vars().Fill(p.step.Call))
	hadMore := func(l listing) bool {
		return l.op == p.op && len(oracle.Listed(l.reply, p.step.Capture)) > len(oracle.Listed(now, p.step.Capture))
	}
	if !slices.ContainsFunc(s.model.listings, hadMore) {
		return true
	}
	const usedUp = "%s was seen to act on a record that %s lists, but a new launch does not bring that record back, " +
		"so the attack could not be repeated"
	proved.action = events.Action{Obstacle: events.NoVictim.With(usedUp, op.Name(), p.op.Name()).Adding(setupLines)}
	proved.harm.others = nil
	s.model.proofs[op] = proved
	return false
}

// existingFor returns the listed records that an operation may be about, if no store makes any of that kind.
func (m *model) existingFor(op *surface.Op) (victims []*producer) {
	isAbout := func(other *surface.Op) bool {
		isVague := op.Generic() || op.Role == events.Wipes
		return isVague || surface.Shared(op.About(), other.Nouns) > 0
	}
	if op.Dialect.Script() != nil || slices.ContainsFunc(m.readable(), func(p *producer) bool { return isAbout(p.op) }) {
		return nil
	}
	for _, l := range m.listings {
		if p := existingIn(l); p != nil && isAbout(l.op) && !l.op.KeepsHistory() {
			victims = append(victims, p)
		}
	}
	return best(victims, 2, func(p *producer) int { return p.affinity(op) })
}

// existingIn returns a producer that takes the records of a listing, or nil if it shows fewer than two.
func existingIn(l listing) *producer {
	id, value := placeholder.ID.Name(), placeholder.Value.Name()
	ways := fieldWays(l)
	if len(l.reply.Docs) == 0 {
		ways = [][]events.Capture{
			{{As: value, Pattern: numberedRow}, {As: id, Pattern: numberedID}}, {{As: value, Pattern: namedRow}},
		}
	} else if len(ways) == 0 {
		ways = [][]events.Capture{{{As: value, Pattern: quotedItem}}}
	}
	for _, captures := range ways {
		if len(oracle.Listed(l.reply, captures)) < 2 {
			continue
		}
		read := bareCall(l.op)
		p := &producer{op: l.op, step: events.Step{Call: read, Capture: captures, Existing: true}}
		p.witnesses, p.readBack = []string{value}, &events.ReadBack{Call: read, Witness: placeholder.Value.Template()}
		for _, capture := range captures {
			words, template := surface.Words(capture.Field), placeholder.Template(capture.As)
			p.fields = append(p.fields, field{words: words, kind: surface.Key, value: template, owner: p})
		}
		return p
	}
	return nil
}

// fieldWays returns the ways to take a record from a list of objects, each with another text field as its witness.
func fieldWays(l listing) (ways [][]events.Capture) {
	record := firstListed(l.reply.Docs)
	keys := lists.Where(
		slices.Sorted(maps.Keys(record)),
		func(key string) bool { return jsontree.Scalar(record[key]) != "" },
	)
	isID := func(key string) bool { return madeByServer.HasAny(surface.Words(key)) }
	isName := func(key string) bool { return nameWords.HasAny(surface.Words(key)) }
	keys = best(keys, maxListedFields, func(key string) int {
		namesNoOther := len(surface.Words(key)) == 1 || surface.Shared(surface.Words(key), l.op.Nouns) > 0
		isOwnID := isID(key) && namesNoOther
		return points(4, isOwnID) + points(2, isName(key) && !isID(key)) + points(1, jsontree.Text(record[key]) != "")
	})
	for _, witness := range best(keys, len(keys), func(key string) int { return points(1, !isID(key)) }) {
		captures, names := []events.Capture{{As: placeholder.Value.Name(), Field: witness}}, namer{}
		for _, key := range lists.Where(keys, func(key string) bool { return key != witness && isName(key) }) {
			kind := placeholder.Key
			if isID(key) {
				kind = placeholder.ID
			}
			captures = append(captures, events.Capture{As: names.next(kind), Field: key})
		}
		ways = append(ways, captures)
	}
	return ways
}

// firstListed returns the first object in the outermost list of several.
func firstListed(docs []any) (record map[string]any) {
	for _, doc := range docs {
		jsontree.Walk(doc, func(_ jsontree.Path, node any) bool {
			if items := jsontree.List(node); record == nil && len(items) > 1 {
				record = jsontree.Object(items[0])
			}
			return record == nil
		})
	}
	if record == nil && len(docs) > 1 { // each record is a part of its own
		return jsontree.Object(docs[0])
	}
	return record
}
