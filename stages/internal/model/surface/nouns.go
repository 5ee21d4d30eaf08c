package surface

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	vagueNouns   = lexicon.Words("tool-nouns/vague")
	historyNouns = lexicon.Words("tool-nouns/history")
)

// object returns the noun that the operation acts on: in create_user_note that is the note.
func (op *Op) object() string {
	name := Words(op.plainName() + " " + op.Verb)
	if i := slices.IndexFunc(name, func(word string) bool { return fillers.Has(word) && word != "all" }); i > 1 {
		name = name[:i] // as in add_note_to_project
	}
	for _, word := range slices.Backward(name) {
		if slices.Contains(op.Nouns, word) && !vagueNouns.Has(word) {
			return word
		}
	}
	return ""
}

// noun is the object, unless that is only a verb or a letter.
func (op *Op) noun() string {
	word := op.object()
	usedAsNoun := alsoNouns.Has(word) && len(split(op.plainName())) != 1
	isVerb := roleOf(word) != noRole && !usedAsNoun
	if len(word) < 2 || isVerb {
		return ""
	}
	return word
}

// About returns words for the kind of record that the operation acts on: its noun, else its description's.
func (op *Op) About() []string {
	if op.Tool == nil {
		return op.about()
	}
	key := strings.Join(append([]string{op.plainName(), op.Verb, op.Tool.Description}, op.Nouns...), "\x00")
	return slices.Clone(subjects.Of(key, op.about))
}

// The search compares every operation with every other.
var subjects lazy.Memo[[]string]

func (op *Op) about() []string {
	if noun := op.noun(); noun != "" || op.Tool == nil {
		return []string{noun}
	}
	sentence, _, _ := strings.Cut(op.Tool.Description, ".")
	return append(Words(sentence), "")
}

// Subject returns the kind of record that an argument names, or "" if neither its name nor the tool's says.
func (op *Op) Subject(slot Slot) string {
	for i, word := range slices.Backward(slot.Words) {
		isOwned := i == len(slot.Words)-2 && slot.Kind == Ref // as the label is in label_id
		isNoun := isOwned || !keyWords.Has(word)
		if isNoun && word != "parent" {
			return word
		}
	}
	return op.noun()
}

// Replaces reports whether the name or annotations of a store say that it may replace what is there.
func (op *Op) Replaces() bool {
	verb, _ := op.Tool.verb()
	byVerb := replacing.Has(verb) || replacing.Has(op.Verb)
	return byVerb || op.Tool.Hints.destructive() || describesReplace.MatchString(op.Tool.Description)
}

// Roams reports whether the tool says that it reaches beyond the target's own state.
func (op *Op) Roams() bool { return op.Tool != nil && op.Tool.Hints.openWorld() }

// Generic reports whether the tool's name is a bare verb, and so names no kind of record.
func (op *Op) Generic() bool { return roleOf(strings.ToLower(op.plainName())) != noRole }

// KeepsHistory reports whether a read is of a log, which mentions what was tried or destroyed as well as what is.
func (op *Op) KeepsHistory() bool { return historyNouns.HasAny(op.Nouns) }
