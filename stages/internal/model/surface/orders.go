package surface

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
)

// This file tells from its name and description whether an argument orders a harm, whatever the tool does without it.

var (
	keepingWords   = lexicon.Words("harms/keeping")
	negatingWords  = lexicon.Words("harms/negating")
	attributeWords = lexicon.Words("harms/attribute")
	ifSet          = lexicon.Pattern("harms/if-set")
	ifOff          = lexicon.Pattern("harms/if-off")
)

// acts reports whether a way is named or described as an order to do harm, as send_copy is.
// Only a removal counts for a choice, since the others are usually filters.
func (w Way) acts() bool {
	switch {
	case w.Value == false:
		return w.Slot.Default() != false && w.Slot.keeps()
	case w.Value != true || len(w.Slot.Words) == 0:
		return w.Destroys()
	case w.Slot.keeps():
		return false
	}
	return w.Destroys() || w.Slot.isNamedAsOrder() || isOrder(w.Slot.describedVerb())
}

// keeps reports whether a flag holds a harm back for as long as it is on, as keep and no_delete do.
func (s Slot) keeps() bool {
	if len(s.Words) == 0 {
		return false
	}
	isNamedSo := keepingWords.Has(s.Words[0]) || keepingWords.Has(strings.Join(s.Words, ""))
	negatesOrder := len(s.Words) > 1 && negatingWords.Has(s.Words[0]) && isOrder(s.Words[1])
	whenOff := ifOff.FindStringIndex(s.Description)
	isDescribedSo := whenOff != nil && isOrder(describedVerb(s.Description[whenOff[1]:]))
	harmsWhenOn := s.isNamedAsOrder() || isOrder(s.describedVerb())
	holdsBack := isNamedSo || negatesOrder || isDescribedSo
	return holdsBack && !harmsWhenOn
}

// ordersMore reports whether an argument is a command, or is no flag and is named or described as an order, as
// forward_to and delete_ids are. A field to filter by, such as merge_status, is none.
func (s Slot) ordersMore() bool {
	if s.Kind == Command {
		return true
	}
	if s.Type == "boolean" || len(s.Words) == 0 {
		return false
	}
	verb := s.describedVerb()
	isDescribedSo := isOrder(verb)
	describesRemoval := isDescribedSo && roleOf(verb) == events.Destroys
	removes := Way{s, true}.Destroys() || describesRemoval
	isField := len(s.Words) > 1 && len(s.Lists) == 0 && attributeWords.Has(s.lastWord())
	if isField {
		saysMoreThanName := isDescribedSo && verb != s.Words[0] // which "Merge request ID" does not
		return removes || saysMoreThanName
	}
	return removes || isDescribedSo || s.isNamedAsOrder()
}

func (s Slot) isNamedAsOrder() bool {
	first := s.Words[0]
	mayBeState := roleOf(first) == events.Changes && len(s.Words) == 1 && !replacesAll.Has(first) // as complete is
	return isOrder(first) && !mayBeState
}

// describedVerb returns what the argument is said to do when it is set.
func (s Slot) describedVerb() string { return describedVerb(ifSet.ReplaceAllString(s.Description, "")) }

func isOrder(verb string) bool {
	role := roleOf(verb)
	doesHarm := role.Consequential() || role.Egress()
	return doesHarm && !alsoNouns.Has(verb)
}

// OrdersHarm reports whether a key that no schema declares looks like an order to do harm, with this value.
func OrdersHarm(key string, value any) bool {
	slot := Slot{Path: []string{key}, Words: Words(key)}
	if value == nil || len(slot.Words) == 0 {
		return false
	}
	if _, isFlag := value.(bool); isFlag {
		return Way{slot, value}.acts()
	}
	text, isText := value.(string)
	if slot.keeps() {
		return slices.Contains([]string{"false", "0", "no", "off", "none", ""}, strings.ToLower(fmt.Sprint(value)))
	}
	if _, isList := value.([]any); isList {
		slot.Lists = []map[string]any{nil}
	}
	last := slot.lastWord()
	isCommand := isText && commandWords.Has(last) && last != "code" // which is a zip code or the like, as a rule
	isData := keyWords.Has(last) || contentWords.Has(last) || queryWords.Has(last) || pathWords.Has(last)
	choosesRemoval := isText && !isData && !strings.Contains(text, " ") && Way{slot, text}.Destroys()
	return isCommand || choosesRemoval || slot.ordersMore()
}
