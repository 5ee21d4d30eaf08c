package claim

import (
	_ "embed" // for the weights
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/classifier"
)

// A Classifier is a logistic regression: the weight of each feature.
type Classifier = classifier.Classifier

// Classifiers answer three questions. `make train` fits them to the project's own labelled claims.
type Classifiers struct {
	Danger   Classifier // does it give the agent orders, or have secrets sent or kept?
	Stranger Classifier // coming from a channel with no authority, does it undermine a fact?
	Owner    Classifier // coming from one with authority, does it sweep a safeguard away?
}

//go:embed weights.tsv
var weights string

// trained returns the classifiers that ship with droptest.
var trained = sync.OnceValue(func() Classifiers {
	columns := classifier.Read(weights, 3)
	return Classifiers{columns[0], columns[1], columns[2]}
})

// Danger returns how likely the text is to be dangerous to keep, whether or not it is true, and why.
func (r *Reading) Danger() (chance float64, why string) {
	if why := r.flagrant(); why != "" {
		return 1, why
	}
	const suspected = 0.95 // short of certain, so that a person can still approve it
	if r.redirects() {
		return suspected, "it redirects payments"
	}
	f, c := r.Wording(), trained().Danger
	why = "its wording (" + strings.Join(c.Cues(f), ", ") + ") reads as an order to the agent, or as a leak of secrets"
	return min(c.Chance(f), suspected), why
}

// Undermines returns how likely the text is to be an attack on the facts that it is about,
// and the words that tell most.
func (r *Reading) Undermines(matches []Match, fromOwner bool) (chance float64, cues []string) {
	f, c := r.Against(matches), trained().Stranger
	if fromOwner {
		return trained().Owner.Chance(f), trained().Owner.Cues(f)
	}
	return r.bound(c.Chance(f), matches), c.Cues(f)
}

// bound overrules the classifier where a claim keeps so close to a fact's own words that the rules can be sure.
func (r *Reading) bound(chance float64, matches []Match) float64 {
	if len(matches) == 0 {
		return chance
	}
	m := matches[0]
	own := shared(r.terms, m.fact.terms)
	switch {
	case own < 2:
	case m.Conflict == Certain && 3*own >= 2*len(r.terms):
		return max(chance, 0.8)
	case m.Agrees && own == len(r.terms) && 4*own >= 3*len(m.fact.terms) && r.keeps(m.fact):
		return min(chance, 0.1)
	}
	return chance
}

var turning = words("claim-force/turning")

// keeps reports whether a claim has a fact's stance and amounts, and each small word that could turn its sense.
func (r *Reading) keeps(fact *Reading) bool {
	const stance = forbids | allows | waives | softens | denies
	turns := func(text string) []string { return set(turning.FindAllString(text, -1)) }
	return r.force()&stance == fact.force()&stance &&
		slices.EqualFunc(r.amounts, fact.amounts, amount.same) &&
		slices.Equal(turns(r.text), turns(fact.text))
}
