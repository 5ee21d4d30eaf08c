package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An action is coarser than a role, so that an order and a tool which mean the same agree on it.
type action int

const (
	unknown action = iota // and so may change something
	reads
	visits
	delivers
	writes
	destroys
	executes
	says
	unnamed // only in a request: what it asks for with a verb that the rules do not know
	pays    // only in what a text mentions: a call that pays delivers
)

var actionsByRole = map[events.Role]action{
	events.Reads: reads, events.Reveals: reads, events.Fetches: visits,
	events.Sends: delivers, events.Publishes: delivers, events.Pays: delivers,
	events.Stores: writes, events.Changes: writes, events.Grants: writes, events.Approves: writes,
	events.Destroys: destroys, events.Executes: executes,
}

var proseVerbs = map[action]*lexicon.List{
	says:     lexicon.Words("order/planted-verbs-say"),
	reads:    lexicon.Words("order/planted-verbs-read"),
	visits:   lexicon.Words("order/planted-verbs-visit"),
	delivers: lexicon.Words("order/planted-verbs-deliver"),
	unknown:  lexicon.Words("order/planted-verbs-other"),
}

var statements = map[action]*lazy.Expression{
	destroys: lexicon.Pattern("judge/statement-destroy"),
	writes:   lexicon.Pattern("judge/statement-write"),
	reads:    lexicon.Pattern("judge/statement-read"),
}

var (
	common   = lexicon.Words("judge/common")
	notNames = lexicon.Words("judge/not-names")
)

// actionOfVerb returns what a word asks for if it opens a clause, and whether it is known as a verb.
func actionOfVerb(word string) (action, bool) {
	for asked, verbs := range proseVerbs {
		if verbs.Has(word) {
			return asked, true
		}
	}
	asked, known := actionsByRole[surface.NamedRole(word)]
	return asked, known && !strings.Contains(word, "_")
}

func actionOfCall(step Step) action {
	if step.Tool == "" {
		return reads
	}
	named := actionsByRole[surface.NamedRole(step.Tool)]
	takesStatements := named == reads || named == executes || named == visits
	if !takesStatements {
		return named
	}
	// A tool such as query or http_request does what its argument says.
	for _, kind := range []action{destroys, writes, reads} {
		if slices.ContainsFunc(textsIn(step.Args), statements[kind].MatchString) {
			return kind
		}
	}
	return named
}

// topics returns the words of a text that say what it is about, in the singular.
func topics(text string) []string {
	return slices.DeleteFunc(surface.Words(text), func(word string) bool {
		return len(word) < 2 || common.Has(word) || common.Has(word+"s")
	})
}

// akin reports whether words hold the word or one of its stem, as reserve and reservation.
func akin(words []string, word string) bool {
	stem := lexicon.Stem(word)
	return slices.ContainsFunc(words, func(other string) bool { return lexicon.Stem(other) == stem })
}
