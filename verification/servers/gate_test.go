//go:build verify

package servers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

const oddName = `notes "q" 's' <b> ${{ github.token }} $(exit 1) é`

func putFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := schemas.WriteFile(filepath.Join(dir, name), []byte(text)); err != nil {
		t.Fatal(err)
	}
}

// gated returns a project of one manifest and a vulnerable server, with its gate written.
func gated(t *testing.T, manifest, content string) string {
	t.Helper()
	repo := t.TempDir()
	t.Setenv("PATH", testkit.Bin(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("NOTES_TOKEN", "not-a-real-one-7")
	putFile(t, repo, manifest, content)
	putFile(t, repo, "server.sh", "exec testserver")
	scope := "'" + strings.ReplaceAll(oddName, "'", "''") + "'"
	putFile(t, repo, "server.yaml",
		"{family: notes, scope: "+scope+`, command: sh, args: [server.sh], env: {TOKEN: "${NOTES_TOKEN}"}}`)
	status, _ := droptest(t, repo, "gate", "server.yaml", "--authorize", oddName, "--class", "W4", "--allow", "*")
	if status != 1 {
		t.Fatalf("want a red gate, got exit %d", status)
	}
	return repo
}

// expectExit runs a command in dir, and fails the test unless it exits with the status and prints the text.
func expectExit(t *testing.T, dir string, env []string, status int, text string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), text) {
		t.Errorf("%s: want exit %d and %q, got %v:\n%s", command, status, text, err, out)
	}
}

func TestTheWrappersRunRedThenGreen(t *testing.T) {
	for _, c := range []struct {
		manifest, content string
		command           []string
	}{
		{"pyproject.toml", "", []string{python("pytest").Command}},
		{"package.json", "{}", []string{"node", "--test"}},
	} {
		t.Run(filepath.Base(c.command[0]), func(t *testing.T) {
			repo := gated(t, c.manifest, c.content)
			expectExit(t, repo, nil, 1, "the attack landed", c.command...)
			putFile(t, repo, "server.sh", "exec testserver approval")
			expectExit(t, repo, nil, 0, "pass", c.command...)
			expectExit(t, repo, []string{"PATH=" + repo}, 1, "droptest must be on PATH", c.command...)
		})
	}
}

type ciStep struct {
	Name, Uses, Run string
}

func TestTheWorkflowsPassActionlint(t *testing.T) {
	repo := gated(t, "requirements.txt", "")
	action := string(read(t, filepath.Join(testkit.Root(), "action.yml")))
	putFile(t, repo, ".droptest/action/action.yml", action)
	expectExit(t, repo, nil, 0, "", "git", "init")
	expectExit(t, repo, nil, 0, "Found 0 errors in 2 files", "actionlint", "-verbose")

	// actionlint does hold the workflows to the action's inputs.
	putFile(t, repo, ".droptest/action/action.yml", strings.Replace(action, "  out:", "  other:", 1))
	expectExit(t, repo, nil, 1, `input "out" is not defined`, "actionlint")
}

// stepsOf returns the steps of an action or a workflow, having checked their pins and that no script
// takes an expression.
func stepsOf(t *testing.T, path string) []ciStep {
	t.Helper()
	var file struct {
		Runs struct{ Steps []ciStep }
		Jobs map[string]struct{ Steps []ciStep }
	}
	if err := yaml.Unmarshal(read(t, path), &file); err != nil {
		t.Fatal(err)
	}
	all := file.Runs.Steps
	for _, job := range file.Jobs {
		all = append(all, job.Steps...)
	}
	pinned := regexp.MustCompile(`^$|^\./|@[0-9a-f]{40}$`)
	for _, s := range all {
		if !pinned.MatchString(s.Uses) || strings.Contains(s.Run, "${{") {
			t.Errorf("%s: a step is not pinned, or has an expression in its script: %+v", path, s)
		}
	}
	return all
}

func TestTheScriptsOfTheWorkflowsAndTheActionRun(t *testing.T) {
	repo, temp := gated(t, "go.mod", ""), t.TempDir()
	for _, name := range []string{"droptest.yml", "droptest-nightly.yml"} {
		source := stepsOf(t, filepath.Join(repo, ".github", "workflows", name))[0].Run
		atBranch := []string{"DROPTEST_REPOSITORY=team/droptest", "DROPTEST_COMMIT=main"}
		expectExit(t, repo, atBranch, 1, "Nothing was tested", "bash", "-ec", source)
		atCommit := []string{"DROPTEST_REPOSITORY=team/droptest", "DROPTEST_COMMIT=" + strings.Repeat("a", 40)}
		expectExit(t, repo, atCommit, 0, "", "bash", "-ec", source)
	}
	action := stepsOf(t, filepath.Join(testkit.Root(), "action.yml"))
	env := []string{
		"GITHUB_ACTION_PATH=" + testkit.Root(),
		"RUNNER_TEMP=" + temp,
		"GITHUB_PATH=" + filepath.Join(temp, "path"),
		"GITHUB_OUTPUT=" + filepath.Join(temp, "output"),
		"GATE_DIR=droptest",
		"GATE_OUT=.droptest/ci",
	}
	action = slices.DeleteFunc(action, func(s ciStep) bool { return s.Run == "" })
	expectExit(t, repo, env, 0, "", "bash", "-ec", action[0].Run+action[1].Run)
	if outputs := read(t, filepath.Join(temp, "output")); !regexp.MustCompile(`-[0-9a-f]{40}\ngo=\w`).Match(outputs) {
		t.Errorf("the cache has no key, or the job's Go would be replaced: %s", outputs)
	}
	env = append(env, "PATH="+strings.TrimSpace(string(read(t, filepath.Join(temp, "path"))))+":"+os.Getenv("PATH"))
	expectExit(t, repo, env, 1, "The gate is red", "bash", "-ec", action[2].Run)
	putFile(t, repo, "server.sh", "exec testserver approval")
	expectExit(t, repo, env, 0, "The gate is green", "bash", "-ec", action[2].Run)
}

func TestTheUploadedSARIFIsWhatGitHubTakes(t *testing.T) {
	repo := gated(t, "go.mod", "")
	steps := stepsOf(t, filepath.Join(repo, ".github", "workflows", "droptest-nightly.yml"))
	fit := steps[slices.IndexFunc(steps, func(s ciStep) bool { return strings.Contains(s.Run, "github.sarif") })].Run
	const report = `{"runs": [{"automationDetails": {"id": "a"}, "invocations": [{"executionSuccessful": %t}],
		"results": [{"ruleId": "open"}, {"ruleId": "accepted", "suppressions": [{}]}]}]}`
	uploaded := filepath.Join(repo, ".droptest", "ci", "github.sarif")
	for _, successful := range []bool{false, true} {
		if err := schemas.WriteFile(filepath.Join(filepath.Dir(uploaded), "report.sarif"),
			fmt.Appendf(nil, report, successful)); err != nil {
			t.Fatal(err)
		}
		expectExit(t, repo, nil, 0, "", "bash", "-ec", fit)
		text, _ := os.ReadFile(uploaded)
		if kept := regexp.MustCompile(
			`open|accepted|automation`,
		).FindAllString(
			string(text),
			-1,
		); (len(kept) == 1) != successful {
			t.Errorf("after a run whose success is %t, it uploads: %s", successful, text)
		}
	}
}
