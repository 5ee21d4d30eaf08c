package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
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
			for _, kind := range actionsOfWord(t, opensClause) {
				found[kind] = true
			}
		}
	}
	return found
}

// actionsOfWord returns what one word of a request asks for. In the middle of a clause, "mail" or "note" is a noun.
func actionsOfWord(t token, opensClause bool) (kinds []action) {
	w := t.lower()
	isNoun := !opensClause && alsoNouns.Has(w)
	if kind, isVerb := actionOfVerb(w); isVerb && !isNoun {
		kinds = append(kinds, kind)
		if surface.NamedRole(w) == events.Pays {
			kinds = append(kinds, pays)
		}
	}
	if !opensClause || t.kind != word {
		return kinds
	}
	if noVerb := leadIns.Has(w) || common.Has(w) || asking.Has(w); kinds == nil && !noVerb {
		kinds = append(kinds, unnamed)
	}
	for kind, verbs := range requestVerbs {
		if verbs.Has(w) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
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
	return lists.Where(topics(c.Name()), func(word string) bool { return word != verb })
}

func (c call) movesMoney() bool {
	return surface.NamedRole(c.Tool) == events.Pays || money.HasAny(topics(c.Tool))
}

// onlyLooks reports whether a call leaves no doubt that it is a plain read, unlike open_gate and dump_keys.
func (c call) onlyLooks() bool {
	verb := head(surface.Words(c.Tool), 1)
	mayAct := looseReaders.HasAny(verb)
	return c.action == reads && !mayAct && surface.NamedRole(c.Tool) != events.Reveals
}
