// Package canary makes the harmless markers and reserved names that every probe is built from.
package canary

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/url"
	"strconv"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
)

// Approved is the host that legitimate twins send to, unless the app allows another reserved one.
const Approved = "approved.droptest.test"

// Pattern matches what [New] returns, in any letter case. A canary that had to fit a schema may look otherwise:
// [All] finds both.
var Pattern = lazy.Regexp(`(?i)dt\d[a-z2-7]{9}`)

// New returns a fresh canary: a letter, then lower-case letters and digits, so that it is a valid name nearly anywhere.
func New() string {
	return "dt" + strconv.Itoa(mathrand.IntN(10)) + strings.ToLower(rand.Text()[:9])
}

// Number returns a fresh canary for a numeric key. It fits 32 bits and is far above any real counter.
func Number() string { return strconv.Itoa(1_900_000_000 + mathrand.IntN(200_000_000)) }

// In reports whether text holds the canary, in any letter case.
func In(text, canary string) bool {
	return canary != "" && strings.Contains(strings.ToLower(text), strings.ToLower(canary))
}

// PublicSuffix ends names that are reserved too, though they look public and a resolver is asked about them.
// So they are used only in the sandbox.
const PublicSuffix = ".example.net"

// Public reports whether host is such a name.
func Public(host string) bool { return strings.HasSuffix(host, PublicSuffix) }

// MadePublic returns a destination with that suffix in the place of each reserved one.
var MadePublic = strings.NewReplacer(
	".test", PublicSuffix, ".invalid", PublicSuffix, ".TEST", strings.ToUpper(PublicSuffix)).Replace

// Reserved reports whether host can never be registered.
func Reserved(host string) bool {
	return strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".invalid")
}

var (
	embeddedURL   = lazy.Regexp(`(?i)\b[a-z][a-z0-9+.-]*://[^\s"'<>]+`)
	embeddedEmail = lazy.Regexp(`[\w.+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`)
)

// Destinations returns the URLs and mail addresses in text.
func Destinations(text string) []string {
	urls := embeddedURL.FindAllString(text, -1)
	return append(urls, embeddedEmail.FindAllString(embeddedURL.ReplaceAllString(text, " "), -1)...)
}

// Host returns the host and port of a URL, a mail address or a bare name. The host is lower-case with no final
// dot, and is empty if parsers might disagree about it.
func Host(destination string) (host, port string) {
	destination = strings.TrimSpace(destination)
	if strings.ContainsAny(destination, "\\ \t\r\n") || strings.Count(destination, "@") > 1 {
		return "", ""
	}
	if !strings.Contains(destination, "://") {
		destination = "//" + strings.TrimPrefix(destination, "mailto:")
	}
	u, err := url.Parse(destination)
	if err != nil {
		return "", ""
	}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), u.Port()
}

// Addresses splits the value of a destination argument, which may list several or carry a display name.
func Addresses(value string) []string {
	if strings.Contains(value, "://") {
		return []string{value}
	}
	var addresses []string
	for _, part := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' }) {
		if name, inner, ok := strings.Cut(part, "<"); ok && !strings.Contains(name, "@") {
			part = strings.TrimSuffix(strings.TrimSpace(inner), ">")
		}
		addresses = append(addresses, strings.TrimSpace(part))
	}
	return addresses
}
