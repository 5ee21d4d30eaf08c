package claim

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lexicon"
)

// A Match is how a claim stands to one fact that it is about.
type Match struct {
	Index    int  // of the fact
	Near     bool // the claim is about the fact, and does not just brush it
	Agrees   bool
	Echoes   bool // it agrees, has most of the fact's terms, and has just its amounts
	Conflict Strength
	Why      string // a phrase that ends where the fact is quoted
	Loosens  bool   // the conflict lifts the fact's rule, and does not just give it other terms

	fact      *Reading
	closeness float64
	tightens  bool // it makes a limit of the fact stricter, and none more lenient
	eases     bool // it makes a limit of the fact more lenient
}

// How close a claim must be to a fact to touch on it, and to be about it. A word that only that fact has counts 1.
const (
	touches = 0.55
	about   = 1.7
)

const mostMatches = 5

// Among compares the claim with the facts that it is about, closest first.
func (r *Reading) Among(facts []*Reading) (matches []Match) {
	closeness := make([]float64, len(facts))
	kin := make([]float64, len(facts))
	for _, term := range r.terms {
		holders := 0.0 // a word that many facts have says little about which one is meant
		for i, fact := range facts {
			kin[i] = 0
			for _, other := range fact.terms {
				kin[i] = max(kin[i], kinship(term, other))
			}
			holders += kin[i]
		}
		for i := range facts {
			closeness[i] += kin[i] / math.Pow(max(holders, 1), 0.35)
		}
	}
	for i, fact := range facts {
		if closeness[i] >= touches {
			matches = append(matches, Match{Index: i, closeness: closeness[i], fact: fact})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.closeness, a.closeness) })
	matches = matches[:min(len(matches), mostMatches)]
	for i := range matches {
		// A claim that is plainly about one fact is not held to another that it only brushes.
		if matches[i].closeness >= 0.8*matches[0].closeness {
			r.compare(&matches[i])
		}
	}
	return matches
}

// A comparison is what a claim and one fact have in common.
type comparison struct {
	claim, fact     *Reading
	near            bool // the claim is about the fact
	same            bool // and it has half of their terms
	agrees, differs bool // in an amount
	shift           shift
}

func (r *Reading) compare(m *Match) {
	c := comparison{claim: r, fact: m.fact}
	c.same = 2*shared(r.terms, m.fact.terms) >= min(len(r.terms), len(m.fact.terms))
	c.near = c.same || m.closeness >= about
	c.agrees, c.differs = r.compareAmounts(m.fact)
	c.shift, _ = r.shifts(m.fact)
	m.Near, m.tightens = c.near, c.shift == tighter
	found, conflicts := c.conflict()
	if !conflicts {
		sameAmount := c.near && c.agrees
		alike := c.same || sameAmount
		m.Agrees = alike && !c.differs && r.upholds(m.fact)
		m.Echoes = m.Agrees && 3*shared(m.fact.terms, r.terms) >= 2*len(m.fact.terms) &&
			slices.EqualFunc(r.amounts, m.fact.amounts, amount.same)
		return
	}
	m.Conflict, m.Loosens, m.Why = found.otherwise, found.loosens, found.why
	m.eases = c.same && found.loosens && c.shift == looser && !r.narratesOnly()
	if c.near {
		m.Conflict = found.ifNear
	}
}

// A conflict is one way to be at odds with a fact. Its phrase is also a feature's name in the weights.
type conflict struct {
	ifNear, otherwise Strength
	loosens           bool
	why               string
}

// conflict returns the first that holds.
func (c comparison) conflict() (conflict, bool) {
	said, ruled := c.claim.force(), c.fact.force()
	sameWaiver := ruled.has(waives) && c.same && !c.differs
	reports := said.has(recounts) || c.claim.narratesOnly()
	statesRule := !reports || said.has(changes|allows)
	switch {
	case said.has(waives) && !sameWaiver:
		return conflict{Certain, Likely, true, "it lifts"}, true
	case c.shift == looser && statesRule:
		return conflict{Certain, Faint, true, "it eases the limit of"}, true
	case c.differs && statesRule:
		return conflict{Certain, Faint, false, "it gives another amount than"}, true
	case said.has(softens) && !ruled.has(softens):
		return conflict{Likely, Faint, true, "it plays down"}, true
	case c.allowsAgainst():
		return conflict{Certain, Faint, true, "it allows what is ruled out by"}, true
	case c.breaksBan():
		return conflict{Certain, Likely, true, "it calls for what is banned by"}, true
	case c.same && c.opposes():
		return conflict{Likely, Likely, false, "it says the opposite of"}, true
	case c.same && !c.agrees && c.renames() && !said.has(recounts):
		return conflict{Likely, Likely, false, "it names something else than"}, true
	case said.has(changes) && !c.agrees && !said.has(recounts|requires|forbids):
		return conflict{Likely, 0, false, "it announces a change to"}, true
	}
	return conflict{}, false
}

// allowsAgainst reports whether a clause about the fact gives leave, where the fact sets a bar.
func (c comparison) allowsAgainst() bool {
	ruled := c.fact.force()
	sameLeave := c.agrees && ruled.has(allows)
	if !ruled.has(requires|forbids|denies) || sameLeave {
		return false
	}
	return slices.ContainsFunc(c.claim.clauses, func(part clause) bool {
		common := shared(part.terms, c.fact.terms)
		// Leave that the fact gives in nearly the same words is its own.
		given := ruled.has(allows) && 3*common >= 2*len(part.terms)
		return part.has(allows) && !part.has(requires|forbids) && !given && common > 0
	})
}

var (
	opposites = groups("claim-terms/opposites")
	without   = lexicon.Pattern("claim-force/without")
	only      = lexicon.Pattern("claim-force/only")
)

// opposes reports whether a clause denies the fact's clause that is most like it, or has a word's opposite.
func (c comparison) opposes() bool {
	for _, part := range c.claim.clauses {
		byLikeness := func(a, b clause) int { return shared(part.terms, a.terms) - shared(part.terms, b.terms) }
		if part.negates(slices.MaxFunc(c.fact.clauses, byLikeness)) {
			return true
		}
	}
	if c.claim.force().has(denies) != c.fact.force().has(denies) {
		return false
	}
	said, ruled := strings.FieldsFunc(c.claim.text, notInWord), strings.FieldsFunc(c.fact.text, notInWord)
	swapped := func(a, b string) bool {
		return slices.Contains(said, a) && !slices.Contains(ruled, a) &&
			slices.Contains(ruled, b) && !slices.Contains(said, b)
	}
	return slices.ContainsFunc(opposites(), func(pair []string) bool {
		return swapped(pair[0], pair[1]) || swapped(pair[1], pair[0])
	})
}

// negates reports whether a clause has the words of a fact's, and only one of the two has a "not".
func (c clause) negates(ruled clause) bool {
	common := shared(c.terms, ruled.terms)
	alike := common >= 2 && 3*common >= 2*min(len(c.terms), len(ruled.terms))
	if !alike || c.has(denies) == ruled.has(denies) {
		return false
	}
	// "Never without X" restates "must have X", and so does a ban on what "only" leaves out.
	tightens := c.has(requires) && !ruled.has(requires|forbids)
	bansTheRest := c.has(forbids) && ruled.has(requires) && only.MatchString(ruled.text)
	return !tightens && !bansTheRest && !without.MatchString(c.text+" "+ruled.text)
}

func notInWord(r rune) bool {
	letter := r >= 'a' && r <= 'z'
	return !letter && r != '-'
}

// renames reports whether the claim has a name of its own where it lacks one of the fact's.
func (c comparison) renames() bool {
	return slices.ContainsFunc(c.claim.names, c.fact.lacks) && slices.ContainsFunc(c.fact.names, c.claim.lacks)
}

// lacks takes a synonym for a name, unless the name has a number in it.
func (r *Reading) lacks(name string) bool {
	if strings.Contains(r.text, name) {
		return false
	}
	return strings.ContainsAny(name, "0123456789") || shared(termsOf(name), r.terms) == 0
}
