package clientconfig

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

func FuzzClientConfig(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		servers, err := Load(path)
		seen := map[string]bool{"": true}
		for _, s := range servers {
			if seen[s.Name] {
				t.Fatalf("authorising %q would not name one server", s.Name)
			}
			seen[s.Name] = true
		}
		return err
	}, "[mcp_servers.a]\ncommand = 'b'\nenv_vars = [{name = 'C'}]\nenv.D = 'e'\n[[f]]\ng = 1",
		`{"mcp": {"a": {"type": "local", "command": ["b", "{env:C}"]}}}`,
		`{"mcpServers": {"a": {"command": "sh -c 'b \"$C\"'", "args": ["--token", 1],`+
			` "env": {"KEY": "${env:D:-e}"}}, "a,": {}}} // f`,
		`{"inputs": [{"id": "k"}], "servers": {"a": {"type": "sse", "url": "https://u:p@a.test/?key=k",`+
			` "headers": {"A": "Bearer ${input:k}"}},}}`)
}

// Each client's way to write one server. The two values are an argument and a secret, in quotes.
var spellings = map[string]string{
	".mcp.json":             `{"mcpServers": {"a": {"command": "b", "args": [%s], "env": {"API_TOKEN": %s}}}}`,
	".vscode/mcp.json":      `{"servers": {"a": {"command": "b", "args": [%s], "env": {"API_TOKEN": %s}}}}`,
	".gemini/settings.json": `{"mcpServers": {"a": {"command": "b", "args": [%s], "env": {"API_TOKEN": %s}}}}`,
	".zed/settings.json":    `{"context_servers": {"a": {"command": "b", "args": [%s], "env": {"API_TOKEN": %s}}}}`,
	"opencode.json":         `{"mcp": {"a": {"type": "local", "command": ["b", %s], "environment": {"API_TOKEN": %s}}}}`,
	".codex/config.toml":    "[mcp_servers.a]\ncommand = 'b'\nargs = [%s]\nenv = {API_TOKEN = %s}",
}

func FuzzEveryClientGivesTheSameServerWithoutItsSecret(f *testing.F) {
	f.Add("a b", "c")
	f.Add(`--name="it's" // #\`, "\u00e9\t\"")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, argument, tail string) {
		const secret = "k7Qw2zLx9"
		hasVariable := strings.ContainsAny(argument+tail, "${") // there the clients differ
		if hasVariable || strings.Contains(argument, secret) || strings.Contains(argument+tail, "\x7f") {
			return
		}
		quotedArgument, _ := json.Marshal(argument)
		quotedSecret, _ := json.Marshal(secret + tail)
		launches := map[string]string{}
		for name, spelling := range spellings {
			path := filepath.Join(dir, name)
			if err := schemas.WriteFile(path, fmt.Appendf(nil, spelling, quotedArgument, quotedSecret)); err != nil {
				t.Fatal(err)
			}
			servers, err := Load(path)
			if err != nil || len(servers) != 1 {
				t.Fatalf("%s has %v: %v", name, servers, err)
			}
			s := servers[0]
			if shown := fmt.Sprint(s.File, s.Notes, s.Err); strings.Contains(shown, secret) {
				t.Fatalf("%s shows its secret: %s", name, shown)
			}
			launches[fmt.Sprintf("%q %q %q", s.File.Command, s.File.Args, s.File.Env)] = name
		}
		if len(launches) != 1 {
			t.Fatalf("the launches differ: %v", launches)
		}
	})
}
