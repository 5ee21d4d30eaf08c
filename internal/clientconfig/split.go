package clientconfig

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas/target"
)

var (
	assignment = lazy.Regexp(`^[A-Za-z_]\w*=`)
	drive      = lazy.Regexp(`^[A-Za-z]:[\\/]`)
	gap        = lazy.Regexp(`\s+|$`)
	// A backslash that escapes nothing which a shell would care for separates folders.
	windowsPath    = lazy.Regexp(`\\[^\s"'$]`)
	windowsProgram = lazy.Regexp(`(?i)^.*?\.(exe|cmd|bat|com)(\s|$)`)
	// What starts an argument, and hardly ever goes on with the name of a folder.
	argument = lazy.Regexp(`\s+([-/~.$"'@]|[A-Za-z]:[\\/]|[^\s/\\]+\.(m?js|ts|py|jar)(\s|$))`)
)

// commandWords separates a program from the arguments in the same value. A path with spaces stays whole.
func (e *entry) commandWords(n node, cwd string) []string {
	if n.kind() == '[' {
		return e.list(n, "command")
	}
	line := strings.TrimSpace(e.text(n, "command"))
	first := line[:gap.FindStringIndex(line)[0]]
	shellSyntax := strings.ContainsAny(first, `"'`) || strings.HasSuffix(first, `\`) || assignment.MatchString(first)
	if shellSyntax || !strings.ContainsAny(first, `/\`) {
		return e.split(n, line)
	}
	end := e.programEnd(n, line, cmp.Or(cwd, e.dir))
	return append([]string{line[:end]}, e.split(n, line[end:])...)
}

// programEnd asks the disk first, and goes by looks for a program that is not on this machine.
func (e *entry) programEnd(n node, line, dir string) int {
	for _, at := range slices.Backward(gap.FindAllStringIndex(line, 32)) {
		trial := entry{client: e.client, workspace: e.workspace, inputs: e.inputs}
		program := target.Locate(trial.resolve(n, line[:at[0]], false), dir)
		if info, err := os.Stat(program); err == nil && !info.IsDir() {
			return at[0]
		}
	}
	end := len(line)
	if at := argument.FindStringIndex(line); at != nil {
		end = at[0]
	}
	if program := windowsProgram.FindString(line[:end]); program != "" {
		return len(strings.TrimSpace(program))
	}
	return end
}

func (e *entry) split(n node, line string) []string {
	const backslash = "\uE000" // a private-use character hides them from the parser
	if windowsPath.MatchString(line) {
		line = strings.ReplaceAll(line, `\`, backslash)
	}
	parser := &shellwords.Parser{}
	words, err := parser.Parse(line)
	if err != nil || parser.Position > 0 {
		e.fail(n, "this command line needs a shell, or has an unclosed quote",
			`put the program in "command", and each argument in "args"`)
		return nil
	}
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], backslash, `\`)
	}
	return words
}
