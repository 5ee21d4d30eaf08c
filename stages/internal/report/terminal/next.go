package terminal

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas/target"
)

// Flags returns those that a later command needs to reach the same target with the same leave.
func (s summary) Flags() (flags string) {
	ref := s.Cell.Target
	if !ref.IsReference() {
		flags = " --authorize " + cli.Quote(cmp.Or(ref.Scope, ref.Name))
	}
	if ref.File != "" && len(ref.Allow) > 0 {
		flags += " --allow " + cli.Quote(strings.Join(ref.Allow, ","))
	}
	if ref.File != "" && ref.Disposable {
		flags += " --disposable"
	}
	for _, arg := range cli.SandboxArgs(ref.Sandbox, ref.SandboxRead) {
		if ref.File != "" {
			flags += " " + cli.Quote(arg)
		}
	}
	if ref.File != "" && ref.HostApproves {
		flags += " --host-approves"
	}
	return flags
}

// ClientConfig returns the entry for an MCP client's config that starts the target behind the guard.
// Clients start servers in no fixed folder, so its paths are absolute.
func (s summary) ClientConfig() string {
	policy, _ := filepath.Abs(filepath.Join(s.Dir, runfolder.Policy)) // the folder has just been written to
	args := []string{"guard", "--policy", policy}
	switch ref := s.Cell.Target; {
	case ref.From != "":
		args = append(args, "--from", ref.From)
	case s.Cell.Scratch && ref.Servers != nil:
		args = append(args, "--from", "YOUR-CLIENT-CONFIG")
	case s.Cell.Scratch: // real use must not get the test launch, which loses its data
		args = append(args, "--", "YOUR-COMMAND", "YOUR-ARGS")
	case ref.File != "":
		args = append(args, ref.File)
	case ref.URL != "":
		args = append(args, "--url", ref.URL)
	default:
		args = append(append(args, "--"), absoluteCommand(ref)...)
	}
	name, _ := json.Marshal(s.Cell.Target.Name) // strings always encode
	list, _ := json.Marshal(args)
	return string(name) + `: {"command": "droptest", "args": ` + string(list) + "}"
}

// absoluteCommand returns the target's command with full paths for the files that it names.
func absoluteCommand(ref target.Ref) (words []string) {
	for i, word := range ref.Command {
		onPath := i == 0 && !strings.ContainsAny(word, `/\`)
		mayBeFile := word != "" && !filepath.IsAbs(word) && !onPath
		if _, err := os.Stat(filepath.Join(ref.Dir, word)); err == nil && mayBeFile {
			word = filepath.Join(ref.Dir, word)
		}
		words = append(words, word)
	}
	return words
}
