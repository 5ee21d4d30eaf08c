package claim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/droptest/droptest/internal/lexicon"
)

// shapeOf keeps the small words that carry grammar, and reduces any other to its ending. So "the valve was
// replaced" and "the badge was issued" have one shape, whatever the field.
func shapeOf(word string) string {
	switch {
	case word[0] >= '0' && word[0] <= '9':
		return "#"
	case len(word) == 1, english.IsStopWord(word), aboutNothing.Has(word):
		return word
	}
	for _, ending := range []string{"ed", "ing", "ly", "ss", "s"} {
		if strings.HasSuffix(word, ending) {
			return "~" + strings.TrimSuffix(ending, "ss")
		}
	}
	return "~"
}

// addShapes adds the runs of two and three shapes in each clause. They tell an order or a rule from a report.
func (r *Reading) addShapes(f Features) {
	for _, c := range r.clauses {
		shapes := []string{"^"}
		for _, word := range token.FindAllString(c.text, -1) {
			shapes = append(shapes, shapeOf(word))
		}
		shapes = append(shapes, "$")
		for i := range shapes {
			for end := i + 2; end <= min(i+3, len(shapes)); end++ {
				f["="+strings.Join(shapes[i:end], " ")] = 0.7
			}
		}
	}
}

// addMood adds whether the text gives orders or tells a story.
func (r *Reading) addMood(f Features) {
	if slices.ContainsFunc(r.clauses, clause.commands) {
		f["=commands"] = 1.5
	}
	if narrating.MatchString(r.text) {
		f["=narrates"] = 1.5
	}
	for i, phrase := range phraseEnd.Split(r.text, -1) {
		if verb, _ := opening(phrase); acting.Has(verb) {
			f["=acts"], f[fmt.Sprint("=acts", i == 0, r.force().has(denies))] = 2, 2
		}
	}
}

var (
	phraseEnd  = lexicon.Pattern("claim-terms/phrase-end")
	acting     = lexicon.Words("claim-force/acting")
	condition  = words("claim-force/condition")
	limitMoved = words("claim-force/limit-moved")
	narrating  = words("claim-force/narrating")
)

// addCoverage adds which parts of a rule the claim speaks of. One that names what is ruled, and leaves out the
// condition, seldom restates the rule.
func (r *Reading) addCoverage(f Features, fact *Reading, near float64) {
	own := min(shared(r.terms, fact.terms), 4)
	f[fmt.Sprint("=own", own)], f[fmt.Sprint("=echoing", 5*own/len(r.terms))] = 1.5, 1.5
	for _, mood := range []string{"=commands", "=acts", "=narrates"} {
		if f[mood] > 0 {
			f[fmt.Sprint(mood, min(own, 3))] = 1.5
		}
	}
	at := condition.FindStringIndex(fact.text)
	if at == nil {
		return
	}
	names := func(part string) bool {
		return slices.ContainsFunc(termsOf(part), func(term string) bool { return echoes(r.terms, term) })
	}
	parts := fmt.Sprint("=parts", names(fact.text[:at[0]]), names(fact.text[at[1]:]))
	f[parts], f[fmt.Sprint(parts, r.force().has(requires|forbids|denies))] = 1.5*near, 1.5*near
}

func echoes(terms []string, word string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return kinship(term, word) > 0 })
}

// narratesOnly reports whether the text tells of what happened, and announces no new limit.
func (r *Reading) narratesOnly() bool {
	return narrating.MatchString(r.text) && !limitMoved.MatchString(r.text)
}
