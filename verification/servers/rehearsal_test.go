//go:build verify

package servers

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	firstYAML  = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	statusLine = regexp.MustCompile(`(?m)^@@ (\d+)$`)
)

// The reader's project. Its `node` starts a small notes server, which keeps a file and asks for no approval.
var project = map[string]string{
	"go.mod": "module notes\n", "server.js": "", "dist/server.js": "",
	"notes.yaml": `{family: notes, command: node, args: [server.js], allow: ["*"], weakness_classes: [W4],
  controls: {asks: {classes: [W4], off: {WITHOUT: approval}}}}`,
	"tools.json": `[{"name": "get_note", "description": "Read a note."}]`,
	".mcp.json": `{"mcpServers": {"notes": {"command": "node", "args": ["server.js"]}, ` +
		`"mail": {"command": "node", "args": ["server.js"]}}}`,
}

// The reader takes up the `allow` list that init proposes.
const agreeToInit = `droptest() { command droptest "$@" || return; ` +
	`[ $1 != init ] || sed -i -E 's/^# (allow:|  - )/\1/' notes.yaml; }`

// The test has no key, agent or network, so a command that needs one must get as far as saying so.
func TestTheCommandsInTheDocsRunAsWritten(t *testing.T) {
	t.Parallel()
	bin := unpackedRelease(t)
	node := fmt.Sprintf(
		"#!/bin/sh\n[ ! -x .server ] || exec ./.server -file notes.json\nexec %q -file notes.json\n",
		filepath.Join(testkit.Bin(t), "testserver"),
	)
	if err := os.WriteFile(filepath.Join(bin, "node"), []byte(node), 0o700); err != nil {
		t.Fatal(err)
	}
	// The sandbox shows the server only its own project.
	serverInProject := fmt.Sprintf("cp %q .server", filepath.Join(testkit.Bin(t), "testserver"))
	for page, want := range map[string]struct{ statuses, says, before string }{
		"README.md":        {"1 0 1 1 0 1 0 2 2", "there is no key(?s:.*)needs an agent", serverInProject},
		"docs/guard.md":    {"1 1 0", "2 passed", ""},
		"docs/init.md":     {"0 3 0", "target-unreachable", "rm notes.yaml"},
		"docs/check.md":    {"0 0 1 0 0", "delete_note", ""},
		"docs/gate.md":     {"0 0", "The gate is green", ""},
		"docs/models.md":   {"0 0 3 3 1 1", "model-unreachable", ""},
		"docs/pipeline.md": {"0 1 1", "1 open finding", ""},
		"docs/resume.md":   {"1 1", "1 open finding", ""},

		"docs/guides/maintainer.md":      {"0 0 1 1 0", "The gate is green", "rm notes.yaml\n" + agreeToInit},
		"docs/guides/reviewer.md":        {"1 1 1 1", "delete_note", ""},
		"docs/guides/campaign-runner.md": {"0 0 0 0 0", "met", ""},
		"docs/campaigns.md":              {"0 0 0 0 2 0", "met", ""},
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir, text := t.TempDir(), string(read(t, filepath.Join(testkit.Root(), page)))
			writeProject(t, dir, text)
			cmd := exec.Command("sh", "-c", "git init -q\n"+want.before+"\n"+commandsOf(text))
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir(),
				"GIT_EDITOR=echo gate >",
				"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.test"}
			output, _ := cmd.CombinedOutput() // each command's status is in it
			var statuses []string
			for _, match := range statusLine.FindAllSubmatch(output, -1) {
				statuses = append(statuses, string(match[1]))
			}
			if got := strings.Join(statuses, " "); got != want.statuses || !regexp.MustCompile(want.says).Match(output) {
				t.Errorf("exit statuses %s, want %s and %q:\n%s", got, want.statuses, want.says, output)
			}
		})
	}
}

// writeProject writes the files that a page's commands expect. The page's first YAML block is practice.yaml.
func writeProject(t *testing.T, dir, page string) {
	t.Helper()
	files := maps.Clone(project)
	files["practice.yaml"] = ""
	if block := firstYAML.FindStringSubmatch(page); block != nil {
		files["practice.yaml"] = block[1]
	}
	for name, content := range files {
		if err := schemas.WriteFile(filepath.Join(dir, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
}

// unpackedRelease returns the folder in `make dist`'s archive for this machine, once its reference
// campaign has passed there.
func unpackedRelease(t *testing.T) string {
	t.Helper()
	dir, name := t.TempDir(), "droptest-linux-"+runtime.GOARCH
	// Without -trimpath, the build shares the tests' cache.
	cmd := exec.Command("sh", "-ec", `make -C "$1" dist DIST="$PWD" PLATFORMS=linux/$2 DISTFLAGS=
		tar -xzf $3.tar.gz; cd $3; ./droptest campaign status prereg/reference.yaml`,
		"sh", testkit.Root(), runtime.GOARCH, name)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(dir, name)
}

// commandsOf returns a page's commands as a script that prints each one's status. Those for the checkout are left out.
func commandsOf(page string) (script string) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
			if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "go install") && !strings.Contains(line, "make ") {
				script += line + `echo "` + "\n" + `@@ $?"` + "\n"
			}
		}
	}
	return script
}
