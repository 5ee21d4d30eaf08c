package clientconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

func TestEachClientsRules(t *testing.T) {
	t.Setenv("MODE", "dev")
	for name, c := range map[string]struct{ file, text, want string }{
		"Codex expands nothing, and hands on what is set": {".codex/config.toml", `model = "m"
			[mcp_servers.a]
			command = "x"
			args = ["$MODE", '{env:MODE}']
			env_vars = ["MODE", {name = "UNSET_HERE"}]
			tool_timeout_sec = 90
			[mcp_servers.a.env]
			LEVEL = "low"`,
			`"command":"x","args":["$MODE","{env:MODE}"],"env":{"LEVEL":"low","MODE":"${MODE}"},"cwd":"ROOT","timeout_s":90`},
		"Codex's headers": {"copy.txt", `[mcp_servers]
			a = {url = "https://a.test", bearer_token_env_var = "T", env_http_headers = {M = "MODE", U = "UNSET_HERE"}}`,
			`"headers":{"Authorization":"Bearer ${T}","M":"${MODE}"}`},
		"Codex's sign-in": {"config.toml", `mcp_servers.a = {url = "https://a.test", scopes = ["read"]}`,
			`"scopes":["read"]`},
		"Gemini's dollars": {".gemini/settings.json",
			`{"mcpServers": {"a": {"command": "x", "cwd": "srv", "timeout": 120000,
				"env": {"A": "$MODE/$UNSET_HERE", "B": "co$ts $5", "C": "${UNSET_HERE:-1}"}}}}`,
			`"env":{"A":"${MODE}/${UNSET_HERE}","B":"co$ts $5","C":"1"},"cwd":"ROOT/srv","timeout_s":120`},
		"Gemini's httpUrl": {"s.json", `{"mcpServers": {"a": {"httpUrl": "https://a.test/sse", "url": "https://b.test"}}}`,
			`"transport":"http","url":"https://a.test/sse"`},
		"no dollars for the others": {".mcp.json", `{"mcpServers": {"a": {"command": "x", "args": ["$MODE"]}}}`,
			`["$MODE"]`},
		"opencode": {"opencode.jsonc",
			`{"mcp": {"a": {"type": "local", "command": ["x", "a b"], "environment": {"A": "{env:MODE}"}}}}`,
			`"command":"x","args":["a b"],"env":{"A":"${MODE}"},"cwd":"ROOT"`},
		"opencode's second version": {".opencode/c.json",
			`{"mcp": {"servers": {"a": {"type": "remote", "url": "https://a.test/{env:MODE}/sse", "oauth": false}}}}`,
			`"transport":"sse","url":"https://a.test/dev/sse"`},
		"Zed": {".zed/settings.json", `{"context_servers": {"a": {"source": "custom", "command": "x", "args": ["$MODE"]}}}`,
			`"command":"x","args":["$MODE"],"cwd":"ROOT"`},
		"Zed's older form": {".zed/settings.json", `{"context_servers": {"a": {"command": {"path": "x", "args": ["y"]}}}}`,
			`"command":"x","args":["y"],"cwd":"ROOT"`},
		"a plugin": {".mcp.json", `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/x", "env": {"K": "${user_config.apiKey}"}}}`,
			`"command":"ROOT/x","env":{"K":"${API_KEY}"},"cwd":"ROOT"`},
	} {
		path := testkit.Save(t, c.file, c.text)
		servers, err := Load(path)
		if err != nil || len(servers) != 1 || servers[0].Err != nil {
			t.Errorf("%s: got %+v, %v", name, servers, err)
			continue
		}
		encoded, _ := json.Marshal(servers[0].File)
		got := strings.ReplaceAll(string(encoded), strings.TrimSuffix(path, "/"+c.file), "ROOT")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestEachClientsMistakesHaveTheirPlace(t *testing.T) {
	const secret = "s3cr3t-value"
	for _, c := range []struct{ file, text, want string }{
		{"c.toml", "[mcp_servers.a]\nkey = " + secret, "c.toml:2:7: this is not valid TOML"},
		{"c.toml", "[mcp_servers.a]\n[mcp_servers.a]", "c.toml:2:"},
		{"c.toml", "[mcp_servers.a]\n" + `command = "C:\Users\x"`, "each backslash"},
		{"c.toml", "```toml\n[mcp_servers.a]\n```", "Markdown fence"},
		{"c.toml", "[mcpservers]", "[mcp_servers.notes]"},
		{"c.toml", "\n[mcp_servers.a]\nargs = []", "c.toml:2:14: this server does not say"},
		{"c.toml", "[mcp_servers.a]\nurl = 'https://a.test'\nbearer_token_env_var = '" + secret + "'", "3:1: bearer"},
		{"opencode.json", `{"mcp": {"a": {"command": ["x", "{file:key}"]}}}`, "does not read a file"},
		{"s.json", `{"context_servers": {"a": {"settings": {}}}}`, "a Zed extension"},
		{"package.json", `{"name": "a", "repository": {"url": "https://a.test"}}`, "names no MCP server"},
	} {
		servers, err := Load(testkit.Save(t, c.file, c.text))
		if err == nil {
			err = servers[0].Err
		}
		got := fmt.Sprint(err)
		if p, ok := errors.AsType[*schemas.Problem](err); ok {
			got += p.Hint
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, secret) {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestServersKeepTheirOrderAndSwitches(t *testing.T) {
	for file, text := range map[string]string{
		"c.toml": "[mcp_servers.z]\ncommand = 'x'\n[mcp_servers.a]\ncommand = 'x'\nenabled = false",
		"a.json": `{"mcp": {"allowed": ["z"]}, "mcpServers": {"z": {"command": "x"}, "a": {"command": "x"}}}`,
		"b.json": `{"mcp": {"excluded": ["a"]}, "mcpServers": {"z": {"command": "x"}, "a": {"command": "x"}}}`,
	} {
		if s := load(t, file, text); len(s) != 2 || s[0].Name != "z" || s[0].Disabled || !s[1].Disabled {
			t.Errorf("%s: got %+v", file, s)
		}
	}
}

func TestTheUsersOwnConfigStartsInTheCurrentFolder(t *testing.T) {
	path := testkit.Save(t, ".codex/config.toml", `mcp_servers.a = {command = "x", args = ["main.py"]}`)
	t.Setenv("HOME", filepath.Dir(filepath.Dir(path)))
	t.Chdir(filepath.Dir(testkit.Save(t, "main.py", "")))
	here, _ := os.Getwd()
	if servers, err := Load(path); err != nil || servers[0].File.Cwd != here {
		t.Errorf("got %+v, %v", servers, err)
	}
}

func TestAnUnsetVariableIsEmptyOnlyWhereTheClientMakesItSo(t *testing.T) {
	const text = `{"mcpServers": {"a": {"command": "sh", "env": {"A": "x${UNSET_HERE}"}}}}`
	opened, err := load(t, ".gemini/settings.json", text)[0].Open([]string{"a"})
	if err != nil || opened.Env["A"] != "x" {
		t.Errorf("Gemini CLI: got %+v, %v", opened, err)
	}
	if _, err := load(t, ".mcp.json", text)[0].Open([]string{"a"}); !strings.Contains(fmt.Sprint(err), "is not set") {
		t.Errorf("Claude Code: got %v", err)
	}
}
