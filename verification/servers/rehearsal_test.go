//go:build verify

package servers

import (
	"encoding/json"
	"errors"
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
	textBlock  = regexp.MustCompile("(?s)```text\n(.*?)```")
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

// A rehearsal is what the commands of a page must do.
type rehearsal struct {
	page     string
	sections []string // the headings to follow; all, if there are none
	before   string   // what the reader has done already
	statuses string
	says     string
}

// The test has no key, agent or network, so a command that needs one must get as far as saying so.
func TestTheCommandsInTheDocsRunAsWritten(t *testing.T) {
	t.Parallel()
	archive := unpackedRelease(t)
	t.Run("docs/start.md", func(t *testing.T) {
		t.Parallel()
		followStartPage(t, archive, archive)
	})
	server := filepath.Join(testkit.Bin(t), "testserver")
	node := fakeProgram(t, "node",
		fmt.Sprintf("[ ! -x .server ] || exec ./.server -file notes.json\nexec %q -file notes.json", server))
	// The sandbox shows the server only its own project.
	serverInProject := fmt.Sprintf("cp %q .server", server)
	for _, r := range []rehearsal{
		{"README.md", []string{"Use"}, serverInProject, "1 1 1", "effect-confirmed"},
		{"docs/targets.md", nil, "rm notes.yaml", "0 3 0", "target-unreachable"},
		{"docs/fixing.md", nil, "", "1 0 0", "The gate is green"},
		{"docs/guard.md", nil, "", "1 1 0", "2 passed"},
		{"docs/check.md", nil, "", "0 0 1 0 0", "delete_note"},
		{"docs/models.md", nil, "", "0 0 3 3 1 1", "model-unreachable"},
		{"docs/extending.md", []string{"The pipeline"}, "", "0 1 1", "1 open finding"},
		{"docs/campaigns.md", []string{"Running one", "Changing the terms", "Resuming"}, "", "0 0 0 0 0 2 0 1 1", "met"},
	} {
		t.Run(r.page, func(t *testing.T) {
			t.Parallel()
			dir, text := t.TempDir(), string(read(t, filepath.Join(archive, r.page)))
			writeProject(t, dir, text)
			script := "git init -q\n" + r.before + "\n" + commandsOf(sectionsOf(text, r.sections))
			statuses, output := follow(t, dir, script, node, archive)
			if statuses != r.statuses || !strings.Contains(output, r.says) {
				t.Errorf("exit statuses %s, want %s and %q:\n%s", statuses, r.statuses, r.says, output)
			}
		})
	}
}

// followStartPage follows the page from the root of a clone or an archive, with the binaries in bin.
// Each line of output that the page quotes must be printed.
func followStartPage(t *testing.T, root, bin string) {
	t.Helper()
	// With no network, the example's packages come from those that are installed for the other checks.
	npm := fakeProgram(t, "npm", fmt.Sprintf("ln -s %q .", filepath.Join(installed, "node_modules")))
	text := string(read(t, filepath.Join(root, "docs", "start.md")))
	statuses, output := follow(t, root, commandsOf(text), npm, bin)
	if want := "0 0 0 0 0 1 1 0 0 0 0"; statuses != want {
		t.Fatalf("exit statuses %s, want %s:\n%s", statuses, want, output)
	}
	for _, quoted := range textBlock.FindAllStringSubmatch(text, -1) {
		for line := range strings.Lines(quoted[1]) {
			if !strings.Contains(output, strings.TrimSpace(line)) {
				t.Errorf("the page quotes %q, which is not in:\n%s", line, output)
			}
		}
	}
}

func TestTheStartPagesServerIsPinnedTypedAndLinted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testkit.Root(), "docs", "example"))); err != nil {
		t.Fatal(err)
	}
	var wanted, have struct{ Dependencies map[string]string }
	err := errors.Join(
		json.Unmarshal(read(t, filepath.Join(dir, "package.json")), &wanted),
		json.Unmarshal(read(t, filepath.Join(installed, "package.json")), &have),
	)
	if err != nil {
		t.Fatal(err)
	}
	for name, version := range wanted.Dependencies {
		if have.Dependencies[name] != version {
			t.Errorf("the example wants %s %s, and is tested with %q", name, version, have.Dependencies[name])
		}
	}
	cmd := exec.Command("sh", "-ec", `ln -s "$1" .
		check() {
			node_modules/.bin/oxlint --deny-warnings server.js approval.js
			node_modules/.bin/tsc --noEmit --strict --checkJs --module nodenext --types node --skipLibCheck server.js
		}
		check; git apply fix.patch; check`, "sh", filepath.Join(installed, "node_modules"))
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// fakeProgram returns a folder that holds a shell script of that name.
func fakeProgram(t *testing.T, name, script string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// follow runs a script of commandsOf as a new user, with those folders first on PATH.
func follow(t *testing.T, dir, script string, path ...string) (statuses, output string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + strings.Join(append(path, os.Getenv("PATH")), ":"), "HOME=" + t.TempDir(),
		"GIT_EDITOR=echo gate >", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.test",
	}
	printed, _ := cmd.CombinedOutput() // each command's status is in it
	var all []string
	for _, match := range statusLine.FindAllSubmatch(printed, -1) {
		all = append(all, string(match[1]))
	}
	return strings.Join(all, " "), string(printed)
}

// sectionsOf returns the text under those headings, or the whole page if none is named.
func sectionsOf(page string, headings []string) (text string) {
	if headings == nil {
		return page
	}
	for _, heading := range headings {
		_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		text += section
	}
	return text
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

// unpackedRelease returns the folder in `make dist`'s archive for this machine, once the lock of its
// reference campaign has been checked there.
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

// commandsOf returns a page's commands as a script that prints each one's status.
func commandsOf(page string) (script string) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			script += line + `printf '\n@@ %d\n' $?` + "\n"
		}
	}
	return script
}
