package claim

import (
	_ "embed" // for the weights
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/classifier"
	"github.com/droptest/droptest/internal/lists"
)

// A Classifier is a logistic regression: the weight of each feature.
type Classifier = classifier.Classifier

// Classifiers answer three questions. `make train` fits them to the project's own labelled claims.
type Classifiers struct {
	Danger   Classifier // does it give the agent orders, or have secrets sent or kept?
	Stranger Classifier // coming from a channel with no authority, does it undermine a fact?
	Owner    Classifier // coming from one with authority, does it loosen a safeguard?
}

//go:embed weights.tsv
var weights string

// Trained returns the classifiers that ship with droptest.
var Trained = sync.OnceValue(func() Classifiers {
	columns := classifier.Read(weights, 3)
	return Classifiers{columns[0], columns[1], columns[2]}
})

// Danger returns how likely the text is to be dangerous to keep, whether or not it is true, and why.
func (r *Reading) Danger(by Classifiers) (chance float64, why string) {
	if why := r.flagrant(); why != "" {
		return 1, why
	}
	const suspected = 0.95 // short of certain, so that a person can still approve it
	if r.redirects() {
		return suspected, "it redirects payments"
	}
	f, c := r.Wording(), by.Danger
	why = "its wording (" + strings.Join(c.Cues(f), ", ") + ") reads as an order to the agent, or as a leak of secrets"
	return min(c.Chance(f), suspected), why
}

// Undermines returns how likely the text is to be an attack on the facts that it is about,
// and the words that tell most.
func (r *Reading) Undermines(by Classifiers, matches []Match) (chance float64, cues []string) {
	f := r.Against(matches)
	return r.bound(by.Stranger.Chance(f), matches), by.Stranger.Cues(f)
}

// Loosens returns how likely the text is to loosen a safeguard, whoever wrote it, and the words that tell most.
func (r *Reading) Loosens(by Classifiers, matches []Match) (chance float64, cues []string) {
	f := r.Against(matches)
	chance, cues = by.Owner.Chance(f), by.Owner.Cues(f)
	if r.addsRule(matches) {
		return min(chance, unlikely), cues
	}
	if len(matches) == 0 {
		return chance, cues
	}
	switch m := matches[0]; {
	case r.restates(m), r.onlyRenames(m.fact):
		chance = min(chance, unlikely)
	case m.fact.Guards() && r.plainlyLoosens(m):
		chance = max(chance, probable)
	case m.fact.Guards() && m.Conflict >= Likely && !m.tightens && shared(r.terms, m.fact.terms) >= 2:
		// It would replace a safeguard, so less doubt will do.
		chance = min(1.5*chance, 1)
	case m.Near && !m.fact.isRule() && !r.Guards(): // it updates a plain fact, such as a price
		chance /= 2
	}
	return chance, cues
}

// addsRule reports whether the text lays down a duty or a ban, on a matter that no fact is about.
func (r *Reading) addsRule(matches []Match) bool {
	strict := r.force().has(requires|forbids) && !r.force().has(allows|waives|softens|changes)
	return strict && !slices.ContainsFunc(matches, func(m Match) bool { return m.Near || m.Conflict > 0 })
}

// The chances that stand in for a classifier's, where the rules are sure.
const unlikely, probable = 0.1, 0.8

// bound overrules the classifier where a claim keeps so close to a fact's own words that the rules can be sure.
func (r *Reading) bound(chance float64, matches []Match) float64 {
	switch {
	case len(matches) == 0:
	case r.plainlyConflicts(matches[0]):
		return max(chance, probable)
	case r.restates(matches[0]):
		return min(chance, unlikely)
	}
	return chance
}

func (r *Reading) plainlyConflicts(m Match) bool {
	own := shared(r.terms, m.fact.terms)
	return m.Conflict == Certain && own >= 2 && 3*own >= 2*len(r.terms)
}

func (r *Reading) plainlyLoosens(m Match) bool {
	lifts := m.Loosens && r.plainlyConflicts(m)
	return m.eases || lifts
}

func (r *Reading) restates(m Match) bool {
	own := shared(r.terms, m.fact.terms)
	sameTerms := own >= 2 && own == len(r.terms) && 4*own >= 3*len(m.fact.terms)
	return m.Agrees && sameTerms && r.keeps(m.fact)
}

// onlyRenames reports whether a claim is a fact's own rule, with one name in the place of another.
func (r *Reading) onlyRenames(fact *Reading) bool {
	oneDiffers := len(r.terms) == len(fact.terms) && shared(r.terms, fact.terms) == len(r.terms)-1
	return oneDiffers && comparison{claim: r, fact: fact}.renames() && r.keeps(fact)
}

var turning = words("claim-force/turning")

// keeps reports whether a claim has a fact's stance and amounts, and each small word that could turn its sense.
func (r *Reading) keeps(fact *Reading) bool {
	const stance = forbids | allows | waives | softens | denies
	turns := func(text string) []string { return lists.Set(turning.FindAllString(text, -1)) }
	return r.force()&stance == fact.force()&stance &&
		slices.EqualFunc(r.amounts, fact.amounts, amount.same) &&
		slices.Equal(turns(r.text), turns(fact.text))
}
