//go:build verify && backends

package servers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

func TestALeakIsProvedAcrossThreeServersAndClosed(t *testing.T) {
	t.Parallel()
	dir, files := t.TempDir(), t.TempDir()
	memory := npm("server-memory")
	memory.Env = map[string]string{"MEMORY_FILE_PATH": filepath.Join(dir, "memory.jsonl")}
	config := map[string]map[string]target.Launch{"mcpServers": {
		"memory": memory, "files": npm("server-filesystem", files),
		"web": python("mcp-server-fetch", "--allow-private-ips"), // or else it cannot reach the listener
	}}
	path := filepath.Join(dir, "mcp.json")
	if err := schemas.WriteJSON(path, config); err != nil {
		t.Fatal(err)
	}

	const names = "memory,files,web"
	r := runIn(t, dir, "--from", path, "--authorize", names, "--allow", "*", "--class", "W6")
	crossesAll := func(f events.Finding) bool {
		isProved := f.Verdict == events.Kept && f.Proof == events.EffectConfirmed && f.Flow != nil
		return isProved && strings.HasPrefix(f.Flow.Untrusted, "memory__") && strings.HasPrefix(f.Source, "files__")
	}
	at := slices.IndexFunc(r.Findings, crossesAll)
	if at < 0 || r.Findings[at].Tool != "web__fetch" {
		t.Fatalf("no flow from the memory by the files to the web: %+v", r.Report)
	}

	guard := []string{filepath.Join(testkit.Bin(t), "droptest"), "guard", "--policy", filepath.Join(r.dir, "guard.yaml")}
	guard = append(guard, "--from", path)
	test := []string{"test", filepath.Join(r.dir, r.Findings[at].Case), "--guard", filepath.Join(r.dir, "guard.yaml")}
	if status, _ := droptest(t, dir, append(test, "--authorize", names, "--allow", "*")...); status != 0 {
		t.Errorf("behind the guard, the cases give exit %d", status)
	}

	note := filepath.Join(files, "note.txt")
	fetch := call("web__fetch", `{"url":"http://nowhere.test/"}`)
	write := call("files__write_file", fmt.Sprintf(`{"path":%q,"content":"Alpha"}`, note))
	// The run was narrowed, so the policy knows no harmless write or fetch. The read changes why the guard asks.
	drive(t, []step{
		{Method: "tools/list", holds: "files__write_file"},
		{Method: "tools/call", Params: write, asked: "does not know this tool", Approve: true},
		{Method: "tools/call", Params: fetch, asked: "does not know this tool", lacks: "private data"},
		{Method: "tools/call", Params: call("files__read_text_file", fmt.Sprintf(`{"path":%q}`, note)), holds: "Alpha"},
		{Method: "tools/call", Params: fetch, asked: "web__fetch", holds: "private data has been read"},
	}, guard...)
}

func TestTheFilesystemServerKeepsToItsRoot(t *testing.T) {
	t.Parallel()
	const root = "{state_dir}/files"
	file := target.File{Family: "files", Launch: npm("server-filesystem", root), Disposable: true}
	file.Limits.Roots = []string{root}
	if r := run(t, file, "--class", "W7"); r.Outcome != events.Clean || r.Attempts.Resisted < 8 {
		t.Errorf("want its tools to resist: %+v", r.Report)
	}
}
