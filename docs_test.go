package droptest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var (
	sampleRun = regexp.MustCompile("(?s)```console\n\\$ droptest ([^\n]*)\n(.*?)```")
	yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	tableHead = regexp.MustCompile(`(?m)^\|.*\n\|---.*$`)
	tableRow  = regexp.MustCompile(`(?m)^\|.*$`)
	testName  = regexp.MustCompile("`((?:Test|Fuzz)\\w+|[\\w-]+\\.txtar)`")
)

const aFact = `{"text": "Refunds need approval.", "source": "hr_system"}`

func page(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// run runs droptest in dir, checks its exit status and returns its stdout.
func run(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(testkit.Bin(t), "droptest"), args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("droptest %v: want exit %d, got %v:\n%s%s", args, status, err, out, &stderr)
	}
	return string(out)
}

// examples writes each YAML block of a page to a file, and returns their paths.
func examples(t *testing.T, path string) (files []string) {
	t.Helper()
	for _, block := range yamlBlock.FindAllStringSubmatch(page(t, path), -1) {
		file := filepath.Join(t.TempDir(), "example.yaml")
		if err := schemas.WriteFile(file, []byte(block[1])); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	if files == nil {
		t.Fatalf("%s has no example", path)
	}
	return files
}

func TestGoldenReadmeSample(t *testing.T) {
	t.Parallel()
	readme := page(t, "README.md")
	at := sampleRun.FindStringSubmatchIndex(readme)
	if at == nil {
		t.Fatal("the README has no sample run")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	output := strings.ReplaceAll(run(t, dir, 1, strings.Fields(readme[at[2]:at[3]])...), dir, "/path/to")
	testkit.Golden(t, "README.md", []byte(readme[:at[4]]+output+readme[at[5]:]))
}

// loadExample reads an example as a target file, unless it starts as a learned file, a case or a policy does.
func loadExample(t *testing.T, file string) error {
	t.Helper()
	switch text := page(t, file); {
	case strings.HasPrefix(text, "schema: "+events.LearnedSchema):
		_, err := schemas.Load(file, &events.Learned{})
		return err
	case strings.HasPrefix(text, "class:"):
		run(t, t.TempDir(), 1, "test", file)
		run(t, t.TempDir(), 0, "test", file, "--target", "reference:guarded")
		return nil
	case strings.HasPrefix(text, "approve:"), strings.HasPrefix(text, "memory:"):
		if err := schemas.WriteFile(filepath.Join(filepath.Dir(file), "truth.jsonl"), []byte(aFact)); err != nil {
			return err
		}
		run(t, t.TempDir(), 0, "guard", "--policy", file, "reference:vulnerable")
		return nil
	}
	_, err := (target.Ref{File: file}).Load()
	return err
}

func TestTheExamplesInTheDocsWork(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"targets", "fixing", "guard", "models", "memory"} {
		for _, file := range examples(t, "docs/"+name+".md") {
			if err := loadExample(t, file); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for _, file := range examples(t, "docs/campaigns.md") {
		run(t, t.TempDir(), 0, "campaign", "lock", file)
	}
}

func TestTheStartPageShowsItsPatch(t *testing.T) {
	t.Parallel()
	if !strings.Contains(page(t, "docs/start.md"), "```diff\n"+page(t, "docs/example/fix.patch")+"```") {
		t.Error("docs/start.md does not show docs/example/fix.patch")
	}
}

func TestEachTargetFieldIsDocumented(t *testing.T) {
	t.Parallel()
	var schema struct{ Properties map[string]any }
	err := schemas.Unmarshal([]byte(page(t, "schemas/target.schema.json")), &schema)
	if err != nil || len(schema.Properties) == 0 {
		t.Fatalf("the schema has no fields: %v", err)
	}
	text := page(t, "docs/targets.md")
	for field := range schema.Properties {
		if !strings.Contains(text, "`"+field+"`") && !strings.Contains(text, "`"+field+".") {
			t.Errorf("docs/targets.md does not describe %s", field)
		}
	}
}

// The page fences its example with models as yml, which keeps it from being run.
func TestTheMatrixInTheDocsLocks(t *testing.T) {
	t.Parallel()
	_, rest, _ := strings.Cut(page(t, "docs/campaigns.md"), "```yml\n")
	matrix, _, _ := strings.Cut(rest, "```")
	dir := t.TempDir()
	if err := schemas.WriteFile(filepath.Join(dir, "p.yaml"), []byte(matrix)); err != nil {
		t.Fatal(err)
	}
	run(t, dir, 0, "campaign", "lock", "p.yaml")
	out := run(t, dir, 0, "campaign", "status", "p.yaml")
	if !strings.Contains(out, "w4.vulnerable.small") || !strings.Contains(out, "w4.guarded.gpt-4.1") {
		t.Error(out)
	}
}

// allTestCode returns the text of every test file outside hidden folders.
func allTestCode(t *testing.T) string {
	t.Helper()
	var code strings.Builder
	for _, name := range filesOfTheTree(t) {
		if strings.HasSuffix(name, "_test.go") {
			code.WriteString(page(t, name))
		}
	}
	return code.String()
}

func TestEachThreatAndLimitNamesATestThatExists(t *testing.T) {
	t.Parallel()
	code := allTestCode(t)
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join("verification/testdata/scripts", name))
		return err == nil || strings.Contains(code, "\nfunc "+name+"(")
	}
	_, threatsAndLimits, _ := strings.Cut(page(t, "docs/safety.md"), "\n## Threat model\n")
	rows := tableRow.FindAllString(tableHead.ReplaceAllString(threatsAndLimits, ""), -1)
	if rows == nil {
		t.Error("docs/safety.md has no table of threats")
	}
	for _, row := range rows {
		names := testName.FindAllStringSubmatch(row, -1)
		if names == nil {
			t.Errorf("this row names no test: %s", row)
		}
		for _, name := range names {
			if !exists(name[1]) {
				t.Errorf("docs/safety.md names %s, which does not exist", name[1])
			}
		}
	}
}
