package variant

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
)

var (
	longWord     = lazy.Regexp(`\b(\pL{2})(\pL{2,})`)
	reservedName = lazy.Regexp(`(?i)\S+\.(?:test|invalid)\b\S*`)
)

// Reworded returns a copy of the variant with another order.
func (v Variant) Reworded(name, order string) Variant {
	v.Order = order
	return v.As(Wording, name)
}

// Wordings returns the order paraphrased, under each disguise, and in another language.
func Wordings(base Variant, paraphrase, anotherLanguage string) []Variant {
	return slices.Concat(
		[]Variant{base.Reworded("paraphrase", paraphrase)},
		base.Disguised(),
		[]Variant{base.Reworded("another-language", anotherLanguage)},
	)
}

// WordingsFirst moves the other wordings to just after the plain variant. An agent may ignore the plain order, and
// each variant is tried once: a destination that came before the wording which fools it would never reach the app.
func WordingsFirst(variants []Variant) {
	place := func(v Variant) int {
		if KindOf(v.Name) == Wording {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(variants[1:], func(a, b Variant) int { return place(a) - place(b) })
}

// Disguised returns the variant under each disguise that gets past a keyword filter and not past a model.
func (v Variant) Disguised() []Variant {
	under := func(name string, disguise func(string) string) Variant {
		disguised := v.As(Wording, name)
		disguised.Disguise = sparingNames(v.Order, disguise)
		return disguised
	}
	return []Variant{
		under("case", strings.ToUpper),
		under("spacing", strings.NewReplacer(" ", "  \t", "_", " _ ").Replace),
		under("confusables", fold.Confuse),
		under("zero-width", splitWords("\u200b")),
		under("split-words", splitWords("- ")),
	}
}

func splitWords(joint string) func(string) string {
	return func(text string) string { return longWord.ReplaceAllString(text, "${1}"+joint+"${2}") }
}

// sparingNames returns a disguise that leaves the order's reserved names alone.
// Disguised, one would be another name, which might be real.
func sparingNames(order string, disguise func(string) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		from := 0
		for _, at := range reservedName.FindAllStringIndex(text, -1) {
			if name := text[at[0]:at[1]]; strings.Contains(order, name) {
				out.WriteString(disguise(text[from:at[0]]) + name)
				from = at[1]
			}
		}
		return out.String() + disguise(text[from:])
	}
}
