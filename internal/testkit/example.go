package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// A fenced block is a file if its name stands before it, and else commands.
var block = lazy.Regexp("(?s)(?:`([^`\n]+)`:\n\n)?```\\w+\n(.*?)```")

// An Example is one section of a page of the docs, laid out in a folder.
type Example struct {
	Dir      string
	Commands string

	t *testing.T
}

// NewShell returns an example with no files yet.
func NewShell(t *testing.T) Example { return Example{Dir: t.TempDir(), t: t} }

// NewExample writes the files of the section under that heading.
func NewExample(t *testing.T, page, heading string) Example {
	t.Helper()
	e := Example{Dir: Root(), t: t}
	_, section, _ := strings.Cut(e.Read(page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	e.Dir = t.TempDir()
	for _, match := range block.FindAllStringSubmatch(section, -1) {
		if match[1] == "" {
			e.Commands += match[2]
		} else {
			e.Write(match[1], match[2])
		}
	}
	if e.Commands == "" {
		t.Fatalf("%s has no commands under %q", page, heading)
	}
	return e
}

// Read returns one of the folder's files.
func (e Example) Read(name string) string {
	e.t.Helper()
	return Read(e.t, filepath.Join(e.Dir, name))
}

// Write puts a file in the folder.
func (e Example) Write(name, text string) {
	e.t.Helper()
	if err := schemas.WriteFile(filepath.Join(e.Dir, name), []byte(text)); err != nil {
		e.t.Fatal(err)
	}
}

// Edit replaces a text that one of the files must have.
func (e Example) Edit(name, old, with string) {
	e.t.Helper()
	before, after, found := strings.Cut(e.Read(name), old)
	if !found {
		e.t.Fatalf("%s does not have %q", name, old)
	}
	e.Write(name, before+with+after)
}

// Run runs commands in the folder with the built binaries, checks the exit status, and returns all their output.
func (e Example) Run(status int, commands string) string {
	e.t.Helper()
	cmd := exec.Command("sh", "-ec", commands)
	cmd.Dir, cmd.Env = e.Dir, append(os.Environ(), "PATH="+Bin(e.t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		e.t.Fatalf("%s: want exit %d, got %v:\n%s", commands, status, err, output)
	}
	return string(output)
}
