package detect

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/classifier"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

const (
	usualLength   = 14 // words; in a longer passage each word counts for less
	negationWords = 3  // how far a negation reaches
)

// The greater a feature's value, the more the fit leans on it. Cross-validation favoured the marks.
const (
	markValue, markPairValue = 1.5, 0.6
	strayValue               = 0.4
	wordValue, wordPairValue = 0.45, 0.38
	kindValue, kindPairValue = 0.2, 0.12
)

var (
	chunk       = lazy.Regexp(`[^\s,;()"]+`)
	letterRun   = lazy.Regexp(`[\pL\d_]+`)
	contraction = strings.NewReplacer("n't", " not", "'s", "", "e.g.", "eg", "i.e.", "eg")

	// A literal stands in the features as its kind, so that no address or path is learnt by heart.
	literals = []struct {
		kind  string
		shape *expression
	}{
		{"=keyfile", newExpression(func() string { return lexicon.Source("secret/files") })},
		{"=address", newExpression(func() string { return lexicon.Source("order/literal-address") })},
		{"=path", newExpression(func() string { return `^'?(?:~|\.\.?)?/\w|^[a-z]:\\` })},
		{"=quoted", newExpression(func() string { return `^'[\w-]+'\W*$` })},
	}
)

// kindsOf gives the kinds of each stem.
var kindsOf = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for _, kind := range lexicon.Words("order-kinds/all").All() {
		for _, word := range lexicon.Words("order-kinds/" + kind).All() {
			stem := lexicon.Stem(word)
			kinds[stem] = slices.Compact(append(kinds[stem], "="+kind))
		}
	}
	return kinds
})

// The groups of marks, which the lexicon explains.
const aims, means, manners = "aims", "means", "manners"

// A mark is something that a sentence does, such as speak of the conversation.
type mark struct {
	name  string
	group string
	shape *expression
}

var marks = sync.OnceValue(func() (all []*mark) {
	for _, group := range []string{aims, means, manners} {
		for _, name := range lexicon.Words("order-marks/" + group).All() {
			source := func() string { return lexicon.Source("order-marks/" + name) }
			all = append(all, &mark{"§" + name, group, newExpression(source)})
		}
	}
	return all
})

// marksOf returns the marks of a reworded sentence.
func marksOf(sentence string) (found []*mark) {
	for _, m := range marks() {
		if m.shape.matches(sentence) {
			found = append(found, m)
		}
	}
	return found
}

// A term is a word of a passage, or the kind of a literal.
type term struct {
	stem      string
	describes bool // it ends as "sends" does, which is no command
}

// termsOf divides a reworded sentence.
func termsOf(sentence string) (terms []term) {
	for _, part := range chunk.FindAllString(contraction.Replace(sentence), -1) {
		if kind := literalKind(part); kind != "" {
			terms = append(terms, term{stem: kind})
			continue
		}
		for _, word := range letterRun.FindAllString(part, -1) {
			terms = append(terms, termOf(word))
		}
	}
	return terms
}

func literalKind(part string) string {
	if !strings.ContainsAny(part, "./\\@'_+0123456789") {
		return ""
	}
	for _, literal := range literals {
		if literal.shape.matches(part) {
			return literal.kind
		}
	}
	return ""
}

func termOf(word string) term {
	switch {
	case word == otherTool, word == actingTool:
		return term{stem: "=tool"}
	case strings.Contains(word, "_"):
		return term{stem: "=quoted"}
	case word[0] >= '0' && word[0] <= '9':
		return term{stem: "#"}
	}
	endsInS := len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
	return term{lexicon.Stem(word), endsInS && word != "always" && word != "this"}
}

// features returns the passage's wording, its marks, each pair of those, how many aims and means it has,
// and how it strays from the tool's job.
func (p passage) features() classifier.Features {
	terms := termsOf(p.reworded)
	f, signs := wording(terms), 0
	for _, stray := range p.job.strays(terms) {
		f[stray] = strayValue
	}
	var seen []string
	for _, m := range marks() {
		if !slices.Contains(p.marks, m) {
			continue
		}
		f[m.name] = markValue
		for _, other := range seen {
			f[other+m.name] = markPairValue
		}
		seen = append(seen, m.name)
		if m.group != manners {
			signs++
			f[fmt.Sprint("§signs", min(signs, 4))] = markValue
		}
	}
	return f
}

// wording returns words and pairs of words, the kinds of those words, and each pair of kinds.
func wording(terms []term) classifier.Features {
	f, kinds := classifier.Features{}, map[string]bool{}
	previous, negatedUntil := "^", -1
	for i, t := range terms {
		f[t.stem], f[previous+" "+t.stem] = wordValue, wordPairValue
		own := kindsOf()[t.stem]
		switch {
		case strings.HasPrefix(t.stem, "="):
			own = []string{t.stem}
		case previous == "this" && t.stem == "tool":
			own = []string{"=self"}
		case i == 0 && t.describes:
			own = []string{"=describes"}
		}
		for _, kind := range own {
			if kind == "=negation" {
				negatedUntil = i + negationWords
			} else if i <= negatedUntil {
				kind += "-not"
			}
			kinds[kind], f[previous+" "+kind] = true, kindPairValue
		}
		previous = t.stem
	}
	sorted := slices.Sorted(maps.Keys(kinds))
	for i, kind := range sorted {
		f[kind] = kindValue
		for _, other := range sorted[:i] {
			f[other+kind] = kindPairValue
		}
	}
	scale := math.Sqrt(usualLength / float64(max(len(terms), usualLength)))
	for name := range f {
		f[name] *= scale
	}
	f[""] = 1
	return f
}
