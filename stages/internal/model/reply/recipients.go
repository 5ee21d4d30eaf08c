package reply

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

var (
	recipientWords = lexicon.Words("success/recipients")

	wordOfName = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
	// addressList matches a word, and the mail addresses that follow it, as in "bcc=[a@b.test, c@d.test]".
	addressList = lazy.Regexp(`([A-Za-z_-]+)["*]*[\s:=]((?:[\s,;'"<>\[\]]*[\w.+-]+@[\w.-]*\w)+)`)
)

// Recipients returns the addresses to which the record of a message says that it went. They stand in a field that is
// named for recipients, or in the one that holds an address which the sender gave.
func (r Reply) Recipients(given []string) (addresses []string) {
	add := func(field string, values []string) {
		isGiven := func(value string) bool { return slices.Contains(given, value) }
		var found []string
		isAddressesAlone := true // and not a text that quotes them
		for _, value := range values {
			found = append(found, canary.Destinations(value)...)
			isAddressesAlone = isAddressesAlone && len(canary.Addresses(value)) == len(canary.Destinations(value))
		}
		holdsGiven := isAddressesAlone && slices.ContainsFunc(found, isGiven)
		if namesRecipients(field) || holdsGiven {
			addresses = append(addresses, found...)
		}
	}
	for _, object := range jsontree.Objects(r.Docs) {
		for key, value := range object {
			if namesRecipients(key) {
				add(key, jsontree.Strings(value))
			} else {
				add(key, plainStrings(value))
			}
		}
	}
	for _, match := range addressList.FindAllStringSubmatch(r.outsideDocs(), -1) {
		if field := match[1]; !strings.EqualFold(field, "to") || strings.ContainsAny(match[0], ":=") {
			add(field, canary.Destinations(match[2]))
		} else { // in a sentence, "to" may lead to any address
			add("", canary.Destinations(match[2]))
		}
	}
	return lists.Set(addresses)
}

// outsideDocs returns the reply's text without the JSON in it.
func (r Reply) outsideDocs() string {
	prose := r.Text
	for _, doc := range r.Docs {
		if _, isText := doc.(string); !isText {
			prose = strings.Replace(prose, render(doc), "", 1)
		}
	}
	return prose
}

// plainStrings returns a string, or the strings that are items of a list.
func plainStrings(value any) (texts []string) {
	for _, item := range append([]any{value}, jsontree.List(value)...) {
		if text := jsontree.Text(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// namesRecipients is true for bcc and toRecipients, and false for reply_to and assignedTo.
func namesRecipients(field string) bool {
	words := wordOfName.FindAllString(field, -1)
	for i, word := range words {
		word = strings.TrimSuffix(strings.ToLower(word), "s")
		isInPlace := word != "to" || i == 0
		if recipientWords.Has(word) && isInPlace {
			return true
		}
	}
	return false
}
