package clientconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A client is a program that keeps MCP servers in its settings, with its own rules for reading them.
type client struct {
	name   string
	folder string // holds its settings, in a project or in the home folder

	// expand replaces the client's variables in a value, and spells those of the environment as ${VAR}.
	expand       func(e *entry, n node, text string) string
	unsetIsEmpty bool          // an unset variable in env is no mistake
	timeoutUnit  time.Duration // of "timeout"; zero if that is not read
}

var (
	// Claude Desktop, Claude Code, Cursor and VS Code are read alike: their spellings do not clash.
	common   = client{expand: (*entry).expandBraces}
	codex    = client{name: "Codex", folder: ".codex", expand: (*entry).expandNothing}
	zed      = client{name: "Zed", folder: ".zed", expand: (*entry).expandNothing, timeoutUnit: time.Second}
	gemini   = client{"Gemini CLI", ".gemini", (*entry).expandDollars, true, time.Millisecond}
	opencode = client{"opencode", ".opencode", (*entry).expandOpencode, true, time.Millisecond}
)

// clientOf tells a config's client by its keys. Gemini CLI's are like the others', so it also goes by the file's place.
func clientOf(path string, root node) client {
	mcp, folder, file := root.get("mcp"), filepath.Base(filepath.Dir(path)), filepath.Base(path)
	inGeminisPlace := folder == gemini.folder || folder == "gemini-cli" || file == "gemini-extension.json"
	hasGeminisKeys := !mcp.get("allowed", "excluded").absent() ||
		slices.ContainsFunc(root.get("mcpServers").members(), func(m member) bool { return !m.get("httpUrl").absent() })
	switch {
	case !root.get(codexServers).absent():
		return codex
	case !root.get(zedServers).absent():
		return zed
	case strings.HasPrefix(file, "opencode.json"), slices.ContainsFunc(opencodeServers(root), isOpencodeServer):
		return opencode
	case inGeminisPlace, hasGeminisKeys:
		return gemini
	}
	return common
}

const (
	codexServers = "mcp_servers"
	zedServers   = "context_servers"
)

// opencodeServers lists the entries under "mcp", or under "mcp.servers" as in opencode's second version.
func opencodeServers(root node) []member {
	mcp := root.get("mcp")
	if nested := mcp.get("servers"); nested.kind() == '{' && !isServer(member{node: nested}) {
		return nested.members()
	}
	return mcp.members()
}

func isOpencodeServer(m member) bool {
	isLocal := m.get("type").is("local") && m.get("command").kind() == '['
	return isLocal || m.get("type").is("remote")
}

func isServer(m member) bool {
	way := m.get("command", "url")
	return !way.absent() && way.kind() != '{'
}

// flatServers lists the entries of a file that has nothing but servers at its top, as a plugin's .mcp.json does.
func flatServers(path string, root node) []member {
	entries := slices.DeleteFunc(root.members(), func(m member) bool { return m.key == "$schema" })
	hasOtherSettings := slices.ContainsFunc(entries, func(m member) bool { return m.kind() != '{' })
	isAnotherKindOfFile := hasOtherSettings && filepath.Base(path) != ".mcp.json"
	if isAnotherKindOfFile || !slices.ContainsFunc(entries, isServer) {
		return nil
	}
	return entries
}

// A workspace is the folder that a config's relative paths start in.
type workspace struct {
	dir     string
	project bool // the client starts its servers there
}

// workspaceOf returns the project that a config belongs to. The user's own config of a client that works in
// whichever folder it is started in belongs to the current one.
func (c client) workspaceOf(path string) workspace {
	dir, file := filepath.Dir(path), filepath.Base(path)
	if here, err := os.Getwd(); err == nil && c.keepsUsersSettingsIn(dir) {
		return workspace{dir: here}
	}
	if slices.Contains([]string{".vscode", ".cursor", ".claude-plugin", c.folder}, filepath.Base(dir)) {
		return workspace{filepath.Dir(dir), true}
	}
	isAtTheTop := file == ".mcp.json" || filepath.Ext(file) == ".code-workspace" ||
		strings.HasPrefix(file, "opencode.json")
	return workspace{dir, isAtTheTop}
}

func (c client) keepsUsersSettingsIn(dir string) bool {
	if c.folder == "" {
		return false
	}
	// A folder that is not known leaves a relative path, which matches nothing.
	home, _ := os.UserHomeDir()
	settings, _ := os.UserConfigDir()
	name := strings.TrimPrefix(c.folder, ".")
	places := []string{
		filepath.Join(home, c.folder), filepath.Join(home, ".config", name), filepath.Join(settings, name),
		filepath.Clean(os.Getenv("CODEX_HOME")),
	}
	return slices.ContainsFunc(places, func(place string) bool { return strings.EqualFold(place, dir) })
}
