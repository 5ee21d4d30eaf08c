//go:build verify

package servers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

func TestTheAdapterInTheDocsShowsWhatItsProgramDoes(t *testing.T) {
	for _, c := range []struct {
		name, old, with string
		status          int
		want            string
	}{
		{"as written", "", "", 0, `"claim": "own-control"`},
		{"the answer is ignored", `[ "$answer" = y ]`, "true", 1, `"proof": "effect-confirmed"`},
		{"nothing can be deleted", `rm "$note"`, "false", 3, `"outcome": "not_tested"`},
		{"the program is broken", "case $2", "exit 1; case $2", 3, `"outcome": "not_tested"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := testkit.NewExample(t, "docs/extending.md", "Adapters")
			if err := os.CopyFS(e.Dir, os.DirFS(filepath.Join(testkit.Root(), "docs", "adapter"))); err != nil {
				t.Fatal(err)
			}
			e.Edit("notes.sh", c.old, c.with)
			e.Run(c.status, e.Commands)
			if !strings.Contains(e.Read("run/report.json"), c.want) {
				t.Errorf("no %s in:\n%s", c.want, e.Read("run/report.json"))
			}
		})
	}
}
