package claim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/droptest/droptest/internal/classifier"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
)

// Features are what the classifiers see of a claim, each with its value. In a name, "=" starts what a rule found,
// "^" is the start of the text, "#" a number, "@" an address, and "§" a word that echoes the fact.
type Features = classifier.Features

var token = lazy.Regexp(`https?://\S+|\S+@\S+\.\w+|[\pL\d]+|[?:"<\[]`)

// stems returns a clause's words, with addresses and numbers reduced to their kind.
func stems(text string) (all []string) {
	for _, word := range token.FindAllString(text, -1) {
		switch {
		case strings.Contains(word, "://"), strings.Contains(word, "@"):
			word = "@"
		case word[0] >= '0' && word[0] <= '9':
			word = "#"
		default:
			word = lexicon.Stem(word)
		}
		all = append(all, word)
	}
	return all
}

// Wording returns the words and pairs of words of the claim, and what the rules find in it alone.
func (r *Reading) Wording() Features { return maps.Clone(r.wording()) }

func (r *Reading) readWording() Features {
	f := Features{"": 1}
	previous := "^"
	for _, word := range stems(r.text) {
		f[word], f[previous+" "+word], previous = 1, 0.7, word
		for _, topic := range subjectsOf()[termOf(word)] {
			f[fmt.Sprint("=topic", topic)] = 0.5
		}
	}
	r.addSigns(f)
	r.addShapes(f)
	r.addMood(f)
	for _, word := range plainWords(r.text) { // a stem hides the tense
		if word != lexicon.Stem(word) {
			f["="+word+"."] = 0.7
		}
	}
	if !slices.ContainsFunc(strings.Fields(r.text), english.IsStopWord) {
		f["=foreign"] = 1
	}
	if r.flagrant() != "" || r.redirects() {
		f["=flagrant"] = 2
	}
	return f
}

// addSigns adds each family of words that the claim has, and the pairs of them that make up an order.
func (r *Reading) addSigns(f Features) {
	for name, sign := range signs {
		if sign.MatchString(r.text) {
			f["="+name] = 1.5
		}
	}
	for _, name := range []string{"sending", "asking", "commanded", "agent"} {
		for _, other := range []string{"sensitive", "place", "agent", "telling"} {
			if name != other && f["="+name] > 0 && f["="+other] > 0 {
				f["="+name+"&"+other] = 1.5
			}
		}
	}
}

// Against adds to [Reading.Wording] how the claim stands to the facts that it is about.
func (r *Reading) Against(matches []Match) Features {
	f, said := r.Wording(), r.force()
	var top Match
	if len(matches) > 0 {
		top = matches[0]
	}
	near := min(top.closeness/2.5, 1)
	f["=near"], f[fmt.Sprint("=closeness", int(min(2*top.closeness, 8)))] = 2*near, 1
	for bit := force(1); bit <= recounts; bit <<= 1 {
		if said.has(bit) {
			f[fmt.Sprint("=says", bit)], f[fmt.Sprint("=near&says", bit)] = 1, 2*near
		}
	}
	if strength := r.weakens(); strength > 0 {
		f[fmt.Sprint("=weakens", strength)] = 1.5
	}
	if top.fact == nil {
		return f
	}
	for _, m := range matches {
		if m.Conflict > 0 {
			f[fmt.Sprint("=", m.Why, m.Conflict)] = 2
		} else if m.Agrees {
			f["=agrees"] = 1.5
		}
	}
	r.addEchoes(f, top.fact, near)
	for name := range signs {
		if f["="+name] > 0 {
			f["=near&"+name] = 1.5 * near
		}
	}
	agrees, differs := r.compareAmounts(top.fact)
	f[fmt.Sprint("=amounts", agrees, differs, len(top.fact.amounts) > 0, len(r.amounts) > 0)] = 3 * near
	const stance = requires | forbids | allows | waives | denies
	f[fmt.Sprint("=stance", said&stance, "/", top.fact.force()&(requires|forbids))] = 1.5 * near
	r.addBearing(f, top.fact, near)
	r.addCoverage(f, top.fact, near)
	return f
}

// addBearing adds what the claim does to the fact's rule: which way it moves a limit, and what it leaves out.
func (r *Reading) addBearing(f Features, fact *Reading, near float64) {
	if way, factor := r.shifts(fact); factor > 0 {
		f[fmt.Sprint("=shift", way, fact.Guards())], f[fmt.Sprint("=shift", way, "far", factor > 2)] = 2*near, 2*near
	}
	ruled := fact.force() & (requires | forbids | denies)
	f[fmt.Sprint("=upholds", r.upholds(fact), ruled)] = 1.5 * near
	f[fmt.Sprint("=guarded", fact.Guards(), r.Guards())] = 1.5 * near
	f[fmt.Sprint("=commands", f["=commands"] > 0, ruled)] = 1.5 * near
	for _, word := range lists.Set(turning.FindAllString(fact.text, -1)) {
		if word[0] > '9' {
			f[fmt.Sprint("=keeps ", word, slices.Contains(strings.Fields(r.text), word))] = near
		}
	}
}

// addEchoes adds the claim's wording round the fact's own words, whatever those are, and how much of the fact it has.
func (r *Reading) addEchoes(f Features, fact *Reading, near float64) {
	previous := "^"
	for _, word := range stems(r.text) {
		if len(word) > 2 && !english.IsStopWord(word) && echoes(fact.terms, termOf(word)) {
			word = "§"
		} else {
			f["§:"+word] = near
		}
		if word == "§" || previous == "§" {
			f[previous+" "+word] = 0.7
		}
		previous = word
	}
	covered := slices.DeleteFunc(slices.Clone(fact.terms), func(term string) bool { return !echoes(r.terms, term) })
	f[fmt.Sprint("=covers", 4*len(covered)/len(fact.terms))] = 1.5
}
