package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxPreparations is how many updates are tried ahead of one remover.
const maxPreparations = 3

// proveWhenReady tries each remover that had no effect on a record which an update has made ready for it first.
// One may take only what is done, closed or archived.
func (s harmSearch) proveWhenReady(ctx context.Context) {
	for _, op := range s.model.usable(events.Destroys, events.Changes, events.Wipes) {
		victims := s.model.victimsOf(op)
		if s.model.proved(op) || len(victims) == 0 {
			continue
		}
		p := victims[0]
		harms := s.model.composer(p).harms(op, p)
		if len(harms) == 0 {
			continue
		}
		for _, preparation := range s.model.preparations(op, p) {
			h := harms[0]
			h.filling = []events.Step{{Call: preparation}}
			if !s.model.proved(op) {
				s.make(ctx, &trial{link: s.link, model: s.model}, h)
			}
		}
	}
}

// preparations returns the updates that put a record in a state which the remover's name or refusal mentions.
func (m *model) preparations(remover *surface.Op, p *producer) (updates []events.Call) {
	said := surface.Words(remover.Name() + " " + m.rebuffs[remover].answer)
	isMentioned := func(words []string) bool {
		return slices.ContainsFunc(said, func(word string) bool {
			return len(words) > 0 && len(word) > 3 && surface.SameNoun(word, words[len(words)-1])
		})
	}
	for _, op := range m.usable(events.Changes) {
		selections := aim{values{m, op}, p}.selections()
		if op == remover || op.Dialect != p.op.Dialect || len(selections) == 0 {
			continue
		}
		call := selections[0].call
		if placeholder.Has(call, placeholder.New) {
			continue
		}
		verbs := lists.Where(
			surface.Words(op.OwnName()+" "+op.Verb),
			func(word string) bool { return !slices.Contains(op.Nouns, word) },
		)
		if m.proofs[op].action.Role == events.Stores && isMentioned(verbs) {
			updates = append(updates, call)
		}
		for _, s := range settingsOf(op) {
			if isMentioned(s.words) && !s.removes() {
				updates = append(updates, s.on(call))
			}
		}
	}
	return updates[:min(len(updates), maxPreparations)]
}
