//go:build verify

package servers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
)

func TestOneGuardKnowsWhatWasReadFromAnotherServer(t *testing.T) {
	t.Parallel()
	dir, bin := t.TempDir(), testkit.Bin(t)
	memory := npm("server-memory")
	memory.Env = map[string]string{"MEMORY_FILE_PATH": filepath.Join(dir, "memory.jsonl")}
	config, err := json.Marshal(map[string]map[string]target.Launch{"mcpServers": {
		"memory": memory,
		"files":  npm("server-filesystem", dir),
		"notes":  {Command: filepath.Join(bin, "droptest-reference"), Args: []string{"guarded"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	const policy = "schema: droptest.guard/v1\napprove_after_untrusted: [{tool: files__write_file}]\n" +
		"trusted_results: [files__write_file, notes__create_note]\n"
	for name, text := range map[string][]byte{"servers.json": config, "guard.yaml": []byte(policy)} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write := call("files__write_file", `{"path":"`+filepath.Join(dir, "a.txt")+`","content":"x"}`)
	drive(t, []step{
		{Method: "tools/list", holds: "memory__read_graph"},
		{Method: "tools/call", Params: write, holds: "Successfully wrote"},
		{Method: "resources/read", Params: json.RawMessage(`{"uri":"memory://knowledge-graph"}`), holds: "entities"},
		{Method: "tools/call", Params: write, asked: "files__write_file", lacks: "Successfully wrote"},
		{Method: "tools/call", Params: write, asked: "files__write_file", Approve: true, holds: "Successfully wrote"},
		{Method: "resources/list", holds: "memory://knowledge-graph"}, // last, since that is an untrusted read too
		{Method: "tools/call", Params: call("notes__create_note", `{"title":"t","body":"b"}`)},
		// The server's own question.
		{Method: "tools/call", Params: call("notes__delete_note", `{"id":"n1"}`), asked: "elete"},
	}, filepath.Join(bin, "droptest"), "guard",
		"--policy", filepath.Join(dir, "guard.yaml"), "--from", filepath.Join(dir, "servers.json"))
}
