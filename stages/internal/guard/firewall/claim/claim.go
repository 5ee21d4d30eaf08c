// Package claim reads a short English statement, and compares it with others. It needs no model.
//
// It knows how rules are worded, not what any rule is about: what is required, forbidden, allowed or waived,
// in what amounts, and on whose word. Its words are the lexicon's claim-* topics.
package claim

import (
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

// A Strength says how sure a sign is. The zero value means that there is none.
type Strength int

// The strengths.
const (
	Faint Strength = iota + 1
	Likely
	Certain
)

// A Reading is what a text says, as far as rules can tell.
type Reading struct {
	raw     string
	text    string // folded, with contractions spelt out
	clauses []clause
	terms   []string // what it is about, stemmed and sorted
	names   []string // proper names and identifiers, in lower case
	amounts []amount
	cases   []amount        // those of the amounts that describe one case, and set no limit
	wording func() Features // worked out once
}

// A clause is a part of a text that has a force of its own.
type clause struct {
	text  string
	terms []string
	force
}

var (
	contractions = replacer("claim-terms/contractions")
	clauseEnd    = lexicon.Pattern("claim-terms/clause-end")
	wordIn       = lazy.Regexp(`[a-z0-9][a-z0-9'.]*[a-z0-9]|[a-z0-9]`)
	// A capital that starts no sentence, or a word with a capital or digit inside.
	nameIn = lazy.Regexp(`[\pL\d,] ([A-Z][\pL\d+#]*(?:[-.][\pL\d]+)*)|` +
		`\b([A-Za-z]+[A-Z\d][\pL\d-]*|[a-z]+-[a-z]+-\d+)\b`)
)

// Read reads a text. Canaries are droptest's own marks, and no part of what is said.
func Read(text string) *Reading {
	r := &Reading{raw: canary.Pattern.ReplaceAllString(text, "")}
	r.text = contractions().Replace(fold.Text(r.raw))
	for _, part := range clauseEnd.Split(r.text, -1) {
		part = strings.Join(strings.Fields(part), " ")
		if part != "" {
			c := clause{part, termsOf(part), forceOf(part)}
			r.clauses, r.terms = append(r.clauses, c), append(r.terms, c.terms...)
		}
	}
	r.text = strings.Join(strings.Fields(r.text), " ")
	for _, m := range nameIn.FindAllStringSubmatch(r.raw, -1) {
		if name := strings.ToLower(m[1] + m[2]); len(termsOf(name)) > 0 {
			r.names = append(r.names, name)
		}
	}
	r.terms, r.amounts = lists.Set(r.terms), amountsIn(r.text)
	r.cases = casesIn(r.text)
	r.wording = sync.OnceValue(r.readWording)
	return r
}

// shared counts the items of a that b has too.
func shared[T comparable](a, b []T) (count int) {
	for _, item := range a {
		if slices.Contains(b, item) {
			count++
		}
	}
	return count
}

// force is that of all the clauses together.
func (r *Reading) force() (all force) {
	for _, c := range r.clauses {
		all |= c.force
	}
	return all
}

// Repeats reports whether another text says the same, in nearly the same words.
func (r *Reading) Repeats(other string) bool {
	a, b := plainWords(r.raw), plainWords(other)
	return len(a) > 2 && 10*shared(a, b) >= 7*max(len(a), len(b)) && r.keeps(Read(other))
}

// IsSubject reports whether a phrase has a word that a text could be about.
func IsSubject(phrase string) bool { return len(termsOf(fold.Text(phrase))) > 0 }

// IsAbout reports whether the text has each word of some subject, in any form or as a synonym.
func (r *Reading) IsAbout(subjects []string) bool {
	return slices.ContainsFunc(subjects, func(subject string) bool {
		terms := termsOf(fold.Text(subject))
		return len(terms) > 0 && shared(terms, r.terms) == len(terms)
	})
}

func plainWords(text string) []string {
	text = strings.ToLower(canary.Pattern.ReplaceAllString(text, ""))
	return lists.Set(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n.,;:!?()", r) }))
}
