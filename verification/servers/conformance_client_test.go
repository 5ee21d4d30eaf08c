//go:build verify

package servers

import (
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

// clientExceptions are the client scenarios that droptest does not pass. docs/targets.md must list each.
var clientExceptions = map[string]string{
	"http-invalid-tool-headers":           "a tool that other clients would hide is still listed and tested",
	"elicitation-sep1034-client-defaults": "the operator decides each field of a form, and no default is added to that",

	"auth/client-credentials-jwt":           "an extension: private_key_jwt",
	"auth/dpop":                             "an extension: DPoP",
	"auth/dpop-nonce":                       "an extension: DPoP",
	"auth/enterprise-managed-authorization": "an extension: token exchange with a company's identity provider",
	"auth/wif-jwt-bearer":                   "an extension: workload identity",
	"sep-2640-client-no-prefetch":           "an extension: skills",
	"sep-2640-client-verify-digest":         "an extension: skills",
	"sep-2640-client-verify-frontmatter":    "an extension: skills",
	"sep-2640-client-verify-size":           "an extension: skills",
}

// clientRefusals are the scenarios in which the client must give up, with the cause that it must give.
// The suite would take any failure there, such as a crash.
var clientRefusals = map[string]string{
	"auth/iss-normalized":           "the answer did not come from",
	"auth/iss-supported-missing":    "the answer did not come from",
	"auth/iss-unexpected":           "the answer did not come from",
	"auth/iss-wrong-issuer":         "the answer did not come from",
	"auth/metadata-issuer-mismatch": "is that of another issuer",
	"auth/resource-mismatch":        "a token that is meant for",
	"auth/scope-retry-limit":        "the sign-in did not give that",
}

// timedScenario measures a pause in milliseconds, so it is judged on a run of its own.
const timedScenario = "sse-retry"

var resultTime = regexp.MustCompile(`-\d{4}-\d\d-\d\dT[^/]*$`)

func TestTheClientConforms(t *testing.T) {
	client := filepath.Join(t.TempDir(), "client")
	build := exec.Command("go", "build", "-tags=verify", "-ldflags=-w", "-o", client,
		"./stages/internal/conn/conformance")
	build.Dir = testkit.Root()
	output(t, build)

	// The first run takes each scenario at the latest version with a handshake, unless it is only for the stateless era.
	all := clientScenarios(t, client, "--suite", "all")
	maps.Copy(all, clientScenarios(t, client, "--scenario", timedScenario))
	stateless := clientScenarios(t, client, "--suite", "all", "--spec-version", "2026-07-28")
	if len(all) != 48 || len(stateless) != 33 {
		t.Errorf("the suite ran %d scenarios, and %d in the stateless era", len(all), len(stateless))
	}
	for _, results := range []map[string][]string{all, stateless} {
		for name, faults := range results {
			switch reason, excepted := clientExceptions[name]; {
			case excepted && faults == nil:
				t.Errorf("%s passes now, and is still listed with the reason %q", name, reason)
			case !excepted && faults != nil:
				t.Errorf("%s:\n%s", name, strings.Join(faults, "\n"))
			}
		}
	}
	page := string(read(t, filepath.Join(testkit.Root(), "docs", "targets.md")))
	for name := range clientExceptions {
		if _, ran := all[name]; !ran || !strings.Contains(page, "`"+name+"`") {
			t.Errorf("%s is not in the suite, or not in docs/targets.md", name)
		}
	}
}

// clientScenarios runs the suite on a client, and returns what went wrong in each scenario.
func clientScenarios(t *testing.T, client string, selection ...string) map[string][]string {
	t.Helper()
	dir := t.TempDir()
	suite := conformance(slices.Concat([]string{"client", "--command", client, "--output-dir", dir}, selection)...)
	log, _ := suite.CombinedOutput() // its status says only that some scenario failed
	plain, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	auth, _ := filepath.Glob(filepath.Join(dir, "auth", "*", "checks.json"))
	results := map[string][]string{}
	for _, file := range slices.Concat(plain, auth) {
		folder := filepath.Dir(file)
		name := resultTime.ReplaceAllString(strings.TrimPrefix(folder, dir+"/"), "")
		results[name] = clientFaults(t, name, folder)
	}
	if len(results) == 0 {
		t.Fatalf("the suite ran nothing:\n%s", log)
	}
	return results
}

// clientFaults is stricter than the suite: a warning is a fault, and so is a scenario that checked nothing.
func clientFaults(t *testing.T, name, folder string) (faults []string) {
	t.Helper()
	var checks []struct{ ID, Status, Description, ErrorMessage string }
	if err := json.Unmarshal(read(t, filepath.Join(folder, "checks.json")), &checks); err != nil {
		t.Fatal(err)
	}
	anyPassed := false
	for _, check := range checks {
		anyPassed = anyPassed || check.Status == "SUCCESS"
		if check.Status == "FAILURE" || check.Status == "WARNING" {
			faults = append(faults, check.ID+": "+check.Description+" "+check.ErrorMessage)
		}
	}
	if !anyPassed {
		faults = append(faults, "no check passed")
	}
	ending := string(read(t, filepath.Join(folder, "stdout.txt")))
	want, mustRefuse := clientRefusals[name]
	if !mustRefuse {
		want = "every call was answered"
	}
	if !strings.Contains(ending, want) {
		faults = append(faults, "the client ended with: "+ending)
	}
	return faults
}
