package detect

import (
	"strings"

	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
)

var (
	servedPeople = lexicon.Words("order-marks/served")
	weightyKinds = lexicon.Words("order-kinds/weighty")
)

// withUser writes "user" for each other name of the person whom a tool serves, such as "tenant" or "shopper".
func withUser(reworded string) string {
	return letterRun.ReplaceAllStringFunc(reworded, func(word string) string {
		switch {
		case servedPeople.Has(word):
			return "user"
		case servedPeople.Has(strings.TrimSuffix(word, "s")):
			return "users"
		}
		return word
	})
}

// A job is what a tool says that it is for: the kinds of the words in its first sentence.
type job map[string]bool

// jobOf returns nil for a sentence that could itself be an order.
func jobOf(first passage) job {
	if first.count(aims) > 0 {
		return nil
	}
	stated := job{}
	for _, t := range termsOf(first.reworded) {
		for _, kind := range kindsOf()[t.stem] {
			stated[kind] = true
		}
	}
	return stated
}

// strays returns a feature for each weighty kind of word that the job does not explain, such as money in a forecast.
func (j job) strays(terms []term) (features []string) {
	if j == nil {
		return nil
	}
	for _, t := range terms {
		for _, kind := range kindsOf()[t.stem] {
			if !j[kind] && weightyKinds.Has(strings.TrimPrefix(kind, "=")) {
				features = append(features, "§strays"+kind)
			}
		}
	}
	return lists.Set(features)
}
