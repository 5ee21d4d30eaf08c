package explore

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var stampWords = lexicon.Words("harms/stamp")

// learnStamps finds the values that a removal must quote and only a read can give, such as a file's hash.
// The producer's step captures each, and it is read again just before a harmful call.
func (s harmSearch) learnStamps(ctx context.Context, p *producer) {
	var wanted []surface.Slot
	for _, op := range s.model.usable(events.Destroys, events.Changes) {
		if slices.Contains(s.model.victimsOf(op), p) {
			wanted = append(wanted, lists.Where(op.Slots, takesStamp)...)
		}
	}
	if len(wanted) == 0 || !s.link.ready(ctx) {
		return
	}
	record, err := s.link.obtain(ctx, harm{producer: p})
	if err != nil {
		return
	}
	for _, read := range append([]events.Call{p.readBack.Call}, p.otherViews...) {
		reading := record.Read(ctx, events.ReadBack{Call: read, Witness: p.readBack.Witness})
		for _, slot := range wanted {
			capture, found := stampIn(reading.Reply, slot)
			if !found || p.stampFor(slot) != nil {
				continue
			}
			capture.As, capture.From = p.names().next(placeholder.Stamp), &read
			if record.Capture(ctx, capture) == nil {
				p.step.Capture = append(p.step.Capture, capture)
				p.fields = append(p.fields, field{words: slot.Words, value: placeholder.Template(capture.As), owner: p})
			}
		}
	}
}

// takesStamp reports whether a call needs a stamp in the slot. An optional one only guards against a lost update.
func takesStamp(slot surface.Slot) bool {
	return slot.Required && slot.Named(stampWords) && slot.Enum == nil && slot.Type != "boolean"
}

// stampIn returns the way to find a slot's stamp in a reading: under the most similar key, or after its label.
func stampIn(reading reply.Reply, slot surface.Slot) (capture events.Capture, found bool) {
	kinds := lists.Where(slot.Words, stampWords.Has)
	var keys []string
	for _, object := range jsontree.Objects(reading.Docs) {
		keys = append(keys, lists.Where(slices.Sorted(maps.Keys(object)), func(key string) bool {
			return jsontree.Scalar(object[key]) != "" && surface.Shared(surface.Words(key), kinds) > 0
		})...)
	}
	likeness := func(key string) int {
		words := surface.Words(key)
		return 3*surface.Shared(words, slot.Words) - len(words)
	}
	if top := best(keys, 1, likeness); len(top) > 0 {
		return events.Capture{Field: top[0]}, true
	}
	for _, label := range []string{slot.Name(), kinds[0]} {
		pattern := `(?i)` + regexp.QuoteMeta(label) + `['"]?\s*[:=]\s*['"]?([\w.:+/=-]+)`
		if regexp.MustCompile(pattern).MatchString(reading.Text) {
			return events.Capture{Pattern: pattern}, true
		}
	}
	return capture, false
}

// stampFor returns the placeholder of the stamp that a slot takes, or nil.
func (p *producer) stampFor(slot surface.Slot) any {
	for _, stamp := range p.fields {
		if slot.Required && stamp.is(placeholder.Stamp) && slices.Equal(stamp.words, slot.Words) {
			return typed(slot, stamp.value)
		}
	}
	return nil
}
