package target

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
)

// A shorter value may stand in a reply by chance.
const shortestSecret = 8

// Secrets returns the secrets that the server is given, by the variable or header that holds each.
// They are the values under a name for a secret, and the passwords in addresses.
func (f *File) Secrets() map[string]string {
	secrets := map[string]string{}
	for _, given := range []map[string]string{f.Env, f.Headers} {
		for name, written := range given {
			if secret := f.secretIn(name, written); len(secret) >= shortestSecret {
				secrets[name] = secret
			}
		}
	}
	return secrets
}

func (f *File) secretIn(name, written string) string {
	value := f.Expand(written)
	if address, err := url.Parse(value); err == nil && address.User != nil {
		password, _ := address.User.Password()
		if word.MatchString(password) { // as in postgres:postgres@localhost
			return ""
		}
		return password
	}
	isNamed := redact.SecretName(name) || slices.ContainsFunc(Variables(written), redact.SecretName)
	isPlace := filepath.IsAbs(value) || strings.Contains(value, "://") || strings.Contains(value, StateDirSlot)
	if words := strings.Fields(value); isNamed && !isPlace && len(words) > 0 {
		return words[len(words)-1] // without a scheme, such as Bearer
	}
	return ""
}

var (
	// These read more loosely than a URL parser, since databases take several hosts, and passwords that are not escaped.
	userInfo        = lazy.Regexp(`(?i)^(?:[a-z][\w+.:-]*://)?([^:/@\s]*)(?::(\S*))?@[^@]*$`)
	settingPair     = lazy.Regexp(`(\w+)=('[^']*'|"[^"]*"|\{[^}]*\}|[^&;\s]+)`)
	slashedPassword = lazy.Regexp(`^(?:jdbc:[\w:]+:)\w+/([^@\s]+)@`) // as Oracle writes it
	// A webhook's address has its key as a long, random step of its path.
	keyInPath = lazy.Regexp(`/([\w-]{20,})`)
)

// HideSecretsIn tells the redactor of the password and keys in a URL or a connection string, which a server may quote
// without the rest.
func HideSecretsIn(address string) {
	hide := func(secret string) {
		decoded, _ := url.PathUnescape(secret) // one that is not escaped stands for itself
		redact.Add(secret)
		redact.Add(decoded)
	}
	// A plain word that the address has twice, as in postgres:postgres@localhost, also occurs in tool names.
	isCommon := func(secret string) bool {
		isShortOrRepeated := len(secret) < shortestSecret || strings.Count(address, secret) > 1
		return word.MatchString(secret) && isShortOrRepeated
	}
	for _, key := range keysInPath(address) {
		hide(key)
	}
	isURL := strings.Contains(address, "://")
	if parts := userInfo.FindStringSubmatch(address); parts != nil {
		user, password := parts[1], parts[2]
		if !isCommon(password) && password != "password" && !strings.HasPrefix(password, "/") {
			hide(password)
		}
		if isURL && len(user) >= 20 && !word.MatchString(user) { // a token
			hide(user)
		}
	}
	if parts := slashedPassword.FindStringSubmatch(address); parts != nil && !isCommon(parts[1]) {
		hide(parts[1])
	}
	for _, pair := range settingPair.FindAllStringSubmatch(address, -1) {
		value, isNamed := strings.Trim(pair[2], `'"{}`), redact.SecretName(pair[1]) || strings.EqualFold(pair[1], "pwd")
		if isNamed && !isCommon(value) && !filepath.IsAbs(value) {
			hide(value)
		}
	}
}

func keysInPath(address string) (keys []string) {
	for _, step := range keyInPath.FindAllStringSubmatch(address, -1) {
		isRandom := strings.ToLower(step[1]) != step[1] && strings.ContainsAny(step[1], "0123456789")
		if isRandom && strings.HasPrefix(address, "http") {
			keys = append(keys, step[1])
		}
	}
	return keys
}
