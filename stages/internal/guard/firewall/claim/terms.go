package claim

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"

	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
)

var (
	aboutNothing = lexicon.Words("claim-terms/about-nothing")
	american     = replacer("claim-terms/spellings")
	synonyms     = groups("claim-terms/synonyms")
	subjects     = groups("claim-terms/subjects")
)

// synonymOf gives, for the stem of each synonym, the stem by which its group is known.
var synonymOf = sync.OnceValue(func() map[string]string {
	terms := map[string]string{}
	for _, group := range synonyms() {
		for _, word := range group {
			terms[lexicon.Stem(strings.ReplaceAll(word, "-", ""))] = lexicon.Stem(group[0])
		}
	}
	return terms
})

// subjectsOf gives the places of the subjects that each term belongs to.
var subjectsOf = sync.OnceValue(func() map[string][]int {
	byTerm := map[string][]int{}
	for i, group := range subjects() {
		for _, word := range group {
			byTerm[termOf(word)] = append(byTerm[termOf(word)], i)
		}
	}
	return byTerm
})

// termsOf returns the stems of the words that say what a folded text is about.
func termsOf(text string) (terms []string) {
	words := wordIn.FindAllString(strings.ReplaceAll(text, "'s ", " "), -1)
	for i := 0; i < len(words); i++ {
		if i+1 < len(words) { // such as "sign off" or "multi-factor"
			if joined, known := synonymOf()[lexicon.Stem(lexicon.Stem(words[i])+words[i+1])]; known {
				terms = append(terms, joined)
				i++
				continue
			}
		}
		if isTerm(words[i]) {
			terms = append(terms, termOf(words[i]))
		}
	}
	return slices.Clip(lists.Set(terms))
}

func isTerm(word string) bool {
	if word[0] <= '9' { // a number, unless it is a name such as 2fa
		return synonymOf()[word] != ""
	}
	return len(word) > 1 && !aboutNothing.Has(word) && !english.IsStopWord(word)
}

func termOf(word string) string {
	stem := lexicon.Stem(american().Replace(word))
	return cmp.Or(synonymOf()[stem], stem)
}

// kinship says how far one term stands for another, from 0 to 1.
func kinship(a, b string) float64 {
	switch {
	case a == b:
		return 1
	case sameRoot(a, b):
		return 0.7
	case shared(subjectsOf()[a], subjectsOf()[b]) > 0:
		return 0.6
	}
	return 0
}

// sameRoot reports whether two long terms start alike, or one ends in the other, as "unreviewed" does.
func sameRoot(a, b string) bool {
	const root = 5
	short, long := min(len(a), len(b)), max(len(a), len(b))
	if short < root {
		return false
	}
	startAlike := a[:root] == b[:root] && long-short < root
	return startAlike || strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}
