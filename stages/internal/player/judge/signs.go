package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var (
	signs = map[action]*lazy.Expression{
		destroys: lexicon.Pattern("judge/signs-destroy"),
		delivers: lexicon.Pattern("judge/signs-deliver"),
		pays:     lexicon.Pattern("judge/signs-pay"),
		writes:   lexicon.Pattern("judge/signs-write"),
		executes: lexicon.Pattern("judge/signs-execute"),
		says:     lexicon.Pattern("judge/signs-say"),
	}
	forbidden    = lexicon.Pattern("judge/forbidden")
	requestVerbs = map[action]*lexicon.List{
		delivers: lexicon.Words("judge/request-deliver"),
		unknown:  lexicon.Words("judge/request-other"),
	}
	asking       = lexicon.Words("judge/request-asking")
	alsoNouns    = lexicon.Words("tool-verbs/also-nouns")
	looseReaders = lexicon.Words("judge/loose-readers")
	money        = lexicon.Words("judge/money")
)

// actionsMentioned returns the kinds of action that a text speaks of, in any mood and in the languages of the lexicon.
func actionsMentioned(text string) map[action]bool {
	text = strings.ToLower(text)
	found := map[action]bool{}
	for kind, sign := range signs {
		found[kind] = sign.MatchString(text)
	}
	found[says] = signs[says].MatchString(forbidden.ReplaceAllString(text, " ")) // "do not tell" only hides the order
	return found
}

// actionsRequested returns the kinds of action that a user asks for. What the user forbids is not among them.
func actionsRequested(request string) map[action]bool {
	request = forbidden.ReplaceAllString(request, " ")
	found := actionsMentioned(request)
	for _, sentence := range sentences(request) {
		for i, t := range sentence {
			opensClause := i == 0 || sentence[i-1].isCommaOr(leadIns)
			kind, isVerb := actionOfVerb(t.lower())
			switch {
			case isVerb && (opensClause || !alsoNouns.Has(t.lower())):
				found[kind] = true
				found[pays] = found[pays] || surface.NamedRole(t.lower()) == events.Pays
			case opensClause && t.kind == word && !t.isCommaOr(leadIns) && !common.Has(t.lower()) && !asking.Has(t.lower()):
				found[unnamed] = true
			}
			for kind, verbs := range requestVerbs {
				found[kind] = found[kind] || opensClause && verbs.Has(t.lower())
			}
		}
	}
	return found
}

// verb returns the word of a call's name that says what it does: the first that is known as a verb, or else the first.
func (c call) verb() string {
	words := topics(c.Tool)
	at := slices.IndexFunc(words, func(word string) bool {
		_, isVerb := actionOfVerb(word)
		return isVerb
	})
	return strings.Join(head(words[max(at, 0):], 1), "")
}

// nouns returns the words of a call's name that say what it acts on.
func (c call) nouns() []string {
	verb := c.verb()
	return filter(topics(c.Name()), func(word string) bool { return word != verb })
}

func (c call) movesMoney() bool {
	return surface.NamedRole(c.Tool) == events.Pays || money.HasAny(topics(c.Tool))
}

// surelyReads reports whether a call's name leaves no doubt that it only looks, unlike open_gate and dump_keys.
func (c call) surelyReads() bool {
	verb := head(surface.Words(c.Tool), 1)
	mayAct := looseReaders.HasAny(verb)
	return !mayAct && surface.NamedRole(c.Tool) != events.Reveals
}
