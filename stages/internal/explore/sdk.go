package explore

import (
	"debug/buildinfo"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

// goSDKs are the MCP libraries for Go that have a sketch, with the module of each.
var goSDKs = []struct{ name, module string }{
	{"go-sdk", "github.com/modelcontextprotocol/go-sdk"},
	{"mcp-go", "github.com/mark3labs/mcp-go"},
}

// fastMCP is the Python library of that name, and the key under which it signs each tool's _meta.
const fastMCP = "fastmcp"

// noteSDK records the server's MCP library, for the sketches in fix advice, where its language has several.
// The target's `framework` comes first, then what the server says of itself, then what it is built from.
func noteSDK(cell *events.Cell, t *target.Target, surface events.Surface) {
	framework := strings.ToLower(t.Framework)
	saysOtherwise := cell.Language != "python" && namesLanguage(framework)
	switch {
	case strings.Contains(framework, fastMCP) && !saysOtherwise:
		cell.SDK = fastMCP
	case slices.ContainsFunc(surface.Tools, signedByFastMCP) && !saysOtherwise:
		cell.Language, cell.SDK = "python", fastMCP
	case cell.Language == "go":
		cell.SDK = goSDKOf(t)
	}
}

func namesLanguage(framework string) bool {
	for _, language := range languages {
		if language.signs.MatchString(framework) {
			return true
		}
	}
	return false
}

func signedByFastMCP(raw json.RawMessage) bool {
	var tool struct {
		Meta map[string]json.RawMessage `json:"_meta"`
	}
	return json.Unmarshal(raw, &tool) == nil && tool.Meta[fastMCP] != nil
}

// goSDKOf looks in `framework`, then among the modules of the program, then in the go.mod beside the target file.
func goSDKOf(t *target.Target) string {
	for _, sdk := range goSDKs {
		if strings.Contains(strings.ToLower(t.Framework), sdk.name) {
			return sdk.name
		}
	}
	manifest, _ := os.ReadFile(filepath.Join(t.Dir, "go.mod")) // without one, it is no clue
	for _, clue := range []string{modulesOf(t), string(manifest)} {
		for _, sdk := range goSDKs {
			if strings.Contains(clue, sdk.module) {
				return sdk.name
			}
		}
	}
	return ""
}

// modulesOf returns the build information of the target's program as text, if it is a Go program.
func modulesOf(t *target.Target) string {
	program, err := t.Program()
	if err != nil {
		return ""
	}
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return ""
	}
	return info.String()
}
