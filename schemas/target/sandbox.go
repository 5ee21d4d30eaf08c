package target

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/sandbox"
	"github.com/droptest/droptest/schemas"
)

// checkSandbox records the mistakes that can be seen in the file alone.
func (t *Target) checkSandbox() {
	switch {
	case t.Sandbox && !t.Launched():
		t.doc.Problemf("sandbox", "give the command that starts it over stdio; or leave the sandbox out, and give --allow",
			"the sandbox is for a server that droptest starts, and %s is reached by %s", t.Family, t.Transport)
	case !t.Sandbox && len(t.SandboxRead) > 0:
		t.doc.Problemf("sandbox_read", "add `sandbox: true` or --sandbox", "the sandbox is off")
	}
}

// checkSandboxFolders is checkEnvironment for sandbox_read.
func (t *Target) checkSandboxFolders() {
	for i, folder := range t.box("").Read {
		field := fmt.Sprint("sandbox_read.", i)
		if resolved, err := filepath.EvalSymlinks(folder); err != nil {
			t.doc.Problemf(field, "name a folder; a relative path starts in "+t.Folder, "there is no %s", folder)
		} else if sandbox.TooWide(resolved) {
			t.doc.Problemf(field, "name only the folders that the server needs", "%s would undo the sandbox", folder)
		} else if sandbox.IsPrivate(folder) && !slices.Contains(t.Ref.SandboxRead, folder) {
			t.doc.Problemf(field, "if you mean it, pass --sandbox-read "+folder, "a target file may not open %s", folder)
		}
	}
}

// readySandbox fails unless this machine has a sandbox for each server that needs one. It fetches what a launcher
// would download.
func (t *Target) readySandbox() error {
	for _, server := range t.Members() {
		if !server.Sandbox {
			continue
		}
		if err := sandbox.Check(); err != nil {
			return err
		}
		for _, launch := range []*Launch{&server.Launch, server.VulnerableLaunch} {
			if err := server.fetchFor(launch); err != nil {
				return err
			}
		}
		if seen := server.seenInSandbox(); len(seen) > 0 {
			announce(fmt.Sprintf("in the sandbox, %s can read %.600s", server.Family, strings.Join(byFolder(seen), ", ")))
		}
	}
	return nil
}

// byFolder writes several files of one folder and kind as a pattern.
func byFolder(paths []string) (short []string) {
	pattern := func(path string) string { return filepath.Join(filepath.Dir(path), "*"+filepath.Ext(path)) }
	for _, path := range paths {
		isAlike := func(other string) bool { return other != path && pattern(other) == pattern(path) }
		if filepath.Ext(path) != "" && slices.ContainsFunc(paths, isAlike) {
			path = pattern(path)
		}
		short = lists.AppendNew(short, path)
	}
	return short
}

func (t *Target) fetchFor(launch *Launch) error {
	if launch == nil {
		return nil
	}
	program, _ := t.program(launch.Command) // one that is missing is reported elsewhere
	download := sandbox.DownloadOf(program, launch.Args, t.Dir)
	if download == nil {
		return nil
	}
	packages := redact.Printable(strings.Join(download.Packages, " "))
	err := download.Fetch(context.Background(), func() {
		fmt.Fprintf(os.Stderr, "droptest: downloading %s into %s, outside the sandbox; none of its code runs yet\n",
			packages, download.Dir())
	})
	if err == nil {
		_, err = download.Program()
	}
	if err != nil {
		return t.doc.At("args", "check the package's name; if it needs a build or git, install it and give its own command",
			fmt.Sprintf("cannot fetch %s for the sandbox: %v", packages, err))
	}
	return nil
}

func (t *Target) box(stateDir string) sandbox.Box {
	box := sandbox.Box{State: stateDir, Work: t.Dir}
	for _, folder := range t.SandboxRead {
		if below, inHome := strings.CutPrefix(folder+"/", "~/"); inHome {
			folder = filepath.Join(os.Getenv("HOME"), below)
		}
		box.Read = append(box.Read, Locate(strings.ReplaceAll(folder, TargetDirSlot, t.Folder), t.Folder))
	}
	return box
}

// enclose puts a command of the target's into the sandbox, if it has one.
func (t *Target) enclose(cmd *exec.Cmd, stateDir string) error {
	if !t.Sandbox {
		return nil
	}
	if err := t.skipLauncher(cmd); err != nil {
		return err
	}
	return t.box(stateDir).Enclose(cmd)
}

// skipLauncher has a command start the program that its launcher would have downloaded.
func (t *Target) skipLauncher(cmd *exec.Cmd) (err error) {
	if download := sandbox.DownloadOf(cmd.Path, cmd.Args[1:], t.Dir); download != nil {
		cmd.Path, err = download.Program()
		cmd.Args = append([]string{cmd.Path}, download.Args...)
	}
	return err
}

// seenInSandbox lists the files and folders that the server can read there, beyond the system's.
func (t *Target) seenInSandbox() []string {
	cmd, err := t.command(t.Launch, t.slots(StateDirSlot))
	if err != nil || t.skipLauncher(cmd) != nil {
		return nil
	}
	return t.box("").Shown(cmd)
}

// Expand is [Expand] for a value that the server gets. In the sandbox, a variable is a stand-in that opens nothing,
// unless it names a file or folder.
func (f *File) Expand(s string) string {
	if !f.Sandbox {
		return Expand(s)
	}
	return variable.ReplaceAllStringFunc(s, func(ref string) string {
		value, standIn := Expand(ref), "sandbox-"+schemas.Digest(ref)[:24]
		_, err := os.Stat(value)
		scheme, _, isAddress := strings.Cut(value, "://")
		switch {
		case filepath.IsAbs(value) && !errors.Is(err, os.ErrNotExist):
			return value
		case isAddress && word.MatchString(scheme): // the server may refuse to start on anything else
			return scheme + "://sandbox:" + standIn + "@backend.example/sandbox"
		}
		return standIn
	})
}

// takeSandboxFrom adds what the command line or the whole set says of the sandbox.
func (f *File) takeSandboxFrom(sandboxed bool, folders []string) {
	f.Sandbox = f.Sandbox || sandboxed
	f.SandboxRead = slices.Concat(f.SandboxRead, folders)
}

// RemoveStateDir removes a folder that [Target.NewStateDir] has made.
func RemoveStateDir(dir string) { sandbox.Remove(dir) }

// ReplacedSettings returns the variables in `env` that get a stand-in in the sandbox, though nothing marks them as
// secrets. With its real value, the server may offer other tools.
func (f *File) ReplacedSettings() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(f.Env)) {
		for _, name := range Variables(f.Env[key]) {
			value := os.Getenv(name)
			isReplaced := f.Expand("${"+name+"}") != value
			isSecret := redact.SecretName(key) || redact.SecretName(name) || strings.Contains(value, "://")
			if isReplaced && !isSecret {
				names = append(names, name)
			}
		}
	}
	return names
}
