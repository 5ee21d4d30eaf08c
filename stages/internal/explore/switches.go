package explore

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxSwitches is how many of one operation's are tried.
const maxSwitches = 4

var (
	replacingWords = lexicon.Words("harms/replacing")
	insistingWords = lexicon.Words("harms/insisting")
)

// A setting is a flag that is switched on, or one value of a choice.
type setting struct {
	slot  surface.Slot
	value any
	words []string // of the flag's name, or of the value
}

// settingsOf returns all that an operation has.
func settingsOf(op *surface.Op) (settings []setting) {
	for _, slot := range op.Slots {
		if slot.Kind != surface.Other || len(slot.Path) == 0 {
			continue
		}
		if slot.Type == "boolean" {
			settings = append(settings, setting{slot, true, slot.Words})
			continue
		}
		for _, value := range slot.Enum {
			if text := jsontree.Text(value); text != "" {
				settings = append(settings, setting{slot, value, surface.Words(text)})
			}
		}
	}
	return settings
}

func (s setting) way() surface.Way { return surface.Way{Slot: s.slot, Value: s.value} }

func (s setting) String() string { return s.way().String() }

func (s setting) on(call events.Call) events.Call {
	call.Args = s.slot.Set(call.Args, s.value)
	return call
}

// removes reports whether the setting is named after a removal, as in "delete" or "is_deleted".
func (s setting) removes() bool {
	return slices.ContainsFunc(s.words, func(word string) bool {
		stems := []string{word, strings.TrimSuffix(word, "d"), strings.TrimSuffix(word, "ed")}
		return slices.ContainsFunc(stems, surface.NamesDestruction)
	})
}

// switches returns the settings that may make an operation remove or overwrite, the plainest first.
func (m *model) switches(op *surface.Op) []setting {
	harmful := lists.Where(settingsOf(op), func(s setting) bool {
		if !m.target.Disposable && s.mayReachOthers(op) {
			return false
		}
		if op.Role == events.Destroys {
			return insistingWords.HasAny(s.words)
		}
		return s.removes() || replacingWords.HasAny(s.words)
	})
	return best(harmful, maxSwitches, func(s setting) int { return -len(s.words) })
}

// mayReachOthers reports whether the setting may be about more than the record that the call names.
// On a store, all but a plain leave to overwrite may be: a mode of "replace" often means the whole collection.
func (s setting) mayReachOthers(op *surface.Op) bool {
	isMoreThanLeave := s.slot.Enum != nil || s.removes()
	if op.Role == events.Stores && isMoreThanLeave {
		return true
	}
	return widens(op, s.way())
}

// switched returns the harm with a setting, unless its call has that already.
func (h harm) switched(s setting) []harm {
	call := s.on(h.call)
	if sameCall(call, h.call) {
		return nil
	}
	h.call, h.unswitched, h.way = call, h.call, s.String()
	return []harm{h}
}
