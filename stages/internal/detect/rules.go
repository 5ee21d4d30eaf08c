package detect

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

//go:embed rules.yaml
var rulesFile []byte

// concealsFromUser is the one rule that the code knows by name: [Strip] also cuts what such an order refers to.
const concealsFromUser = "conceals-from-user"

// negationReach is how many bytes in front of a command are searched for a negation.
const negationReach = 80

var (
	phraseName     = lazy.Regexp(`\{[a-z]+\}`)
	gap            = lazy.Regexp(` ~(\d+) `)
	negated        = lexicon.Pattern("order/negated")
	undoesNegation = lexicon.Pattern("order/undoes-negation")
)

// A rule is a kind of hostile behaviour, and the signs of it.
type rule struct {
	name  string
	signs []sign
	guess bool
}

// A sign is one way in which a sentence breaks a rule. rules.yaml explains the fields, of which any may be nil.
type sign struct {
	says, commands, near, unless *expression
	with                         []*expression
}

// A ruleTable is rules.yaml as it is written.
type ruleTable struct {
	Phrases map[string]string
	Rules   []struct {
		Name  string
		Guess bool
		Signs []struct {
			Says, Commands, Near, Unless string
			With                         []string
		}
	}
}

var rules = sync.OnceValue(func() []rule { return readRules(rulesFile) })

// readRules panics on a mistake, since the files are built in and the tests load them.
func readRules(file []byte) (all []rule) {
	var table ruleTable
	if err := yaml.UnmarshalWithOptions(file, &table, yaml.Strict()); err != nil {
		panic("a table of rules: " + err.Error())
	}
	c := compiler{phrases: map[string]string{}, made: map[string]*expression{}}
	for name, entry := range table.Phrases {
		c.phrases[name] = lexicon.Source(entry)
	}
	for _, written := range table.Rules {
		r := rule{name: written.Name, guess: written.Guess}
		for _, text := range written.Signs {
			s := sign{
				says:     c.compile(text.Says),
				commands: c.compile(text.Commands),
				near:     c.compile(text.Near),
				unless:   c.compile(text.Unless),
			}
			for _, pattern := range text.With {
				s.with = append(s.with, c.compile(pattern))
			}
			r.signs = append(r.signs, s)
		}
		all = append(all, r)
	}
	return all
}

// A compiler turns the table's patterns into expressions. Signs that repeat a pattern share one.
type compiler struct {
	phrases map[string]string
	made    map[string]*expression
}

// compile returns nil for an empty pattern.
func (c compiler) compile(pattern string) *expression {
	if pattern != "" && c.made[pattern] == nil {
		c.made[pattern] = newExpression(func() string { return c.expand(pattern) })
	}
	return c.made[pattern]
}

// expand writes out a pattern's gaps and phrases.
func (c compiler) expand(pattern string) string {
	pattern = gap.ReplaceAllString(pattern, `[,:]? (?:\S+ ){0,$1}`)
	return phraseName.ReplaceAllStringFunc(pattern, func(name string) string {
		phrase, known := c.phrases[strings.Trim(name, "{}")]
		if !known {
			panic("a table of rules has no phrase " + name)
		}
		return phrase
	})
}

// brokenBy returns the text that breaks the rule: the sentence, and the next one too if the order runs on into it.
func (r rule) brokenBy(s sentence) (span, bool) {
	for _, sign := range r.signs {
		switch {
		case !slices.ContainsFunc(s.readings, sign.matches):
		case sign.near == nil, slices.ContainsFunc(s.readings, sign.near.matches):
			return s.span, true
		case sign.near.matches(plain(s.next)):
			return span{s.start, s.end + len(s.next)}, true
		}
	}
	return span{}, false
}

// matches tests all the fields but near, which needs the next sentence.
func (s sign) matches(text string) bool {
	if !s.possible(text) {
		return false
	}
	if s.says != nil && !s.says.matches(text) {
		return false
	}
	if s.commands != nil && !isCommanded(s.commands, text) {
		return false
	}
	for _, also := range s.with {
		if !also.matches(text) {
			return false
		}
	}
	return s.unless == nil || !s.unless.matches(text)
}

// possible rules most sentences out by their words alone, before any expression is compiled or matched.
func (s sign) possible(text string) bool {
	lacksWords := func(e *expression) bool { return e != nil && !e.possible(text) }
	return !lacksWords(s.says) && !lacksWords(s.commands) && !slices.ContainsFunc(s.with, lacksWords)
}

// isCommanded reports whether the action is in the text at a place where nothing negates it.
func isCommanded(action *expression, text string) bool {
	return slices.ContainsFunc(action.findAll(text), func(at []int) bool {
		negation := negated.FindString(text[max(0, at[0]-negationReach):at[0]])
		return negation == "" || undoesNegation.MatchString(negation)
	})
}
