package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/droptest/droptest/schemas"
)

// A Download is what a launcher such as npx or uvx would fetch before it starts a server. In the sandbox it could not,
// so the packages are fetched beforehand, with none of their code run, and the server is started from there.
type Download struct {
	Launcher string   // npx or uvx
	Packages []string // as they were given
	Args     []string // for the server

	options []string // for the installer
	program string   // its name, if the command line gives one apart from the package
	tool    string   // the installer
}

// DownloadOf returns what a command would download, or nil. The dir is where it starts.
func DownloadOf(program string, args []string, dir string) *Download {
	d := &Download{Launcher: filepath.Base(program)}
	switch d.Launcher {
	case "npx":
		d.tool = "npm"
		d.read(args, []string{"-p", "--package"}, []string{"--registry"})
	case "uvx":
		d.tool = "uv"
		d.read(args, []string{"--from"}, strings.Fields(
			"-w --with -p --python --index --default-index -i --index-url --extra-index-url --prerelease --exclude-newer"))
	}
	if len(d.Packages) == 0 {
		return nil
	}
	if beside, err := exec.LookPath(filepath.Join(filepath.Dir(program), d.tool)); err == nil {
		d.tool = beside
	}
	isInstalled := holdsAny(filepath.Join(dir, packages, ".bin"), d.Packages[0]) || isFolder(from(dir, d.Packages[0]))
	if d.Launcher == "npx" && isInstalled {
		return nil
	}
	return d
}

// read takes the launcher's own arguments off the server's. It drops the switches, such as -y.
func (d *Download) read(args, naming, passed []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		flag, value, joined := strings.Cut(args[0], "=")
		args = args[1:]
		takesValue := slices.Contains(naming, flag) || slices.Contains(passed, flag)
		if takesValue && !joined && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		if slices.Contains(naming, flag) {
			d.Packages = append(d.Packages, value)
		} else if takesValue {
			d.options = append(d.options, flag, value)
		}
	}
	switch {
	case len(args) == 0:
		d.Packages = nil
	case d.Packages == nil:
		d.Packages, d.Args = args[:1], args[1:]
	default:
		d.program, d.Args = args[0], args[1:]
	}
}

// Dir returns the folder that the packages are kept in.
func (d *Download) Dir() string {
	cache, _ := os.UserCacheDir() // without a home there is none
	name := schemas.Digest([][]string{{d.Launcher}, d.Packages, d.options})[:16]
	return filepath.Join(cmp.Or(cache, os.TempDir()), "droptest", "downloads", name)
}

// Fetch fills the folder, unless that has been done. It calls announce first.
func (d *Download) Fetch(ctx context.Context, announce func()) error {
	dir := d.Dir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if holdsAny(dir, "complete") {
		return nil
	}
	announce()
	cmd := d.installer(ctx)
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, said[max(len(said)-600, 0):])
	}
	d.compile(ctx)
	return os.WriteFile(filepath.Join(dir, "complete"), nil, 0o600)
}

// compile spares each launch of a Python server the compiling of its packages, which it can only read. That starts
// their interpreter, and so is done in a sandbox.
func (d *Download) compile(ctx context.Context) {
	defer Remove(privateDir(d.Dir()))
	interpreters, _ := filepath.Glob(filepath.Join(d.Dir(), "tools", "*", "bin", "python"))
	for _, python := range interpreters {
		base, _ := filepath.EvalSymlinks(python) // without one, nothing is started
		cmd := exec.CommandContext(ctx, base, "-I", "-m", "compileall", "-qq", d.Dir())
		if (Box{State: d.Dir()}).Enclose(cmd) == nil {
			_ = cmd.Run() // without it, the server only starts more slowly
		}
	}
}

// installer returns a command that runs no code of the packages': no install script, no build and no git.
func (d *Download) installer(ctx context.Context) *exec.Cmd {
	dir := d.Dir()
	args := []string{"tool", "install", "--force", "--no-build", "--link-mode=copy"}
	if d.Launcher == "npx" {
		args = []string{"install", "--prefix", dir, "--ignore-scripts", "--git=false", "--no-audit", "--no-fund"}
	}
	cmd := exec.CommandContext(ctx, d.tool, slices.Concat(args, d.options, []string{"--"}, d.Packages)...)
	cmd.Dir = dir // not the server's folder, whose settings could change all that
	cmd.Env = append(
		os.Environ(),
		"UV_TOOL_DIR="+filepath.Join(dir, "tools"),
		"UV_TOOL_BIN_DIR="+filepath.Join(dir, "bin"),
	)
	return cmd
}

var afterName = regexp.MustCompile(`[@=<>~!\[ ].*`)

// Program returns the path of the server's program among the fetched packages.
func (d *Download) Program() (string, error) {
	folder, name := filepath.Join(d.Dir(), "bin"), cmp.Or(d.program, afterName.ReplaceAllString(d.Packages[0], ""))
	if d.Launcher == "npx" {
		folder, name = filepath.Join(d.Dir(), packages, ".bin"), cmp.Or(d.program, d.onlyProgram())
	}
	if program, err := exec.LookPath(filepath.Join(folder, filepath.Base(name))); err == nil {
		return program, nil
	}
	return "", fmt.Errorf("%s has no program called %q", strings.Join(d.Packages, " "), name)
}

// onlyProgram returns the program that npx would pick: the package's only one, or else the one of its name.
func (d *Download) onlyProgram() string {
	var installed struct{ Dependencies map[string]string }
	var manifest struct{ Bin map[string]string }
	data, _ := os.ReadFile(filepath.Join(d.Dir(), "package.json"))
	_ = json.Unmarshal(data, &installed) // without it, there is no program
	for name := range installed.Dependencies {
		data, _ = os.ReadFile(filepath.Join(d.Dir(), packages, name, "package.json"))
		_ = json.Unmarshal(data, &manifest) // a plain path in the place of the map is named after the package
		for program := range manifest.Bin {
			if len(manifest.Bin) == 1 {
				return program
			}
		}
		return filepath.Base(name)
	}
	return ""
}
