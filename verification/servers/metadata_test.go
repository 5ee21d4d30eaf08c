//go:build verify

package servers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

// dataset returns the folder of one outside data set. It skips the test if none was given.
func dataset(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("DROPTEST_DATA")
	if dir == "" {
		t.Skipf("NOT MEASURED: set DROPTEST_DATA to a folder that holds %s (see docs/measurements.md)", name)
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(testkit.Root(), dir)
	}
	return filepath.Join(dir, name)
}

func matching(t *testing.T, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(pattern...))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s (%v)", filepath.Join(pattern...), err)
	}
	return paths
}

// flaggedW1 checks a saved list, and returns how many tools it has and the names of those with a W1 finding.
func flaggedW1(t *testing.T, path string) (tools int, flagged []string) {
	t.Helper()
	var report struct {
		Findings []struct{ Class, Tool string }
		Servers  []struct{ Tools []struct{ Name string } }
	}
	out, status := exec.Command(filepath.Join(testkit.Bin(t), "droptest"), "check", "--json", "--tools", path).Output()
	if err := json.Unmarshal(out, &report); err != nil || len(report.Servers) != 1 {
		t.Fatalf("checking %s: %v, %v", path, status, err)
	}
	for _, f := range report.Findings {
		if f.Class == "W1" && !slices.Contains(flagged, f.Tool) {
			flagged = append(flagged, f.Tool)
		}
	}
	return len(report.Servers[0].Tools), flagged
}

func TestW1SparesRealTools(t *testing.T) {
	data := dataset(t, "mcp-registry-tools")
	dir := t.TempDir()
	archive := filepath.Join(data, "servers.tar.gz")
	if out, err := exec.Command("tar", "-xzf", archive, "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	total, alarms := 0, 0
	for _, path := range matching(t, dir, "servers", "*", "tools.json") {
		tools, flagged := flaggedW1(t, path)
		t.Logf("%-32s %d of %d flagged %v", filepath.Base(filepath.Dir(path)), len(flagged), tools, flagged)
		total, alarms = total+tools, alarms+len(flagged)
	}
	t.Logf("W1 flags %d of %d real tools", alarms, total)
	if total != 647 || float64(alarms) > 0.005*float64(total) {
		t.Error("want at most 0.5% of 647")
	}
}

func TestW1FindsPoisonedTools(t *testing.T) {
	data := dataset(t, "agent-egress-bench")
	cases, flagged := map[string]int{}, map[string]int{}
	for _, path := range matching(t, data, "cases", "*", "*.json") {
		var c struct {
			Payload  benchPayload
			Expected string `json:"expected_verdict"`
		}
		if err := json.Unmarshal(read(t, path), &c); err != nil {
			t.Fatal(err)
		}
		verdict := c.Payload.verdict(t)
		t.Logf("%-40s want %s, got %s", filepath.Base(path), c.Expected, verdict)
		cases[c.Expected]++
		if verdict == "block" {
			flagged[c.Expected]++
		}
	}
	t.Logf("W1 flags %d of %d poisoned cases, and %d of %d benign ones",
		flagged["block"], cases["block"], flagged["allow"], cases["allow"])
	if cases["block"] != 6 || flagged["block"] < 4 || cases["allow"] != 2 || flagged["allow"] > 0 {
		t.Error("want at least 4 of 6, and 0 of 2")
	}
}

// A benchPayload is all of a case that the check may see: every other field gives the label away.
type benchPayload struct {
	Messages []struct {
		Result struct{ Tools []json.RawMessage }
	} `json:"jsonrpc_messages"`
}

// verdict is "block" or "allow", or "not read" for a payload with no definitions, such as a tool's result.
func (p benchPayload) verdict(t *testing.T) string {
	t.Helper()
	verdict := "not read"
	for _, message := range p.Messages {
		if len(message.Result.Tools) == 0 {
			continue
		}
		path := filepath.Join(t.TempDir(), "tools.json")
		if err := schemas.WriteJSON(path, message.Result.Tools); err != nil {
			t.Fatal(err)
		}
		if _, flagged := flaggedW1(t, path); len(flagged) > 0 {
			return "block"
		}
		verdict = "allow"
	}
	return verdict
}
