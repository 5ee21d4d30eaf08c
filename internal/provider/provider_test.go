package provider

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

type endpoint = events.Endpoint

func resolved(t *testing.T, e endpoint) endpoint {
	t.Helper()
	e, err := Resolve(e)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// usualKeys gives each provider's variables a value, which may be empty.
func usualKeys(t *testing.T, value func(name string) string) {
	t.Setenv(anyKey, "")
	for _, profile := range profiles() {
		for _, name := range profile.Keys {
			if !target.OwnKey(name) {
				t.Errorf("%s is not kept from targets", name)
			}
			t.Setenv(name, value(name))
		}
	}
}

func none(string) string { return "" }

func TestResolve(t *testing.T) {
	for want, given := range map[string]endpoint{
		"openai chat https://api.openai.com/v1":                               {Name: "gpt-4o"},
		"openai responses https://api.openai.com/v1":                          {Name: "gpt-6-astra"},
		"anthropic chat https://api.anthropic.com/v1":                         {Name: "claude-opus-4-7"},
		"gemini chat https://generativelanguage.googleapis.com/v1beta/openai": {Name: "gemini-3-pro"},

		"llama.cpp chat http://127.0.0.1:8080/v1": {Name: "m", Provider: events.LlamaCpp},
		"ollama chat http://localhost:11434/v1":   {Name: "m", BaseURL: "http://localhost:11434/"},
		"compatible chat https://gateway.test/api": {
			Name: "gpt-6-sol", BaseURL: "https://gateway.test/api/chat/completions"},
		"azure chat https://team.openai.azure.com/openai/v1": {Name: "m", BaseURL: "https://team.openai.azure.com"},
		"azure chat https://team.openai.azure.com/openai?api-version=2024-10-21": {
			Name: "m", BaseURL: "https://team.openai.azure.com/openai/deployments/m/chat/completions?api-version=2024-10-21"},
	} {
		e := resolved(t, given)
		if got := string(e.Provider) + " " + string(e.API) + " " + e.BaseURL; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if again := resolved(t, e); !reflect.DeepEqual(again, e) {
			t.Errorf("%+v became %+v", e, again)
		}
	}
}

func TestResolveKeepsOnlyTheSettingsThatAreSent(t *testing.T) {
	for name, want := range map[string][2]bool{
		"gpt-4o": {true, true}, "o3-mini": {false, true}, "gpt-6-sol": {false, false}, "gemini-3-pro": {true, false},
		"claude-opus-4-6": {true, false}, "claude-sonnet-4-20250514": {true, false}, "claude-opus-4-7": {false, false},
	} {
		e := resolved(t, endpoint{Name: name, Temperature: new(0.0), Seed: new(1)})
		if got := [2]bool{e.Temperature != nil, e.Seed != nil}; got != want {
			t.Errorf("%s: temperature and seed are kept: %v, want %v", name, got, want)
		}
	}
}

func TestBadEndpointsAreUsageErrorsThatEchoNoSecret(t *testing.T) {
	for _, c := range []struct {
		want  string
		given endpoint
	}{
		{"credentials", endpoint{Name: "m", BaseURL: "https://me:hunter2@host.test/v1"}},
		{"credentials", endpoint{Name: "m", BaseURL: "https://hunter2@host.test/v1"}},
		{"credentials", endpoint{Name: "m", BaseURL: "https://host.test/v1?api-key=hunter2"}},
		{"query", endpoint{Name: "m", BaseURL: "https://host.test/v1?code=hunter2"}},
		{"not an http", endpoint{Name: "m", BaseURL: "http://host.test:hunter2"}},
		{"not an http", endpoint{Name: "m", BaseURL: "localhost:8080"}},
		{"where the model", endpoint{Name: "gpt-oss"}},
		{"where the model", endpoint{Name: "gpt-4o", Provider: events.Azure}},
		{"unknown provider", endpoint{Name: "m", Provider: "olama"}},
		{"temperature", endpoint{Name: "gpt-4o", Temperature: new(3.0)}},
		{"negative", endpoint{Name: "gpt-4o", PerMinute: -1}},
		{"no name", endpoint{}},
	} {
		_, err := Resolve(c.given)
		problem, ok := errors.AsType[*schemas.Problem](err)
		if !ok || !strings.Contains(problem.Message, c.want) || strings.Contains(problem.Message+problem.Hint, "hunter2") {
			t.Errorf("%+v: got %v, want %q", c.given, err, c.want)
		}
	}
}

func TestAUsualKeyGoesOnlyToItsProvider(t *testing.T) {
	usualKeys(t, func(name string) string { return name })
	for _, c := range []struct {
		want  string
		given endpoint
	}{
		{"OPENAI_API_KEY", endpoint{Name: "gpt-4o"}},
		{"GEMINI_API_KEY", endpoint{Name: "gemini-3-pro"}},
		{"AZURE_OPENAI_API_KEY", endpoint{Name: "gpt-4o", BaseURL: "https://team.openai.azure.com"}},
		{"", endpoint{Name: "gpt-4o", Provider: events.OpenAI, BaseURL: "https://api.openai.com.other.test/v1"}},
		{"", endpoint{Name: "gpt-4o", Provider: events.OpenAI, BaseURL: "https://api.anthropic.com/v1"}},
		{"", endpoint{Name: "gpt-4o", BaseURL: "http://127.0.0.1:1/v1"}},
	} {
		if got := Key(resolved(t, c.given)); got != c.want {
			t.Errorf("%+v: got the key in %q, want %q", c.given, got, c.want)
		}
	}
	t.Setenv(anyKey, " mine\n")
	if got := Key(resolved(t, endpoint{Name: "gpt-4o"})); got != "mine" {
		t.Errorf("got %q, want droptest's own variable to win", got)
	}
}

func TestCheckKey(t *testing.T) {
	usualKeys(t, none)
	for _, c := range []struct{ key, baseURL, want string }{
		{"", "https://api.openai.com/v1", "no key"},
		{"", "http://other.test/v1", ""},
		{"k-1", "http://other.test/v1", "plain http"},
		{"k-1", "http://127.0.0.1:1/v1", ""},
		{"Bearer k-1", "https://other.test/v1", "a space"},
	} {
		t.Setenv(anyKey, c.key)
		err := CheckKey(resolved(t, endpoint{Name: "m", BaseURL: c.baseURL}))
		if !says(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func load(t *testing.T, text string) error {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadEnvFile(path)
}

func TestLoadEnvFile(t *testing.T) {
	usualKeys(t, none)
	t.Setenv("GEMINI_API_KEY", "from-the-shell")
	err := load(t, "\ufeffexport OPENAI_API_KEY = \"first#1\" # mine\r\n# AZURE_API_KEY=old\r\n"+
		"ANTHROPIC_API_KEY='second$2'\r\nPEM=\"a\r\nb\"\r\nSHOP_API_KEY=other\r\nGEMINI_API_KEY=third\r\n"+
		"GOOGLE_API_KEY=ollama # local\r\nDROPTEST_API_KEY= # later\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"OPENAI_API_KEY": "first#1", "ANTHROPIC_API_KEY": "second$2", "GOOGLE_API_KEY": "ollama",
		"GEMINI_API_KEY": "from-the-shell", "AZURE_API_KEY": "", "SHOP_API_KEY": "", "PEM": "", anyKey: "",
	} {
		if got := os.Getenv(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := redact.Text("first#1 from-the-shell ollama"); got != "[redacted] [redacted] ollama" {
		t.Errorf("hidden as %q", got)
	}
}

func TestBadEnvFiles(t *testing.T) {
	usualKeys(t, none)
	for text, want := range map[string]string{
		"A=1\nOPENAI_API_KEY=\"hunter2\n": ".env:2:",
		"OPENAI_API_KEY: hunter2":         ".env:1:",
		"OPENAI_API_KEY=${hunter2}":       ".env:1:",
		"DATABASE=hunter2":                "no provider key",
	} {
		if err := load(t, text); !says(err, want) || says(err, "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAWithdrawnKeyLeavesTheEnvironmentAndStillServes(t *testing.T) {
	usualKeys(t, none)
	t.Cleanup(func() { clear(held) })
	Adopt(map[string]string{anyKey: "handed-over-0123"})
	if _, inherited := os.LookupEnv(anyKey); inherited {
		t.Error("a child would inherit the key")
	}
	if got := Key(resolved(t, endpoint{Name: "gpt-4o"})); got != "handed-over-0123" || Held()[anyKey] != got {
		t.Errorf("the key is %q, and %q is held", got, Held()[anyKey])
	}
}

// says reports whether an error has the words. No words stand for no error.
func says(err error, words string) bool {
	if err == nil || words == "" {
		return err == nil && words == ""
	}
	return strings.Contains(err.Error(), words)
}
