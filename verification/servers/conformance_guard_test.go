//go:build verify

package servers

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The checks that the guard is known to miss, with the reasons.
var (
	// In the handshake era.
	notResumable = map[string]string{
		"server-sse-priming-event": "a warning: the guard's own streams cannot be resumed",
		"server-sse-retry-field":   "a warning: the guard's own streams cannot be resumed",
	}
	// In the stateless era, in front of a server that has only the handshake.
	lostInTranslation = map[string]string{
		"sep-2322-elicitation-incomplete":   "it wants the test server's name for a question, and that era has no names",
		"sep-2322-ignore-unexpected-params": "a warning: it answers by that name before it has been asked",
		"sep-2322-multiple-inputs-incomplete": "the server's questions are separate requests, " +
			"and reach the client one at a time",
		"sep-2575-server-rejects-undeclared-capability": "the server sees the session's capabilities, not the request's",
		"sep-2575-missing-capability-http-400":          "the server sees the session's capabilities, not the request's",
		"sep-2575-http-server-method-not-found-404":     "the server refuses an unknown method with no JSON-RPC error",
	}
)

// The suite's server scenarios are run against the guard, with the Go SDK's conformance server behind it.
// That is each scenario of a protocol version. Those of extensions (tasks, skills) belong to none, and are left out.
func TestTheGuardConforms(t *testing.T) {
	t.Parallel()
	server := compileGo(t, "go-sdk", "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	upstream := func(t *testing.T, stateless string) []string {
		return []string{"--url", urlAt(serve(t, func(port string) *exec.Cmd {
			return exec.Command(server, "-http", "127.0.0.1:"+port, "-stateless="+stateless)
		}))}
	}
	for _, c := range []struct {
		name, version, stateless string
		scenarios                int
		missed                   map[string]string
	}{
		{"stateless on both sides", "2026-07-28", "true", 40, nil},
		{"handshake on both sides", "2025-11-25", "false", 33, notResumable},
		{"a stateless client and a handshake server", "2026-07-28", "false", 40, lostInTranslation},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			url, out := listeningGuard(t, guardCommand(t, "other", upstream(t, c.stateless)...)), t.TempDir()
			// Its exit status says only that some check failed.
			printed, _ := conformance("server", "--url", url, "--suite", "all", "--spec-version", c.version, "-o", out).
				CombinedOutput()
			results, _ := filepath.Glob(filepath.Join(out, "*", "checks.json"))
			if len(results) != c.scenarios {
				t.Fatalf("%d scenarios ran, want %d:\n%s", len(results), c.scenarios, printed)
			}
			if sharesSession := c.version == "2026-07-28" && c.stateless == "false"; sharesSession {
				repeatAlone(t, results, c.version, upstream(t, c.stateless))
			}
			expectOnlyMisses(t, results, c.missed)
		})
	}
}

// repeatAlone gives each scenario with a question a guard of its own, and puts its result in the place of the first.
// Some leave their question unanswered. In a shared session the guard then refuses the next ones, since it cannot
// tell whose they are.
func repeatAlone(t *testing.T, results []string, version string, upstream []string) {
	t.Helper()
	asking := regexp.MustCompile(`server-(input-required-.*)-\d{4}-\d\d-\d\dT`)
	missed := regexp.MustCompile(`"(FAILURE|WARNING)"`)
	for i, path := range results {
		scenario := asking.FindStringSubmatch(path)
		if scenario == nil || !missed.Match(read(t, path)) {
			continue
		}
		url, out := listeningGuard(t, guardCommand(t, "other", upstream...)), t.TempDir()
		printed, _ := conformance("server", "--url", url, "--scenario", scenario[1], "--spec-version", version, "-o", out).
			CombinedOutput()
		alone, _ := filepath.Glob(filepath.Join(out, "*", "checks.json"))
		if len(alone) != 1 {
			t.Fatalf("%s did not run:\n%s", scenario[1], printed)
		}
		results[i] = alone[0]
	}
}

// expectOnlyMisses fails for a miss that is not listed, and for a listed one that no longer happens.
func expectOnlyMisses(t *testing.T, results []string, listed map[string]string) {
	t.Helper()
	missed := map[string]bool{}
	for _, path := range results {
		var checks []struct{ ID, Status, ErrorMessage string }
		scenario := strings.TrimPrefix(filepath.Base(filepath.Dir(path)), "server-")
		if err := json.Unmarshal(read(t, path), &checks); err != nil || len(checks) == 0 {
			t.Errorf("%s checked nothing: %v", scenario, err)
		}
		for _, check := range checks {
			if check.Status != "FAILURE" && check.Status != "WARNING" {
				continue
			}
			missed[check.ID] = true
			if listed[check.ID] == "" {
				t.Errorf("%s, %s: %s", scenario, check.ID, check.ErrorMessage)
			}
		}
	}
	for id := range listed {
		if !missed[id] {
			t.Errorf("%s passes now: take it off the list", id)
		}
	}
}
