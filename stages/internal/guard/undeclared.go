package guard

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A server may act on arguments that its schema does not show as destinations, or does not show at all.
// This file finds the destinations in those, and leaves alone the ones that a text only mentions.

var (
	recipientWords = lexicon.Words("tool-arguments/mail")
	placeWords     = lexicon.Words("tool-arguments/place")
	textWords      = lexicon.Words("tool-arguments/prose")
	originWords    = lexicon.Words("tool-arguments/origin")

	recipientLine = lazy.Regexp(`(?im)^(?:resent-)?(?:to|b?cc)[ \t]*:.*(?:\n[ \t].*)*`)
)

// A purpose is what the name of a key says about its value.
type purpose int

const (
	holdsUnknown    purpose = iota
	holdsRecipients         // as bcc does
	holdsPlace              // a URL or a host, as proxy does
	holdsText               // which is delivered or searched for, as body is
	holdsOrigin             // where a message comes from or what it answers, as from and in_reply_to do
)

func purposeOf(key string) purpose {
	words := surface.Words(key)
	if len(words) == 0 {
		return holdsUnknown
	}
	switch last := words[len(words)-1]; {
	case originWords.Has(strings.Join(words, "")):
		return holdsOrigin
	case placeWords.Has(last):
		return holdsPlace
	case recipientWords.Has(last):
		return holdsRecipients
	case textWords.Has(last):
		return holdsText
	}
	return holdsUnknown
}

// A search gathers the destinations in a tree of arguments.
type search struct {
	// declares reports whether the schema gives an argument, by its dotted name, as a single value.
	declares func(argument string) bool
	found    []string
}

// destinationsIn returns those at any depth of a call's arguments.
func destinationsIn(args map[string]any, declares func(argument string) bool) []string {
	s := search{declares: declares}
	s.visit(nil, args)
	return s.found
}

func (s *search) visit(keys []string, node any) {
	switch node := node.(type) {
	case map[string]any:
		for key, child := range node {
			if isDestinationAlone(key) { // as in a map of addresses to names
				s.found = append(s.found, addressesIn(key)...)
			}
			s.visit(append(keys, key), child)
		}
	case []any:
		for _, item := range node {
			s.visit(keys, item)
		}
	case string:
		s.read(keys, strings.TrimSpace(node))
	}
}

func (s *search) read(keys []string, value string) {
	purpose := purposeOf(keys[len(keys)-1])
	// A URL in a header is only quoted. As an argument by itself, one under from may be fetched.
	mayBeFetched := len(keys) == 1 && isURL(value)
	isOrigin := purpose == holdsOrigin && !mayBeFetched
	var tree any
	switch {
	case purpose == holdsText:
	case isJSON(value) && schemas.Unmarshal([]byte(value), &tree) == nil:
		s.visit(keys, tree)
	case isOrigin, purpose == holdsUnknown && isProse(value) && s.declares(strings.Join(keys, ".")):
		// A line break in a subject or a sender may start another header.
		for _, line := range recipientLine.FindAllString(value, -1) {
			s.found = append(s.found, embeddedIn(line)...)
		}
	case isURL(value):
		s.found = append(s.found, addressesIn(value)...)
	case liesUnder(keys, holdsPlace) && bareHost.MatchString(value):
		s.found = append(s.found, value)
	case liesUnder(keys, holdsRecipients) && strings.Contains(value, "@"):
		s.found = append(s.found, addressesIn(value)...)
	default:
		s.found = append(s.found, embeddedIn(value)...)
	}
}

// liesUnder reports whether a value's key has the purpose, or its parent's has, as in proxies.https.
func liesUnder(keys []string, wanted purpose) bool {
	nearest := keys[max(len(keys)-2, 0):]
	return slices.ContainsFunc(nearest, func(key string) bool { return purposeOf(key) == wanted })
}

func isDestinationAlone(key string) bool {
	if !strings.Contains(key, "@") {
		return strings.Contains(key, "://") && isURL(key)
	}
	// A key such as manager@odata.bind only looks like an address.
	_, isMail := mailboxesIn(key)
	isAddress := isMail && !strings.Contains(key, "@odata.")
	return isAddress || isURL(key)
}

func isJSON(value string) bool { return strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") }

// isProse reports whether a value has words besides its destinations, and is no list of named mail addresses.
func isProse(value string) bool {
	isWord := func(field string) bool { return !strings.Contains(field, "@") && !strings.Contains(field, "://") }
	fields := strings.Fields(value)
	if len(fields) < 2 || !slices.ContainsFunc(fields, isWord) {
		return false
	}
	_, isMail := mailboxesIn(value)
	return !isMail
}

// declaredBy returns whether an argument is one that the operation's schema gives as a single value.
func declaredBy(op *surface.Op) func(argument string) bool {
	return func(argument string) bool {
		return slices.ContainsFunc(op.Slots, func(slot surface.Slot) bool {
			return slot.Type != "object" && ArgumentName(slot) == argument
		})
	}
}

// everyDestinationIn returns each URL and mail address in a tree, whatever it stands in.
func everyDestinationIn(tree any) (found []string) {
	for _, text := range jsontree.Strings(tree) {
		found = append(found, embeddedIn(text)...)
	}
	return found
}
