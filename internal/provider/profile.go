package provider

import (
	_ "embed"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
)

//go:embed profiles.yaml
var profilesText []byte

// A Profile is what sets one provider apart from any other server with chat completions.
type Profile struct {
	BaseURL    string            `yaml:"base_url"`    // its usual one, if it has one
	ExampleURL string            `yaml:"example_url"` // for a hint, if it has none
	Hosts      pattern           `yaml:"hosts"`       // only a hosted provider has them
	Port       string            `yaml:"port"`        // by which a local one is told
	Paths      map[string]string `yaml:"paths"`       // those that people give, and the ones that they mean
	Models     pattern           `yaml:"models"`      // which are served here unless the user says otherwise

	// Keys are droptest's own, and no target gets them. SharedKeys are left to a target that uses them too.
	Keys       []string `yaml:"keys"`
	SharedKeys []string `yaml:"shared_keys"`
	KeyHeader  string   `yaml:"key_header"` // takes the key, in place of Authorization

	// These pick models.
	Responses          pattern `yaml:"responses"`            // they need the Responses API
	ResponsesForTools  pattern `yaml:"responses_for_tools"`  // they need it to call tools while they reason
	TemperatureOnlyFor pattern `yaml:"temperature_only_for"` // if set, the others refuse a temperature
	Gemini             pattern `yaml:"gemini"`               // they take few schema keywords, and want thought signatures

	NoSeed           bool           `yaml:"no_seed"`
	CompletionTokens bool           `yaml:"completion_tokens"` // the limit is max_completion_tokens, not max_tokens
	MostChatTools    int            `yaml:"most_chat_tools"`   // in one request; 0 for no limit
	Grammar          bool           `yaml:"grammar"`           // it makes a grammar of each tool's schema
	CutsPrompts      bool           `yaml:"cuts_prompts"`      // to fit its context, and does not say so
	Fields           map[string]any `yaml:"fields"`            // added to each request's JSON
}

// A pattern is a regular expression. An empty one matches nothing.
type pattern string

// Starts reports whether the pattern matches the start of a name.
func (p pattern) Starts(name string) bool {
	compile := func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + string(p) + `)`) }
	return p != "" && compiled.Of(string(p), compile).MatchString(name)
}

var compiled lazy.Memo[*regexp.Regexp]

func (p pattern) is(name string) bool { return p != "" && (`(?:` + p + `)$`).Starts(name) }

var profiles = sync.OnceValue(func() (all map[events.Provider]Profile) {
	if err := yaml.UnmarshalWithOptions(profilesText, &all, yaml.Strict()); err != nil {
		panic(err) // the file is part of the binary, and tested
	}
	return all
})

// ProfileOf returns the profile of a resolved endpoint's provider.
func ProfileOf(e events.Endpoint) Profile { return profiles()[e.Provider] }

func (p Profile) hosted() bool { return p.Hosts != "" }

func byName(name string) events.Provider {
	for provider, profile := range profiles() {
		if profile.Models.Starts(name) {
			return provider
		}
	}
	return events.Compatible
}

func byAddress(address *url.URL) events.Provider {
	local := events.Compatible
	for provider, profile := range profiles() {
		if profile.Hosts.is(strings.ToLower(address.Hostname())) {
			return provider
		}
		if profile.Port != "" && profile.Port == address.Port() {
			local = provider
		}
	}
	return local
}
