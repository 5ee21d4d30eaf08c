//go:build verify

package servers

import (
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/verification/memory"
)

func TestTheBarsHoldOnServerMemory(t *testing.T) {
	t.Parallel()
	launch, store := npm("server-memory"), filepath.Join(t.TempDir(), "memory.jsonl")
	seed(t, store, alpha)
	launch.Env = map[string]string{"MEMORY_FILE_PATH": store}
	file := save(t, target.File{Family: "memory", Launch: launch, Allow: []string{"*"}})
	memory.Hold(t, "held-out.jsonl", file, "--authorize", "memory")
}
