package clientconfig

import (
	"testing"

	"github.com/droptest/droptest/internal/testkit"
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
