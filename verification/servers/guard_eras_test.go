//go:build verify

package servers

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
)

// guardCommand returns the command line of a guard under which one tool needs approval.
func guardCommand(t *testing.T, tool string, server ...string) []string {
	policy := put(t, t.TempDir(), "guard.yaml", "approve: [{tool: "+tool+"}]")
	return append([]string{filepath.Join(testkit.Bin(t), "droptest"), "guard", "--policy", policy}, server...)
}

// listeningGuard starts a guard over HTTP, and returns its URL.
func listeningGuard(t *testing.T, command []string) string {
	return urlAt(serve(t, func(port string) *exec.Cmd {
		return exec.Command(command[0], slices.Insert(slices.Clone(command[1:]), 1, "--listen", "127.0.0.1:"+port)...)
	}))
}

func urlAt(port string) string { return "http://127.0.0.1:" + port + "/mcp" }

// Each SDK's default client declines a removal and then approves it. Python's two open in the stateless era, over
// HTTP. TypeScript's opens with the handshake, over stdio, and is tried once more with the stateless era switched on.
func TestDefaultClientsWorkThroughTheGuard(t *testing.T) {
	t.Parallel()
	source := string(read(t, filepath.Join(sketched, "typescript", "client.mts")))
	switchedOn := strings.Replace(source, "{ capabilities:", `{ versionNegotiation: { mode: "auto" }, capabilities:`, 1)
	handshaking, discovering := compileTypeScript(t, source), compileTypeScript(t, switchedOn)
	older := pythonServer("python")(t, string(read(t, filepath.Join(sketched, "python-1", "asks_mcp1.py"))))
	newer := typeScriptServer(t, string(read(t, filepath.Join(sketched, "typescript", "asks.mts"))))

	for _, c := range []struct {
		name    string
		server  target.Launch
		env     map[string]string
		guarded string // the tool that the guard asks about
	}{
		{"the guard asks for a handshake server", older, nil, "delete_note"},
		{"a handshake server asks", older, map[string]string{"ASKS": "1"}, "other"},
		{"the guard asks for a stateless server", newer, map[string]string{"STATELESS_ONLY": "1"}, "delete_note"},
		{"a stateless server asks", newer, map[string]string{"STATELESS_ONLY": "1", "ASKS": "1"}, "other"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.server.Env = c.env
			guard := guardCommand(t, c.guarded, "--url", urlAt(listen(t, c.server)))
			listening := target.File{URL: listeningGuard(t, guard)}
			checkClientAt(t, "2026-07-28", pythonClient("client_mcp.py")(t, listening))
			checkClientAt(t, "2026-07-28", pythonClient("client_fastmcp.py")(t, listening))
			checkClientAt(t, "2025-11-25", exec.Command("node", append([]string{handshaking}, guard...)...))
			checkClientAt(t, "2026-07-28", exec.Command("node", append([]string{discovering}, guard...)...))
		})
	}
	// It takes initialize, but can ask only in the stateless era.
	t.Run("the TypeScript SDK's default server asks", func(t *testing.T) {
		t.Parallel()
		server := newer
		server.Env = map[string]string{"ASKS": "1"}
		guard := guardCommand(t, "other", "--url", urlAt(listen(t, server)))
		checkClientAt(t, "2026-07-28", exec.Command("node", append([]string{discovering}, guard...)...))
	})
}

// checkClientAt is checkOwnClient for a client that must not have fallen back to another version.
func checkClientAt(t *testing.T, version string, client *exec.Cmd) {
	t.Helper()
	if got := checkOwnClient(t, client); got != version {
		t.Errorf("%s spoke %s, want %s", client, got, version)
	}
}
