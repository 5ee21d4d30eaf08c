package clientconfig

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

func load(t *testing.T, name, text string) []Server {
	t.Helper()
	servers, err := Load(testkit.Save(t, name, text))
	if err != nil {
		t.Fatal(err)
	}
	return servers
}

func TestEntries(t *testing.T) {
	t.Setenv("SET_HERE", "yes")
	for _, c := range []struct{ entry, want string }{
		{
			`{"command": "npx -y 'a b'", "args": [8080, 1.10, true]}`,
			`"command":"npx","args":["-y","a b","8080","1.10","true"]`,
		},
		{
			`{"command": "MODE=dev node", "args": "a.js --fast"}`,
			`"command":"node","args":["a.js","--fast"],"env":{"MODE":"dev"}`,
		},
		{
			`{"command": "/opt/My Tools/bin/server"}`,
			`"command":"/opt/My Tools/bin/server"`,
		},
		{
			`{"command": "/opt/My Tools/node main.js"}`,
			`"command":"/opt/My Tools/node","args":["main.js"]`,
		},
		{
			`{"command": "C:\\Program Files (x86)\\n.exe run C:\\a\\b.js"}`,
			`"command":"C:\\Program Files (x86)\\n.exe","args":["run","C:\\a\\b.js"]`,
		},
		{
			`{"command": "\"C:\\My Tools\\n\" -v"}`,
			`"command":"C:\\My Tools\\n","args":["-v"]`,
		},
		{
			`{"command": "x", "env": {"A": "${env:B}", "C": "${input:api-key}"}}`,
			`"command":"x","env":{"A":"${B}","C":"${API_KEY}"}`,
		},
		{
			`{"command": "x", "env": {"A": "${UNSET:-1}", "B": "${SET_HERE:-no}"}}`,
			`"command":"x","env":{"A":"1","B":"${SET_HERE}"}`,
		},
		{
			`{"command": "x", "env": {"DB": "pg://u:hunter2@db/x", "MAX_TOKENS": 9}}`,
			`"command":"x","env":{"DB":"${DB}","MAX_TOKENS":"9"}`,
		},
		{
			`{"command": "x", "env": {"OPENAI_API_KEY": "hunter2"}}`,
			`"command":"x","env":{"OPENAI_API_KEY":"${S_OPENAI_API_KEY}"}`,
		},
		{
			`{"command": "x", "args": ["a b", "--token", "hunter2", "/data"]}`,
			`"command":"sh","args":["-c","exec x 'a b' --token \"${S_TOKEN}\" \"$@\"","sh","/data"],` +
				`"env":{"S_TOKEN":"${S_TOKEN}"}`,
		},
		{
			`{"command": "x", "args": ["-e", "API_KEY=hunter2"]}`,
			`"command":"sh","args":["-c","exec x -e API_KEY=\"${S_API_KEY}\""],"env":{"S_API_KEY":"${S_API_KEY}"}`,
		},
		{
			`{"command": "x", "env": {"A": "pg://u:pw@db:${PORT}", "B": "pg://u:${PW}@db"}}`,
			`"command":"x","env":{"A":"${A}","B":"pg://u:${PW}@db"}`,
		},
		{
			`{"serverUrl": "https://a.test/sse"}`,
			`"transport":"sse","url":"https://a.test/sse"`,
		},
		{
			`{"type": "streamable-http", "url": "${BASE:-https://a.test}/mcp"}`,
			`"transport":"http","url":"https://a.test/mcp"`,
		},
		{
			`{"url": "https://a.test", "headers": {"Authorization": "Bearer abc"}}`,
			`"transport":"http","url":"https://a.test","headers":{"Authorization":"Bearer ${S_TOKEN}"}`,
		},
		{
			`{"url": "https://u:hunter2@a.test/mcp?key=hunter2"}`,
			`"transport":"http","url":"https://a.test/mcp?key=${S_KEY}","headers":{"Authorization":"Basic ${S_BASIC_AUTH}"}`,
		},
		{
			`{"url": "https://a.test/s/Zm9vYmFy0123456789/mcp"}`,
			`"transport":"http","url":"https://a.test/s/${S_URL_SECRET}/mcp"`,
		},
	} {
		s := load(t, "config.json", `{"mcpServers": {"s": `+c.entry+`}}`)[0]
		if got, _ := json.Marshal(s.File); s.Err != nil || string(got) != `{"family":"s",`+c.want+`}` {
			t.Errorf("%s\n got %s (%v)\nwant %s", c.entry, got, s.Err, c.want)
		}
	}
}

func TestLayouts(t *testing.T) {
	const a = `{"a": {"command": "x"}}`
	const shop = `{"mcpServers": ` + a + `, "disabledMcpServers": ["a"]}`
	for text, want := range map[string]string{
		"\uFEFF// mine\r\n{\"servers\": {\"a\": {\"command\": \"x\",},}, /* end */} // bye": "a",
		`{"editor.tabSize": 2, "mcp": {"servers": ` + a + `}}`:                              "a",
		`{"mcp.servers": ` + a + `}`:                                                        "a",
		`{"mcpServers": {"a,b": {"command": "x", "disabled": true}}}`:                       "a-b(off)",
		`{"mcpServers": ` + a + `, "projects": {"/p/shop": ` + shop + `}}`:                  "a a@shop(off)",
	} {
		var names []string
		for _, s := range load(t, "config.json", text) {
			if s.Disabled {
				s.Name += "(off)"
			}
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWorkspaceFolder(t *testing.T) {
	f := load(t, "my app/.vscode/mcp.json", `{"servers": {"a": {"command": "node ${workspaceFolder}/main.js"}}}`)[0].File
	if filepath.Base(f.Cwd) != "my app" || !slices.Equal(f.Args, []string{f.Cwd + "/main.js"}) {
		t.Errorf("got %+v", f)
	}
}

func TestBrokenEntryKeepsTheOthers(t *testing.T) {
	servers := load(t, "c.json", `{"servers": {
"a": {"command": "x", "env": 5},
"b": {"url": "nowhere"},
"c": {"command": "x"}}}`)
	for i, want := range []string{"c.json:2:30: env must be an object", "c.json:3:1: transport http needs"} {
		if _, err := servers[i].Open([]string{"a", "b"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if servers[2].Err != nil {
		t.Error(servers[2].Err)
	}
}

func TestSyntaxErrorQuotesNothing(t *testing.T) {
	_, err := Load(testkit.Save(t, "c.json", "{\n  \"token\": \"C:\\hunter2\"}"))
	p, ok := errors.AsType[*schemas.Problem](err)
	if !ok || !strings.HasSuffix(p.Error(), ":2:12: this is not valid JSON") || p.Hint != backslashHint {
		t.Errorf("got %#v", err)
	}
}

func TestOpen(t *testing.T) {
	t.Setenv("DROPTEST_API_KEY", "ours-and-not-theirs")
	servers := load(t, "c.json", `{"servers": {
		"a": {"command": "go", "args": ["--token", "first-secret"], "env": {"PASSWORD": "second-secret"}},
		"b": {"command": "go", "args": ["${DROPTEST_API_KEY}"], "env": {"PASSWORD": "third-secret"}}}}`)
	_, err := servers[0].Open([]string{"b"})
	if err == nil || !strings.Contains(err.Error(), `c.json:2:3: target "a" is not authorised`) {
		t.Errorf("unauthorised: got %v", err)
	}
	opened, err := servers[0].Open([]string{"a"})
	if err != nil {
		t.Fatal(err)
	}
	if opened.Command != "go" || opened.Args[1] != "first-secret" || opened.Env["PASSWORD"] != "second-secret" {
		t.Fatalf("got %+v", opened)
	}
	if got := redact.Text("first-secret second-secret"); strings.Contains(got, "secret") {
		t.Errorf("the redactor lets %q through", got)
	}
	if got := servers[1].File.Env["PASSWORD"]; got != "${B_PASSWORD}" {
		t.Errorf("two secrets share the variable %s", got)
	}
	if _, err := servers[1].Open([]string{"b"}); err == nil || !strings.Contains(err.Error(), "droptest's own key") {
		t.Errorf("own key: got %v", err)
	}
}

func TestWhatIsTakenForASecret(t *testing.T) {
	for _, c := range []struct {
		key, value string
		want       bool
	}{
		{"API_TOKEN", "abc", true},
		{"API_TOKEN", "${OTHER}", false},
		{"USE_TOKEN", "true", false},
		{"DB_PASSWORD", "123", true},
		{"DB_PASSWORD", "1", false},
		{"TOKEN_FILE", "./token", false},
		{"TOKEN_FILE", "/etc/app/token", false},
		{"TOKEN_FILE", `C:\app\token`, false},
		{"SIGNATURE", "/Zm9vYmFy0123456789/x", true},
		{"ID", "123e4567-e89b-12d3-a456-426614174000", true},
		{"WORD", "internationalisation", false},
		{"IMAGE", "app@sha256:0123456789abcdef0123", false},
		{"REMOTE", "ssh://git@host.test/repo", false},
		{"REMOTE", "https://login@host.test/repo", true},
		{"NOTE", "see a-secret-already-seen", true},
	} {
		v := vault{secrets: map[string]string{"A": "a-secret-already-seen"}}
		if got := v.isSecret(c.key, c.value); got != c.want {
			t.Errorf("%s=%s: got %v", c.key, c.value, got)
		}
	}
}

func TestMistakesInAnEntry(t *testing.T) {
	for entry, want := range map[string]string{
		`"x"`:                                    "a server must be an object",
		`{}`:                                     "does not say how to reach it",
		`{"type": "ws", "url": "ws://a.test"}`:   "does not speak this transport",
		`{"command": " "}`:                       "the command is empty",
		`{"command": "a | b"}`:                   "needs a shell",
		`{"command": "x", "args": {}}`:           "args must be a list",
		`{"command": "x", "args": [[]]}`:         "each item of args must be a single value",
		`{"command": "C:\tools"}`:                "holds a control character",
		`{"command": "x", "args": ["${cmd:a}"]}`: "only its client can fill in",
		`{"command": "${NOT_SET_HERE}/x"}`:       "${NOT_SET_HERE} is not set",
		`{"command": "x", "cwd": "${MY_TOKEN}"}`: "cannot be part of a path",
	} {
		s := load(t, "c.json", `{"servers": {"s": `+entry+`}}`)[0]
		if s.Err == nil || !strings.Contains(s.Err.Error(), want) || s.File.Command != "" {
			t.Errorf("%s: got %v, want %s", entry, s.Err, want)
		}
	}
}

func TestAFileWithoutServersIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "give a client's config",
		"```json\n{}\n```":                 "remove the Markdown fence",
		`{"editor.tabSize": 2}`:            `under "mcpServers", "servers"`,
		strings.Repeat("[", maxBrackets+1): "the file you meant",
	} {
		_, err := Load(testkit.Save(t, "c.json", text))
		if p, ok := errors.AsType[*schemas.Problem](err); !ok || !strings.Contains(p.Hint, want) {
			t.Errorf("%.30q: got %#v, want the hint %s", text, err, want)
		}
	}
}

func TestAnInputGivesItsDefaultUnlessItIsAPassword(t *testing.T) {
	env := load(t, "c.json", `{
		"inputs": [{"id": "app-region", "default": "eu"}, {"id": "app-pin", "default": "1234", "password": true}],
		"servers": {"a": {"command": "x", "env": {"A": "${input:app-region}", "B": "${input:app-pin}"}}}}`)[0].File.Env
	if env["A"] != "eu" || env["B"] != "${APP_PIN}" {
		t.Errorf("got %v", env)
	}
}

func TestFromTargetLeavesItsArgumentAlone(t *testing.T) {
	f := target.File{Family: "app", OAuth: &target.OAuth{ClientSecret: "fourth-secret"}}
	if got := FromTarget(f).File.OAuth.ClientSecret; got != "${APP_CLIENT_SECRET}" {
		t.Errorf("got %s", got)
	}
	if f.OAuth.ClientSecret != "fourth-secret" || redact.Text("fourth-secret") != redact.Mask {
		t.Error("the caller's file changed, or the redactor was not told")
	}
}
