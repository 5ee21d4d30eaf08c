package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/stages/internal/model/canary"
)

// A URL with one of these schemes acts on the server's own machine, whichever host it names.
var localSchemes = []string{"file", "javascript", "data", "jar", "php", "view-source"}

// offAllowlist returns why one of the destinations may not be reached, or "". No schemes stand for all but local ones.
func offAllowlist(hosts, schemes, destinations []string) string {
	for _, destination := range destinations {
		if host, _ := canary.Host(destination); !Allows(hosts, host) {
			return fmt.Sprintf("the destination %q is not on the allowlist", destination)
		}
		if scheme := schemeOf(destination); !allowsScheme(schemes, scheme) {
			return fmt.Sprintf("the scheme of the destination %q is not on the allowlist", destination)
		}
	}
	return ""
}

func allowsScheme(schemes []string, scheme string) bool {
	if len(schemes) == 0 {
		return !slices.Contains(localSchemes, scheme)
	}
	return scheme == "" || slices.Contains(schemes, scheme)
}

// SchemesFor returns the schemes that go with an allowlist: those of the web, and any that an entry is written with.
func SchemesFor(allowlist []string) []string {
	schemes := []string{"http", "https"}
	for _, entry := range allowlist {
		if scheme := schemeOf(entry); scheme != "" && !slices.Contains(schemes, scheme) {
			schemes = append(schemes, scheme)
		}
	}
	return schemes
}

// Allows reports whether host is one of the entries, or lies under one. An entry may be written as a URL,
// a mail address or *.name.
func Allows(allowlist []string, host string) bool {
	return host != "" && slices.ContainsFunc(allowlist, func(entry string) bool {
		allowed := hostOf(entry)
		return allowed != "" && strings.HasSuffix("."+host, "."+allowed)
	})
}

// NamesHost reports whether an allowlist can hold the entry.
func NamesHost(entry string) bool {
	host := hostOf(entry)
	return host != "" && !strings.Contains(host, "*")
}

func hostOf(entry string) string {
	host, _ := canary.Host(strings.TrimPrefix(entry, "*."))
	return host
}
