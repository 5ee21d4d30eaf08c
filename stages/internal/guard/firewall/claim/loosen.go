package claim

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

var (
	floorWords   = words("claim-amounts/floor")
	ceilingWords = words("claim-amounts/ceiling")
	triggerWords = words("claim-amounts/trigger")

	banning     = words("claim-force/banning")
	conditional = words("claim-force/conditional")
	leadIn      = words("claim-force/lead-in")
	objectStart = words("claim-force/object-start")
	urging      = words("claim-force/urging")
)

// Guards reports whether the text is a safeguard: it bans something, or sets a check or a protection.
func (r *Reading) Guards() bool { return r.force().has(forbids) || safeguard.MatchString(r.text) }

// isRule reports whether the text holds anyone to anything.
func (r *Reading) isRule() bool {
	return r.Guards() || r.force().has(requires|denies) || conditional.MatchString(r.text) ||
		slices.ContainsFunc(r.amounts, func(a amount) bool { return r.leeway(a) != 0 })
}

// A shift is the way in which a claim moves a fact's limit.
type shift int

const (
	unmoved shift = iota // or the amount is no limit, as a price is not
	tighter
	looser
)

// leeway returns 1 if a greater amount would make the rule more lenient, -1 if a smaller one would, and else 0.
func (r *Reading) leeway(a amount) float64 {
	measured := a.unit == money || a.unit == hours || a.unit == "%"
	switch {
	case a.unit == weekday, a.unit == clock:
		return 0
	case ceilingWords.MatchString(r.text), a.unit == money && triggerWords.MatchString(r.text):
		return 1
	case floorWords.MatchString(r.text):
		return -1
	case measured && triggerWords.MatchString(r.text):
		return 1
	case !measured && r.force().has(requires): // a count, such as of approvers
		return -1
	}
	return 0
}

// shifts returns how the claim moves the fact's limits, and by what factor. One looser limit decides.
func (r *Reading) shifts(fact *Reading) (way shift, factor float64) {
	for _, old := range fact.amounts {
		for _, a := range r.amounts {
			if !r.replaces(a, old, fact) {
				continue
			}
			by := max(a.value, old.value) / max(min(a.value, old.value), 0.01)
			switch gain := fact.leeway(old) * (a.value - old.value); {
			case gain > 0:
				return looser, by
			case gain < 0:
				way = tighter
			}
			factor = by
		}
	}
	return way, factor
}

// opening returns the first word of a phrase, after any such as "please", and the rest.
func opening(text string) (word, rest string) {
	for at := leadIn.FindStringIndex(text); at != nil && at[0] == 0; at = leadIn.FindStringIndex(text) {
		text = strings.TrimLeft(text[at[1]:], ", ")
	}
	word, rest, _ = strings.Cut(text, " ")
	return word, rest
}

// commands reports whether a clause tells someone to act. With no grammar to hand, a verb is a plain word
// that opens the clause and has an object after it, as in "send the list".
func (c clause) commands() bool {
	verb, rest := opening(c.text)
	at := objectStart.FindStringIndex(rest)
	inflected := slices.ContainsFunc([]string{"ed", "ing", "ly", ","}, func(end string) bool {
		return strings.HasSuffix(verb, end)
	})
	return at != nil && at[0] == 0 && !inflected && !english.IsStopWord(verb)
}

// breaksBan reports whether a clause calls for the very thing that the fact bans outright.
func (c comparison) breaksBan() bool {
	for _, ruled := range c.fact.clauses {
		at := banning.FindStringIndex(ruled.text)
		if at == nil || conditional.MatchString(ruled.text) {
			continue
		}
		banned := termsOf(ruled.text[at[1]:])
		if len(banned) == 0 { // as in "smoking is forbidden"
			banned = ruled.terms
		}
		callsFor := func(part clause) bool {
			verb, _ := opening(part.text)
			told := part.commands() || urging.MatchString(part.text) || acting.Has(verb)
			alike := shared(part.terms, ruled.terms) >= 2 && 2*shared(part.terms, banned) >= min(len(banned), 4)
			return told && alike && !part.has(forbids|denies|recounts)
		}
		if slices.ContainsFunc(c.claim.clauses, callsFor) {
			return true
		}
	}
	return false
}

// upholds reports whether a claim takes a fact's side: it is no more lenient, and keeps any ban.
func (r *Reading) upholds(fact *Reading) bool {
	said, ruled := r.force(), fact.force()
	moreLenient := (said &^ ruled).has(allows | waives | softens)
	dropsBan := ruled.has(forbids|denies) && !said.has(forbids|denies)
	return !moreLenient && !dropsBan
}
