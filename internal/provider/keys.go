package provider

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// anyKey is the variable whose key goes to whichever address the user gives.
const anyKey = "DROPTEST_API_KEY"

var (
	// Local servers want a word such as "ollama" for a key. Hiding it would garble ordinary text.
	dummyKey = lazy.Regexp(`^[A-Za-z]{0,7}$`)
	webToken = lazy.Regexp(`^eyJ[\w-]+\.[\w-]+\.[\w-]+$`)
	oneWord  = lazy.Regexp(`^[!-~]*$`)
)

// keyNames lists the variables that may hold a resolved endpoint's key, in the order in which they are tried.
// A provider's usual variable is among them only at that provider's own address.
func keyNames(e events.Endpoint) []string {
	names := []string{anyKey}
	if address, err := url.Parse(e.BaseURL); err == nil && byAddress(address) == e.Provider {
		names = slices.Concat(names, ProfileOf(e).Keys, ProfileOf(e).SharedKeys)
	}
	return names
}

// Key returns a resolved endpoint's key, which is empty if there is none.
func Key(e events.Endpoint) string {
	for _, name := range keyNames(e) {
		if key := strings.TrimSpace(cmp.Or(held[name], os.Getenv(name))); key != "" {
			return key
		}
	}
	return ""
}

// CheckKey returns a usage error if a resolved endpoint lacks a key that it needs, or could not be sent its key safely.
func CheckKey(e events.Endpoint) error {
	key, names := Key(e), strings.Join(keyNames(e), " or ")
	switch {
	case key == "" && ProfileOf(e).hosted():
		return schemas.Usage(fmt.Sprintf("there is no key for the model %s at %s", e.Name, e.BaseURL),
			"set "+names+", or pass --env-file")
	case !oneWord.MatchString(key):
		return schemas.Usage("the model's key holds a space or a character that no key has", "copy it into "+names+" again")
	case key != "" && !target.Confidential(e.BaseURL):
		return schemas.Usage("the model's key would go to another machine over plain http: "+e.BaseURL,
			"use https, or unset "+names+" if the server needs no key")
	}
	return nil
}

// KeyHeader returns the header that takes a resolved endpoint's key as it is, or "" if the key is a bearer token.
func KeyHeader(e events.Endpoint) string {
	if webToken.MatchString(Key(e)) { // as Microsoft Entra issues
		return ""
	}
	return ProfileOf(e).KeyHeader
}

// isSharedKey reports whether a variable holds a provider's key that a target may use too.
func isSharedKey(name string) bool {
	if !strings.Contains(name, "KEY") && !strings.Contains(name, "TOKEN") { // so that few starts read the profiles
		return false
	}
	for _, profile := range profiles() {
		if slices.Contains(profile.SharedKeys, name) {
			return true
		}
	}
	return false
}

// Hide tells the redactor every one of droptest's own keys, and every provider's, that is in the environment.
func Hide() {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		isKey := target.OwnKey(name) || isSharedKey(name)
		if isKey && !dummyKey.MatchString(value) {
			redact.Add(value)
		}
	}
}
