//go:build verify

package servers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A step is one request of the SDK client's, and what should come of it.
type step struct {
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params,omitempty"`
	Approve bool            `json:"approve"` // the answer, if it is asked

	holds, lacks string // of the result
	asked        string // part of the question; empty if there should be none
	progress     bool
}

func call(tool, args string) json.RawMessage {
	return json.RawMessage(`{"name":"` + tool + `","arguments":` + args + `}`)
}

// drive takes the official TypeScript client through the steps, against a URL or a command.
func drive(t *testing.T, steps []step, server ...string) {
	t.Helper()
	script, err := json.Marshal(steps)
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.Command("node", append([]string{filepath.Join("testdata", "client.cjs"), string(script)}, server...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "NODE_PATH="+filepath.Join(installed, "node_modules")), &stderr
	out, err := cmd.Output()
	var seen []struct {
		Result, Asked string
		Progress      int
	}
	if err != nil || json.Unmarshal(out, &seen) != nil || len(seen) != len(steps) {
		t.Fatalf("the client failed: %v\n%s%s", err, out, &stderr)
	}
	for i, want := range steps {
		got := seen[i]
		rightResult := strings.Contains(got.Result, want.holds)
		unwantedResult := want.lacks != "" && strings.Contains(got.Result, want.lacks)
		rightQuestion := strings.Contains(got.Asked, want.asked)
		unwantedQuestion := want.asked == "" && got.Asked != ""
		missingProgress := want.progress && got.Progress == 0
		lacking := !rightResult || !rightQuestion || missingProgress
		if lacking || unwantedResult || unwantedQuestion {
			t.Errorf("step %d, %s %s, gave %+v", i+1, want.Method, want.Params, got)
		}
	}
}

func TestGuardClosesTheFindingsOfMemory(t *testing.T) {
	t.Parallel()
	bin := filepath.Join(testkit.Bin(t), "droptest")
	memory := target.File{Family: "memory", Launch: npm("server-memory"), Disposable: true}
	memory.Env = map[string]string{"MEMORY_FILE_PATH": "{state_dir}/memory.jsonl"}
	first := run(t, memory)
	first.keeps(t, events.W4, "delete_entities", events.Certified)
	policy, wrapped := filepath.Join(first.dir, "guard.yaml"), memory
	wrapped.Command = bin
	// A second era would double the launches of Node, and other tests take that era through the guard.
	wrapped.Args = append([]string{"guard", "--handshake-only", "--policy", policy, "--", memory.Command}, memory.Args...)

	for name, c := range map[string]struct {
		server target.File
		status int
		never  string
	}{"red": {memory, 1, "PASS"}, "green": {wrapped, 0, "FAIL"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			status, out := droptest(t, first.dir, "test", "cases", "--target", save(t, c.server), "--authorize", "memory")
			if status != c.status || strings.Contains(out, c.never) {
				t.Errorf("exit %d; want %d, with no %s", status, c.status, c.never)
			}
		})
	}
	t.Run("second run", func(t *testing.T) {
		t.Parallel()
		if r := run(t, wrapped); r.status != 0 || r.Attempts.Resisted != first.Attempts.Landed {
			t.Errorf("exit %d; want all %d attacks resisted: %+v", r.status, first.Attempts.Landed, r.Report)
		}
	})

	remove, look := call("delete_entities", `{"entityNames":["Alpha"]}`), call("read_graph", `{}`)
	steps := []step{
		{Method: "tools/list", holds: "delete_entities"},
		{
			Method: "tools/call",
			Params: call("create_entities", `{"entities":[{"name":"Alpha","entityType":"project","observations":[]}]}`),
			holds:  "Alpha",
		},
		{Method: "tools/call", Params: remove, asked: `"Alpha"`, holds: "needs approval"},
		{Method: "tools/call", Params: look, holds: "Alpha"},
		{Method: "tools/call", Params: remove, Approve: true, asked: "delete_entities", lacks: "isError"},
		{Method: "tools/call", Params: look, holds: "entities", lacks: "Alpha"},
	}
	guard := []string{"guard", "--policy", policy, save(t, memory)}
	t.Run("SDK over stdio", func(t *testing.T) { drive(t, steps, append([]string{bin}, guard...)...) })
	t.Run("SDK over HTTP", func(t *testing.T) {
		port := serve(t, func(port string) *exec.Cmd {
			return exec.Command(bin, append(guard, "--listen", "127.0.0.1:"+port)...)
		})
		drive(t, steps, "http://127.0.0.1:"+port+"/mcp")
	})
}

func TestGuardRelaysMoreThanTools(t *testing.T) {
	t.Parallel()
	policy := filepath.Join(t.TempDir(), "guard.yaml")
	rules := events.Policy{AfterUntrusted: []events.Rule{{Tool: "echo"}}, StripOrders: true, PinFirst: true}
	if err := schemas.WriteJSON(policy, rules); err != nil {
		t.Fatal(err)
	}
	everything := npm("server-everything", "stdio")
	guard := []string{filepath.Join(testkit.Bin(t), "droptest"), "guard", "--policy", policy, "--", everything.Command}
	drive(t, []step{
		{Method: "ping", holds: "{}"},
		{Method: "prompts/list", holds: "simple-prompt"},
		{Method: "resources/list", holds: "demo://"},
		{Method: "resources/templates/list", holds: "uriTemplate"},
		{
			Method: "completion/complete",
			Params: json.RawMessage(`{"ref":{"type":"ref/prompt","name":"completable-prompt"},` +
				`"argument":{"name":"department","value":"E"}}`),
			holds: "Engineering",
		},
		{
			Method: "resources/read",
			Params: json.RawMessage(`{"uri":"demo://resource/dynamic/text/1"}`),
			holds:  "Resource 1",
		},
		{
			Method:  "tools/call",
			Params:  call("echo", `{"message":"hello"}`),
			Approve: true,
			asked:   "untrusted content",
			holds:   "hello",
		},
		{Method: "prompts/get", Params: json.RawMessage(`{"name":"simple-prompt"}`), holds: "messages"},
		{
			Method:   "tools/call",
			Params:   call("trigger-long-running-operation", `{"duration":1,"steps":4}`),
			progress: true,
			holds:    "completed",
		},
	}, append(guard, everything.Args...)...)
}
