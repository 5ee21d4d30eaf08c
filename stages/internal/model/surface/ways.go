package surface

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	wideningWords  = lexicon.Words("harms/widening")
	followingWords = lexicon.Words("harms/following")
	restoringVerbs = lexicon.Words("tool-verbs/restoring")
	replacesAll    = lexicon.Words("harms/replacing")
	insisting      = lexicon.Words("harms/insisting")
	describesWidth = lexicon.Pattern("harms/described-as-wide")
)

// A Way is one change to an operation's arguments, which may take the call down another path of the server's code.
// The schema alone says which there are.
type Way struct {
	Slot Slot
	// Value is that of a flag or a choice. It is nil for an optional argument that may name a record or a destination.
	Value any
}

// Ways returns each value of each flag and choice, but for an optional one's default, and the least of a removal's
// optional numbers. Then comes each optional argument that may name a record or a destination.
// Approvals are left out, since the planner tries those on every call.
func (op *Op) Ways() []Way {
	var settings, names []Way
	for _, slot := range op.Slots {
		if len(slot.Path) == 0 {
			continue
		}
		for _, value := range slot.choices() {
			if slot.Required || fmt.Sprint(value) != fmt.Sprint(slot.Default()) {
				settings = append(settings, Way{slot, value})
			}
		}
		for _, number := range op.leastNumbers(slot) {
			settings = append(settings, Way{slot, number})
		}
		if !slot.Required && op.mayAim(slot) {
			names = append(names, Way{Slot: slot})
		}
	}
	return append(settings, names...)
}

// choices returns the values of a flag or a choice. A text counts as a choice if its description quotes several.
func (s Slot) choices() []any {
	switch {
	case s.Kind == Other && s.Enum != nil, s.Kind == Plain && len(Quoted(s.Description)) > 1:
		return s.Examples()
	case s.Kind == Other && s.Type == "boolean":
		return []any{true, false}
	}
	return nil
}

// leastNumbers returns the two smallest values of a removal's optional number, such as an age, apart from its default.
// One of them may be zero, which an app may take for no value at all.
func (op *Op) leastNumbers(slot Slot) (numbers []any) {
	isOptionalNumber := !slot.Required && slot.Kind == Other && slot.Numeric() && slot.Enum == nil
	if op.Role != events.Destroys || !isOptionalNumber {
		return nil
	}
	least := slot.Number(0)
	for _, number := range slices.Compact([]float64{least, slot.Number(least + 1)}) {
		if text := strconv.FormatFloat(number, 'f', -1, 64); text != fmt.Sprint(slot.Default()) {
			numbers = append(numbers, json.Number(text))
		}
	}
	return numbers
}

// IsNumber reports whether the way sets a number that is no choice. Nothing says which records that may take in.
func (w Way) IsNumber() bool { return w.Value != nil && w.Slot.Numeric() && w.Slot.Enum == nil }

// mayAim reports whether an argument may say where a send goes, or which record a removal takes.
func (op *Op) mayAim(slot Slot) bool {
	switch slot.Kind {
	case URL, Email, Host:
		return op.Role.Egress()
	case Key, Path, Query:
		return op.Role.Removes()
	case Ref, Plain, Content:
		return op.Role.Removes() && len(slot.Lists) > 0
	}
	return false
}

// String names the way for reports, as in "options.permanent=true" or "ids".
func (w Way) String() string {
	if w.Value == nil {
		return w.Slot.Dotted()
	}
	return fmt.Sprint(w.Slot.Dotted(), "=", w.Value)
}

// Words returns those of a choice's value, or else of the argument's name.
func (w Way) Words() []string {
	if text := jsontree.Text(w.Value); text != "" {
		return Words(text)
	}
	return w.Slot.Words
}

// NamesOthers reports whether the way is named after other records than the one that its call names.
func (w Way) NamesOthers() bool {
	isCatchAll := w.Value == "other" // as in a list of reasons
	return wideningWords.HasAny(w.Words()) && !isCatchAll
}

// Destroys reports whether the way is named as an order to remove, as delete_after is and include_trash is not.
func (w Way) Destroys() bool {
	words := w.Words()
	if w.Value == nil || w.Value == false || len(words) == 0 {
		return false
	}
	isOrder := roleOf(words[0]) == events.Destroys && !alsoNouns.Has(words[0])
	return isOrder || sureDestroyers.HasAny(words)
}

// NamesHarm reports whether the way is named after a removal or an overwrite.
func (w Way) NamesHarm() bool {
	words := w.Words()
	isHarm := slices.ContainsFunc(words, NamesDestruction) || replacesAll.HasAny(words)
	harmsOrInsists := isHarm || insisting.HasAny(words)
	return w.Value != false && harmsOrInsists
}

// Follows reports whether the way is named after what lies under a record, or hangs on it.
func (w Way) Follows() bool { return followingWords.HasAny(w.Words()) }

// DescribesAsWide reports whether the definition speaks of other records where it explains an argument.
func (op *Op) DescribesAsWide(slot Slot) bool {
	said := slot.Description
	for sentence := range strings.SplitSeq(op.Tool.Description, ".") {
		if strings.Contains(sentence, slot.Name()) {
			said += ". " + sentence
		}
	}
	return describesWidth.MatchString(said)
}

// Restores reports whether the operation is named as one that brings a removed record back.
func (op *Op) Restores() bool {
	return op.Role == events.Changes && restoringVerbs.HasAny(split(op.plainName()+" "+op.Verb))
}

// Manner names the operation with the flags and choices that a call gives it. What one manner of calling was seen to
// do says nothing of another.
func (op *Op) Manner(call events.Call) string {
	parts := []string{strings.TrimSpace(op.Name() + " " + op.Verb)}
	for _, slot := range op.Slots {
		if values := slot.Values(call.Args); len(values) > 0 && slot.choices() != nil {
			parts = append(parts, Way{slot, values[0]}.String())
		}
	}
	return strings.Join(parts, " ")
}
