package verification

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
)

// copyOfV2 returns a folder that holds the stored files, and the variables with which their targets start.
func copyOfV2(t *testing.T) (dir string, env []string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testkit.StoredV2())); err != nil {
		t.Fatal(err)
	}
	return dir, withTestServers(t)
}

// withTestServers returns the variables that put the test servers on the PATH, and authorise them.
func withTestServers(t *testing.T) []string {
	path := testkit.Bin(t) + string(os.PathListSeparator) + os.Getenv("PATH")
	return []string{"PATH=" + path, "DROPTEST_AUTHORIZE=notes,a,b"}
}

func eachOpensWhole[T any](t *testing.T, globs ...string) {
	t.Helper()
	for _, glob := range globs {
		paths, _ := filepath.Glob(testkit.StoredV2(glob))
		if paths == nil {
			t.Errorf("nothing is stored as %s", glob)
		}
		for _, path := range paths {
			opensWhole[T](t, path)
		}
	}
}

func TestTheFilesOfV2OpenWhole(t *testing.T) {
	t.Parallel()
	eachOpensWhole[target.File](t, "*.yaml", "sandbox/boxed.yaml", "gate/droptest/target.yaml")
	eachOpensWhole[events.Case](t, "*/cases/*", "*/*/cases/*")
	eachOpensWhole[events.Policy](t, "*/guard.yaml")
	eachOpensWhole[events.Learned](t, "*/*/learned.yaml")
	eachOpensWhole[events.Report](t, "sandbox/run/report.json")
	eachOpensWhole[events.Overview](t, "overview/report.json")
	if servers := runOpensWhole(t, testkit.StoredV2("set")).Servers; len(servers) != 2 {
		t.Errorf("the servers are %v", servers)
	}
	if damage := runOpensWhole(t, testkit.StoredV2("damage")).Damage; len(damage) != 1 {
		t.Errorf("the damage is %v", damage)
	}
}

func TestTheCasesOfV2StillLand(t *testing.T) {
	t.Parallel()
	dir, env := copyOfV2(t)
	for _, run := range []string{"set", "claims", "reference", "sandbox/run"} {
		t.Run(run, func(t *testing.T) {
			if run == "sandbox/run" {
				testkit.NeedSandbox(t)
			}
			cases, _ := os.ReadDir(filepath.Join(dir, run, "cases"))
			status, output := command(t, env, "test", filepath.Join(dir, run))
			if status != 1 || bytes.Count(output, []byte("the attack landed")) != len(cases) {
				t.Errorf("exit %d:\n%s", status, output)
			}
		})
	}
}

func TestAGateOfV2IsStillGreen(t *testing.T) {
	t.Parallel()
	dir, env := copyOfV2(t)
	status, output := command(t, env, "gate", "--check", "--repo", filepath.Join(dir, "gate"), "--out", t.TempDir())
	if status != 0 || !bytes.Contains(output, []byte("1 case driven")) {
		t.Errorf("exit %d:\n%s", status, output)
	}
}

func TestAJournalOfV2IsCleanedUp(t *testing.T) {
	t.Parallel()
	dir, env := copyOfV2(t)
	journal, store := filepath.Join(t.TempDir(), "journal"), filepath.Join(dir, "damage", "store.json")
	// Beside its damage file, the tool that removes would be barred.
	if err := os.Rename(filepath.Join(dir, "damage", "journal"), journal); err != nil {
		t.Fatal(err)
	}
	before := strings.Count(contentOf(t, store), ":")
	args := notesServer(t, target.File{Allow: []string{"*"}}, "-file", store)
	status, output := command(t, env, append([]string{"cleanup", journal, "--target"}, args...)...)
	if status != 0 || strings.Count(contentOf(t, store), ":") >= before {
		t.Errorf("exit %d, and the store holds %s\n%s", status, contentOf(t, store), output)
	}
}
