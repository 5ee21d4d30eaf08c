//go:build verify

package servers

import (
	"os/exec"
	"path/filepath"

	"github.com/droptest/droptest/internal/testkit"
)

// conformance returns a command of the official MCP conformance suite.
func conformance(args ...string) *exec.Cmd {
	loader := filepath.Join(testkit.Root(), "verification", "servers", "testdata", "node20.mjs")
	return exec.Command("node", append([]string{"--import", loader}, npm("conformance", args...).Args...)...)
}
