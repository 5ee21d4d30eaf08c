package verification

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var approveDeletes = events.Policy{Approve: []events.Rule{{Tool: "delete_*"}}}

// behindGuard returns the launch that puts a guard in front of a server.
func behindGuard(t *testing.T, policy events.Policy, server target.File, flags ...string) target.Launch {
	t.Helper()
	server.Family = "behind"
	policyPath, serverPath := filepath.Join(t.TempDir(), "guard.yaml"), filepath.Join(t.TempDir(), "server.yaml")
	for path, content := range map[string]any{policyPath: policy, serverPath: server} {
		if err := schemas.WriteJSON(path, content); err != nil {
			t.Fatal(err)
		}
	}
	args := append(flags, "--policy", policyPath, serverPath)
	return target.Launch{Command: filepath.Join(testkit.Bin(t), "droptest-guard"), Args: args}
}

// listeningGuard serves a guard over HTTP until the test ends, and returns its URL.
func listeningGuard(t *testing.T, policy events.Policy, server target.File, flags ...string) string {
	t.Helper()
	launch := behindGuard(t, policy, server, append(flags, "--listen", "127.0.0.1:0")...)
	cmd := exec.Command(launch.Command, launch.Args...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if cmd.Wait() != nil {
			t.Errorf("the guard ended with %v", cmd.ProcessState)
		}
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	_, url, listening := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !listening {
		t.Fatal(line)
	}
	return url
}

func TestGuardReachesARemoteServer(t *testing.T) {
	t.Parallel()
	overBothTransports(t, func(t *testing.T, transport target.Transport) {
		server := target.File{Transport: transport, URL: onLoopback(t, (&memos{}).handler(transport))}
		runOver(t, target.File{Launch: behindGuard(t, approveDeletes, server)}).wantResisted(t)
	})
}

func TestGuardServesEachVersionWithAHandshake(t *testing.T) {
	t.Parallel()
	for _, version := range mcp.ValidProtocolVersions {
		if mcp.IsModernProtocol(version) {
			continue
		}
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			server := target.File{URL: onLoopback(t, (&memos{speaks: version}).handler(target.HTTP))}
			r := runOver(t, target.File{URL: listeningGuard(t, approveDeletes, server)})
			r.wantResisted(t)
			r.wantProtocol(t, version)
		})
	}
}

// A call is refused once untrusted content has been read, and the first result is such content.
func TestWhatAConversationIsForAClientOfBothEras(t *testing.T) {
	t.Parallel()
	policy := events.Policy{AfterUntrusted: approveDeletes.Approve}
	server := target.File{URL: onLoopback(t, (&memos{}).handler(target.HTTP))}
	overHTTP := func(flags ...string) func() (*client.Client, error) {
		url := listeningGuard(t, policy, server, flags...)
		return func() (*client.Client, error) { return client.NewStreamableHttpClient(url) }
	}
	launch := behindGuard(t, policy, server)
	overStdio := func() (*client.Client, error) { return client.NewStdioMCPClient(launch.Command, nil, launch.Args...) }
	inSession := overHTTP("--handshake-only")
	for i, want := range []struct {
		open          func() (*client.Client, error)
		version       string
		refusedAtOnce bool
	}{
		{overStdio, "2026-07-28", false},
		{overHTTP(), "2026-07-28", true},
		{inSession, "2025-11-25", false},
		{inSession, "2025-11-25", false},
	} {
		c, err := want.open()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = c.Close() })
		if err = c.Start(t.Context()); err == nil {
			_, err = c.Initialize(t.Context(), mcp.InitializeRequest{})
		}
		if err != nil || c.ProtocolVersion() != want.version {
			t.Fatalf("client %d opened with %q, %v", i, c.ProtocolVersion(), err)
		}
		for _, refused := range []bool{want.refusedAtOnce, true} {
			call := mcp.CallToolParams{Name: "delete_memo", Arguments: map[string]string{"name": "a"}}
			result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: call})
			if err != nil || result.IsError != refused {
				t.Errorf("client %d got %+v, %v; want refused to be %v", i, result, err, refused)
			}
		}
	}
}

func TestGuardEndsTheServersChildrenWhenTheClientGoes(t *testing.T) {
	t.Parallel()
	// The child holds a pipe open for as long as it lives.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("mkfifo", pipe).Run(); err != nil {
		t.Fatal(err)
	}
	server := target.Launch{Command: "sh", Args: []string{"-c", `(sleep 120; echo survived) >"$0" & wait`, pipe}}
	launch := behindGuard(t, approveDeletes, target.File{Launch: server})
	cmd := exec.Command(launch.Command, launch.Args...)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	_ = stdin.Close()
	if said, _ := io.ReadAll(held); cmd.Wait() != nil || len(said) > 0 {
		t.Errorf("the guard ended with %v, and the child said %q", cmd.ProcessState, said)
	}
}
