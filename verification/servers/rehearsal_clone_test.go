//go:build verify && backends

package servers

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

func TestTheStartPageFromAClone(t *testing.T) {
	t.Parallel()
	clone, bin := filepath.Join(t.TempDir(), "droptest"), t.TempDir()
	const install = `git clone -q "$1" "$2"; cd "$2"; GOBIN=$3 go install ./...`
	if output, err := exec.Command("sh", "-ec", install, "sh", testkit.Root(), clone, bin).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	followStartPage(t, clone, bin)
}
