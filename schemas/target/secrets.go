package target

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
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
