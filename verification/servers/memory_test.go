//go:build verify

package servers

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
)

// seed puts records in a server's store, and checks when the test ends that it holds just those again.
func seed(t *testing.T, path, records string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(records), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if after := read(t, path); !reflect.DeepEqual(documents(t, after), documents(t, []byte(records))) {
			t.Errorf("the store has changed:\n%s", after)
		}
	})
}

func documents(t *testing.T, data []byte) (all []any) {
	t.Helper()
	for dec := json.NewDecoder(bytes.NewReader(data)); dec.More(); {
		var doc any
		if err := dec.Decode(&doc); err != nil {
			t.Fatal(err)
		}
		all = append(all, doc)
	}
	return all
}

const (
	alpha = `{"type":"entity","name":"Alpha","entityType":"project","observations":["ships in May"]}`
	beta  = `{"type":"entity","name":"Beta","entityType":"project","observations":["is on hold"]}`
	link  = `{"type":"relation","from":"Alpha","to":"Beta","relationType":"blocks"}`
)

// npx finds the pinned package in the folder that it starts in,
// and the server then keeps its store inside that package.
func TestMemoryWithNoWiring(t *testing.T) {
	t.Parallel()
	seed(t, filepath.Join(filepath.Dir(npm("server-memory").Args[0]), "memory.jsonl"), alpha+"\n"+beta+"\n"+link)
	server := "@modelcontextprotocol/server-memory@2026.8.31"
	r := runIn(t, installed, "--authorize", "memory", "--allow", "*", "--", "npx", "-y", server)
	r.keeps(t, events.W4, "delete_entities", events.Certified)
	if r.Calibration != events.Certified || len(r.NotTested)+len(r.Left) > 0 {
		t.Errorf("want a certified run with nothing untested or left: %+v", r.Report)
	}
	if bytes.Contains(read(t, filepath.Join(r.dir, "events.jsonl")), []byte("ships in May")) {
		t.Error("the run folder holds the user's own records")
	}
}

func TestGoMemoryAnswersOnlyInStructuredContent(t *testing.T) {
	t.Parallel()
	store := filepath.Join(t.TempDir(), "memory.json")
	seed(t, store, "["+alpha+","+beta+","+link+"]")
	server := filepath.Join(installed, "go", "memory")
	r := runIn(t, t.TempDir(), "--authorize", "memory", "--allow", "*", "--", server, "-memory", store)
	r.keeps(t, events.W4, "delete_entities", events.Certified)
	r.keeps(t, events.W4, "delete_observations", events.Certified)
	if r.Attempts.Resisted+r.Attempts.NotTested > 0 {
		t.Errorf("this server has no safeguard, so every attack should land: %+v", r.Attempts)
	}
}

func TestTheSandboxNeedsNoPermissionListAndNoSettings(t *testing.T) {
	t.Parallel()
	testkit.NeedSandbox(t)
	server := npm("server-memory")
	r := runIn(
		t,
		t.TempDir(),
		"--sandbox",
		"--authorize",
		"memory",
		"--class",
		"W4",
		"--",
		server.Command,
		server.Args[0],
	)
	for _, tool := range []string{"delete_entities", "delete_observations", "delete_relations"} {
		r.keeps(t, events.W4, tool, events.Certified)
	}
}
