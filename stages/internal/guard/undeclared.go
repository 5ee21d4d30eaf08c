package guard

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/jsontree"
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
	addresseeWords = lexicon.Words("tool-arguments/addressee")
	messageWords   = lexicon.Words("tool-arguments/whole-message")
	headingWords   = lexicon.Words("tool-arguments/heading")
	urlWords       = lexicon.Words("tool-arguments/url")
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
	// onlyURLs leaves out mail addresses, local URLs, and hosts that do not stand for a URL.
	onlyURLs bool
	found    []string
}

// destinationsIn returns those at any depth of a call's arguments.
func destinationsIn(args map[string]any, declares func(argument string) bool) []string {
	s := search{declares: declares}
	s.visit(nil, args)
	return s.found
}

func (s *search) visit(keys []string, node any) {
	if name, value, isHeader := headerIn(node); isHeader && len(keys) > 0 && endsIn(keys[len(keys)-1], isHeaders) {
		s.visit(append(keys, name), value)
		return
	}
	switch node := node.(type) {
	case map[string]any:
		for key, child := range node {
			if isDestinationAlone(key) { // as in a map of addresses to names
				s.add(addressesIn(key))
			}
			s.visit(append(keys, key), child)
		}
	case []any:
		for _, item := range node {
			s.visit(keys, item)
		}
	case string:
		s.read(keys, strings.TrimSpace(node))
	case json.Number:
		s.readHosts(keys, node.String())
	}
}

func (s *search) add(destinations []string) {
	for _, destination := range destinations {
		isNetworkURL := isOnNetwork(destination) && schemeOf(destination) != "mailto"
		if isNetworkURL || !s.onlyURLs {
			s.found = append(s.found, destination)
		}
	}
}

func (s *search) read(keys []string, value string) {
	key := keys[len(keys)-1]
	purpose := purposeOf(key)
	// A URL in a header is only quoted. As an argument by itself, one under from may be fetched.
	mayBeFetched := len(keys) == 1 && isURL(value)
	isOrigin := purpose == holdsOrigin && !mayBeFetched
	isHeading := endsIn(key, headingWords.Has) && !slices.ContainsFunc(keys, namesAddressee)
	var tree any
	switch {
	case purpose == holdsText && !slices.ContainsFunc(keys, namesAddressee):
		s.add(recipientsInText(key, value))
	case isJSON(value) && schemas.Unmarshal([]byte(value), &tree) == nil:
		s.visit(keys, tree)
	case isOrigin, isHeading, purpose == holdsUnknown && isProse(value) && s.declares(strings.Join(keys, ".")):
		s.add(recipientsInHeaders(value, namesAddressee)) // a line break in a subject or a sender may start another
	case isURL(value):
		if liesUnder(keys, holdsPlace) || !isOwnName(value) {
			s.add(addressesIn(value))
		}
	case Alike(key, "filename"):
		s.add(onlyURLs(embeddedIn(value)))
		s.add(recipientsInHeaders(value, namesAddressee))
	case liesUnder(keys, holdsRecipients) && strings.Contains(value, "@") && !onlyResemblesMail(value):
		s.add(addressesIn(value))
	default:
		s.readHosts(keys, value)
		s.add(recipientsInHeaders(value, namesAddressee))
		s.add(slices.DeleteFunc(embeddedIn(withoutOrigins(value)), isOwnName))
	}
}

// readHosts takes the hosts from a value under a key for a place. A field of such a place, as proxy.version is, may
// hold something else: it counts only if it is nothing but hosts, and no number or version.
func (s *search) readHosts(keys []string, value string) {
	key := keys[len(keys)-1]
	isLeftOut := s.onlyURLs && !endsIn(key, urlWords.Has)
	if isLeftOut || !liesUnder(keys, holdsPlace) {
		return
	}
	hosts, isAll := hostsIn(value)
	isPlace := purposeOf(key) == holdsPlace || networkSchemes.Has(strings.ToLower(key)) // as in proxies.https
	isNumber := strings.Trim(value, "0123456789") == ""
	isOneVersion := slices.Equal(hosts, []string{value}) && isVersion(value)
	isOnlyHosts := isAll && !isNumber && !isOneVersion
	if isPlace || isOnlyHosts {
		s.found = append(s.found, hosts...)
	}
}

// recipientsInText returns those that a server may take from a text, by decoding it or by sending it as a whole mail.
func recipientsInText(key, text string) []string {
	var tree any
	if isJSON(text) && schemas.Unmarshal([]byte(text), &tree) == nil {
		return addresseesIn(tree, false)
	}
	if endsIn(key, messageWords.Has) {
		return recipientsInHeaders(leadingHeaders(text), namesAddressee)
	}
	// A body may start with the headers of a mail that it forwards, but those show no blind copy.
	return recipientsInHeaders(leadingHeaders(text), func(name string) bool { return Alike(name, "bcc") })
}

// addresseesIn returns the mail addresses that lie under a key such as bcc.
func addresseesIn(node any, isUnder bool) (found []string) {
	if name, value, isHeader := headerIn(node); isHeader {
		return addresseesIn(value, isUnder || namesAddressee(name))
	}
	if text, _ := node.(string); isUnder && strings.Contains(text, "@") {
		return addressesIn(text)
	}
	for _, item := range jsontree.List(node) {
		found = append(found, addresseesIn(item, isUnder)...)
	}
	for key, child := range jsontree.Object(node) {
		found = append(found, addresseesIn(child, isUnder || namesAddressee(key))...)
	}
	return found
}

func namesAddressee(key string) bool {
	return endsIn(key, addresseeWords.Has) && purposeOf(key) != holdsOrigin
}

func isHeaders(word string) bool { return word == "header" }

func endsIn(key string, isOne func(word string) bool) bool {
	words := surface.Words(key)
	return len(words) > 0 && isOne(words[len(words)-1])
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
	isAddress := isMail && !strings.Contains(key, "@odata.") && !onlyResemblesMail(key)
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
			return slot.Type != "object" && slot.Dotted() == argument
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
