package guard

import (
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

var (
	schemeStart = lazy.Regexp(`^([A-Za-z][A-Za-z0-9+.-]*):(\D|$)`) // a digit after the colon starts a port
	nextURL     = lazy.Regexp(`[,;|][A-Za-z][A-Za-z0-9+.-]*://`)
	// Browsers and many libraries make a full URL of these, though they lack "scheme://".
	shortURL = lazy.Regexp(`(?i)^((https?|ftp|wss?|mailto|file):\S|[/\\]{2}[\w-]+[.:]\w)`)
)

// schemeOf returns a destination's scheme in lower case, or "" if it has none.
func schemeOf(destination string) string {
	if match := schemeStart.FindStringSubmatch(destination); match != nil {
		return strings.ToLower(match[1])
	}
	if scheme, _, isURL := strings.Cut(destination, "://"); isURL {
		return strings.ToLower(scheme)
	}
	return ""
}

// addressesIn splits a value that holds nothing but destinations.
// Where servers may read it in two ways, it returns both.
func addressesIn(value string) []string {
	value = strings.TrimSpace(value)
	switch {
	case schemeOf(value) == "mailto":
		return recipientsOfLink(value[len("mailto:"):])
	case strings.Contains(value, "://"):
		return urlsIn(value)
	}
	if addresses, isMail := mailboxesIn(value); isMail {
		return addresses
	}
	addresses := canary.Addresses(value)
	for _, address := range addresses {
		if _, domain, isMail := strings.Cut(address, "@"); isMail {
			addresses = append(addresses, domain)
		}
	}
	return addresses
}

// mailboxesIn reads a list of mail addresses, with their display names, comments and groups.
func mailboxesIn(value string) (addresses []string, isMail bool) {
	list, err := mail.ParseAddressList(value)
	if err != nil { // many mail programs take a semicolon for a comma
		list, err = mail.ParseAddressList(strings.ReplaceAll(value, ";", ","))
	}
	if err != nil {
		return nil, false
	}
	for _, mailbox := range list {
		// As a URL, a.test/@b.test leads to the first host. As a mail address, it leads to the second.
		domain := mailbox.Address[strings.LastIndex(mailbox.Address, "@")+1:]
		addresses = append(addresses, mailbox.Address, domain)
	}
	// A server that only splits at commas would also send to an address inside a name or a comment.
	if strings.Count(value, "@") > len(list) {
		addresses = append(addresses, canary.Destinations(value)...)
	}
	return addresses, true
}

// recipientsOfLink returns those of a mailto link, whose query may name more.
func recipientsOfLink(link string) []string {
	first, query, _ := strings.Cut(link, "?")
	lists := []string{first}
	for field := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(field, "="); purposeOf(decoded(name)) == holdsRecipients {
			lists = append(lists, value)
		}
	}
	var recipients []string
	for _, list := range lists {
		recipients = append(recipients, addressesIn(decoded(list))...)
	}
	return recipients
}

func urlsIn(value string) (urls []string) {
	start := 0
	for _, at := range nextURL.FindAllStringIndex(value, -1) {
		urls, start = append(urls, value[start:at[0]]), at[0]+1
	}
	return append(urls, value[start:])
}

// decoded undoes percent-encoding, unless it is broken.
func decoded(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// isURL reports whether the whole of a value is a URL.
func isURL(value string) bool {
	if strings.ContainsAny(value, " \n") {
		return false
	}
	isFull := strings.Contains(value, "://") && schemeStart.MatchString(value)
	return isFull || shortURL.MatchString(value)
}

// embeddedIn returns the URLs and mail addresses in a text, without the punctuation that ends a sentence.
func embeddedIn(text string) []string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "://") {
		return nil
	}
	found := canary.Destinations(text)
	for i, destination := range found {
		found[i] = strings.TrimRight(destination, ".,;:!?)")
	}
	return slices.DeleteFunc(found, onlyResemblesMail)
}

func onlyURLs(destinations []string) []string {
	return slices.DeleteFunc(destinations, func(destination string) bool { return !strings.Contains(destination, "://") })
}
