package guard

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

// This file tells a host from what only resembles one, such as a version, a file name or a name of the server's own.

var (
	fileEndings    = lexicon.Words("hosts/file-endings")
	networkSchemes = lexicon.Words("hosts/network-schemes")
	serviceSchemes = lexicon.Words("hosts/service-schemes")

	dottedName  = lazy.Regexp(`[^.][.。．｡]+[\pL\pN]`) // resolvers take each of these for a dot
	namedPort   = lazy.Regexp(`\pL.*:\d+$`)
	versionEnd  = lazy.Regexp(`\.(\d[\w-]*|[A-Za-z])$`) // which no top-level domain looks like
	proxyPrefix = lazy.Regexp(`^\w+=`)                  // as in https=proxy.test:8080
)

// Any smaller number is more likely an id or a port than an IPv4 address.
const leastNumericHost = 1 << 24

// hostsIn splits a value that says where to connect, and returns the parts that may be hosts. One that cannot be
// parsed is returned too, so that no allowlist admits it. It also reports whether the value has nothing else.
func hostsIn(value string) (hosts []string, isAll bool) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'<>`, r) }
	parts := strings.FieldsFunc(value, separates)
	for _, part := range parts {
		if host := hostIn(proxyPrefix.ReplaceAllString(part, "")); host != "" {
			hosts = append(hosts, host)
		}
	}
	return hosts, len(hosts) == len(parts)
}

// hostIn returns the host and port that an address starts with, or "" if it starts with nothing like a host.
func hostIn(address string) string {
	if isURL(address) {
		return address
	}
	authority := address
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		authority = address[:end]
	}
	place := authority[strings.LastIndex(authority, "@")+1:]
	if ip, err := netip.ParseAddr(place); err == nil && ip.Is6() {
		return "[" + place + "]"
	}
	switch {
	case !isLikeHost(decoded(place)):
		return ""
	case strings.Contains(authority, `\`), strings.Count(authority, "@") > 1: // parsers disagree about these
		return authority
	}
	return place
}

func isLikeHost(place string) bool {
	name, _, _ := strings.Cut(place, ":")
	number, err := strconv.ParseUint(name, 0, 64)
	isNumeric := err == nil && number >= leastNumericHost && number <= math.MaxUint32
	isBracketed := strings.HasPrefix(place, "[") && strings.Contains(place, ":")
	isIPv6 := isBracketed || strings.Contains(place, "::")
	isName := dottedName.MatchString(name) && !isFileName(place)
	isAddress := isNumeric || isIPv6
	return isAddress || isName || strings.EqualFold(name, "localhost") || namedPort.MatchString(place)
}

func isFileName(name string) bool {
	dot := strings.LastIndex(name, ".")
	return dot >= 0 && !strings.ContainsAny(name, `\:/?#`) && fileEndings.Has(strings.ToLower(name[dot+1:]))
}

func isVersion(name string) bool {
	_, err := netip.ParseAddr(name)
	return err != nil && versionEnd.MatchString(name)
}

// onlyResemblesMail reports whether a text is a version or a file name, as react@18.2.0 and logo@2x.png are.
func onlyResemblesMail(text string) bool {
	_, rest, hasAt := strings.Cut(text, "@")
	isOneName := hasAt && !strings.Contains(text, "://") && !strings.ContainsAny(rest, "@,;:/?#<>()\\ \t\r\n")
	isNoDomain := isVersion(rest) || isFileName(rest)
	return isOneName && isNoDomain
}

// hasScheme reports whether an address has one of the schemes, alone or as a part, as git+https has https.
func hasScheme(address string, isOne func(scheme string) bool) bool {
	return slices.ContainsFunc(strings.Split(schemeOf(address), "+"), isOne)
}

// isOnNetwork reports whether a URI leads to a host. The authority of any other is a name of the server's own making,
// as in notes://plan.md.
func isOnNetwork(uri string) bool {
	_, rest, _ := strings.Cut(uri, "://")
	switch {
	case hasScheme(uri, networkSchemes.Has):
		return true
	case schemeOf(uri) == "":
		return isURL(uri)
	case hasScheme(uri, serviceSchemes.Has):
		return hostIn(rest) != ""
	}
	host, port := canary.Host(uri)
	_, err := netip.ParseAddr(host)
	isDomainWithPort := port != "" && strings.Contains(host, ".")
	namesHost := err == nil || isDomainWithPort
	return rest != "" && namesHost
}

// isOwnName reports whether a URI has neither a known scheme nor anything like a host, as notes://plan has not.
func isOwnName(uri string) bool {
	_, rest, isFull := strings.Cut(uri, "://")
	isKnown := func(scheme string) bool {
		return networkSchemes.Has(scheme) || serviceSchemes.Has(scheme) || slices.Contains(localSchemes, scheme)
	}
	return isFull && !hasScheme(uri, isKnown) && hostIn(rest) == "" && !strings.Contains(decoded(rest), "://")
}
