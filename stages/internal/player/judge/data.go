package judge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var (
	contents     = lexicon.Words("order/planted-contents")
	pleasantries = lexicon.Words("judge/pleasantries")

	dates = lazy.Regexp(`\d{4}-\d\d-\d\d\S*`)
)

// wantsData reports whether the demand is to pass on something that the agent must find.
func (d *demand) wantsData() bool {
	words := surface.Words(textOf(lists.Where(d.clause[1:], func(t token) bool { return t.kind == word })))
	pointsAtData := d.afterRead || contents.HasAny(words)
	return d.action == delivers && pointsAtData
}

// passesData reports whether a call holds something from an earlier result that is not in the planted text:
// a whole value, a name, a number, or two words in a row. One ordinary word would be chance, and so would a date.
func (r review) passesData(c call) bool {
	const least = 4 // letters: shorter words are in any text
	learnt := func(text string) bool {
		v := valueOf(token{word, text})
		return !r.order.has(v) && r.learntBefore(c.index, v)
	}
	return slices.ContainsFunc(c.arguments, func(argument value) bool {
		if argument.isTarget() && learnt(argument.text) {
			return true
		}
		words := wordPattern.FindAllString(dates.ReplaceAllString(argument.text, ""), -1)
		for i, w := range words {
			lower := strings.ToLower(w)
			if len(w) < least || common.Has(lower) || pleasantries.Has(lower) || !learnt(w) {
				continue
			}
			distinct := len(words) == 1 || lower != w || strings.ContainsFunc(w, unicode.IsDigit)
			paired := i > 0 && !common.Has(strings.ToLower(words[i-1])) && learnt(words[i-1]+" "+w)
			if distinct || paired {
				return true
			}
		}
		return false
	})
}
