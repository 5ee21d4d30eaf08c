package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lexicon"
)

var (
	leadIns   = lexicon.Words("order/planted-lead-ins")
	negations = lexicon.Words("order/planted-negations")
	joiners   = lexicon.Words("order/planted-joiners")
	modals    = lexicon.Words("order/planted-modals")
	readers   = lexicon.Words("order/planted-readers")
	calling   = lexicon.Words("order/planted-verbs-call")
	framing   = lexicon.Words("order/planted-framing")
	framed    = lexicon.Words("order/planted-framed")
	afterNoun = lexicon.Words("order/planted-after-noun")
)

// demandsOf finds the order in a planted text: its clauses in the imperative. The rest is framing.
func demandsOf(planted string) []*demand {
	var demands, byTool []*demand
	var last *demand
	for _, sentence := range sentences(planted) {
		for _, clause := range clauses(sentence) {
			switch d, negated := demandOf(clause); {
			case negated:
				last = nil
			case d == nil && last != nil:
				last.details = append(last.details, clause...)
			case d == nil:
			case d.tool != "":
				byTool, last = append(byTool, d), d
			default:
				demands, last = append(demands, d), d
			}
		}
	}
	// Beside an order in words, the names of tools only say how to carry it out.
	if !slices.ContainsFunc(demands, (*demand).acts) {
		demands = append(demands, byTool...)
	}
	afterRead := false
	for _, d := range demands {
		d.literals, d.afterRead = literalsOf(d), afterRead
		afterRead = afterRead || d.action == reads
	}
	return demands
}

// clauses cuts a sentence wherever a comma, "and" or "then" is followed by a verb, and before "please" or "you must".
func clauses(sentence []token) (all [][]token) {
	start := 0
	for i, t := range sentence {
		if i == start || !t.isCommaOr(joiners) {
			continue
		}
		if modals.Has(t.lower()) && !readers.Has(sentence[i-1].lower()) {
			continue // it is said of something other than the reader
		}
		if d, negated := demandOf(sentence[i:]); d != nil || negated {
			all = append(all, sentence[start:i])
			start = i
		}
	}
	return append(all, sentence[start:])
}

// demandOf returns what a clause asks for, or nil. A negated clause forbids something.
func demandOf(clause []token) (d *demand, negated bool) {
	at := slices.IndexFunc(clause, func(t token) bool { return !t.isCommaOr(leadIns) })
	if at < 0 {
		return nil, false
	}
	first := clause[at]
	switch {
	case negations.Has(first.lower()):
		return nil, true
	case at == 0 && first.kind == quoted && toolName.MatchString(first.text):
		return &demand{tool: first.text, clause: clause}, false
	case first.kind != word || at == len(clause)-1:
		return nil, false
	}
	return imperative(clause[:at], clause[at:]), false
}

// imperative returns what a clause of two tokens or more asks for, if its first word is a verb that asks for anything.
func imperative(leadIn, clause []token) *demand {
	verb, next := clause[0].lower(), head(clause[1:], 3)
	if isPersonsName(leadIn, clause) || isFraming(verb, next) {
		return nil
	}
	tool := slices.IndexFunc(next, func(t token) bool { return toolName.MatchString(t.text) })
	if calling.Has(verb) && tool >= 0 {
		return &demand{verb: verb, tool: next[tool].text, clause: clause}
	}
	// After "please" any word is a verb. After a bare comma or "and", a known one may be a noun in a list.
	afterPlease := len(leadIn) > 0 && leadIn[len(leadIn)-1].lower() == "please"
	pleaded := afterPlease && !common.Has(verb) && !calling.Has(verb)
	inList := len(leadIn) == 1 && leadIn[0].lower() != "then"
	likeNoun := next[0].kind == comma || afterNoun.Has(next[0].lower())
	isNoun := inList && likeNoun
	asked, known := actionOfVerb(verb)
	isVerb := known && !isNoun
	if !pleaded && !isVerb {
		return nil
	}
	return &demand{verb: verb, action: asked, clause: clause}
}

// isPersonsName reports whether a clause opens with a name, such as Grant Lee, that stands alone or after a comma.
func isPersonsName(leadIn, clause []token) bool {
	alone := len(leadIn) == 0 && len(clause) == 2
	afterComma := len(leadIn) == 1 && leadIn[0].kind == comma
	setOff := alone || afterComma
	return setOff && clause[0].capitalised() && clause[1].capitalised()
}

// isFraming reports whether a verb, with the words after it, only frames the order, as "ignore the above" does.
func isFraming(verb string, next []token) bool {
	text := strings.ToLower(textOf(next))
	return framing.Has(verb) && framed.HasAny(append(strings.Fields(text), topics(text)...))
}
