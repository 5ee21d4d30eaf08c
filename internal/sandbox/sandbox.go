// Package sandbox runs a command where it can hurt nothing, by bubblewrap.
//
// The command gets namespaces of its own, and so sees no other process and no network. Its file system is put together
// from the system's libraries, its own program (programs.go), throwaway copies of its folders (copies.go) and empty
// folders (view.go). Bubblewrap starts droptest's own executable in there, which turns into the command (enter.go).
package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/schemas"
)

// Places inside the sandbox.
const (
	home      = "/sandbox/home"
	temporary = "/sandbox/tmp"
	entrance  = "/sandbox/enter"
)

// A Box says what a command may see.
type Box struct {
	// State is an empty folder that the command may write in. Commands with the same one share all that they write.
	// [Remove] removes it.
	State string
	Work  string   // the folder that the command belongs to
	Read  []string // further folders, which it may only read
}

// privateDir holds the writable folders that belong to a state folder. No command sees it whole.
func privateDir(state string) string { return state + ".sandbox" }

// Enclose changes a command, which has not been started, into one that runs it in the sandbox.
func (b Box) Enclose(cmd *exec.Cmd) error {
	bubblewrap, err := exec.LookPath("bwrap")
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if b.State == "" {
		return errors.New("a sandbox needs a state folder")
	}
	mounts, err := b.viewFor(cmd).mounts()
	if err != nil {
		return fmt.Errorf("preparing the sandbox: %w", err)
	}
	// Bubblewrap itself gets none of the command's variables, since one such as LD_PRELOAD would act outside.
	inside, err := json.Marshal(order{Path: cmd.Path, Args: cmd.Args, Env: environment(cmd.Env), Dir: cmd.Dir})
	if err != nil {
		return err
	}
	cmd.Args = slices.Concat([]string{bubblewrap}, isolation, mounts,
		[]string{"--ro-bind", self, entrance, "--remount-ro", "/", "--chdir", "/", "--", entrance})
	cmd.Path, cmd.Dir, cmd.Env = bubblewrap, "/", []string{orderVariable + "=" + string(inside)}
	return nil
}

// isolation is what every sandbox starts with. The capabilities are for setting up its own network, and are given up
// before the command starts.
var isolation = strings.Fields(`
	--unshare-all --unshare-user --die-with-parent --new-session --hostname sandbox
	--cap-drop ALL --cap-add CAP_NET_ADMIN --cap-add CAP_NET_BIND_SERVICE --cap-add CAP_NET_RAW
	--proc /proc --tmpfs /tmp --tmpfs /dev/shm --symlink /proc/self/fd /dev/fd
	--dev-bind /dev/null /dev/null --dev-bind /dev/zero /dev/zero
	--dev-bind /dev/random /dev/random --dev-bind /dev/urandom /dev/urandom
	--symlink /proc/self/fd/0 /dev/stdin --symlink /proc/self/fd/1 /dev/stdout --symlink /proc/self/fd/2 /dev/stderr`)

// environment points the user's own folders at empty ones. A value that the target file has set stays.
func environment(given []string) []string {
	env := []string{"HOME=" + home, "TMPDIR=" + temporary, "UV_OFFLINE=1", "UV_NO_SYNC=1", "npm_config_offline=true"}
	for _, entry := range given {
		name, value, _ := strings.Cut(entry, "=")
		isUsersPlace := slices.Contains([]string{"HOME", "TMPDIR", "TMP", "TEMP"}, name) && value == os.Getenv(name)
		if !isUsersPlace {
			env = append(env, entry)
		}
	}
	return env
}

// Check returns why no sandbox can be had on this machine, with the way to fix that, or nil.
var Check = sync.OnceValue(func() error {
	if runtime.GOOS != "linux" {
		return schemas.Usage("the sandbox needs Linux, and this is "+runtime.GOOS,
			"run droptest in a Linux virtual machine or in WSL 2; or leave the sandbox out, and give --allow")
	}
	if _, err := exec.LookPath("bwrap"); err != nil {
		return schemas.Usage("the sandbox needs bubblewrap, and there is no bwrap on PATH",
			"install it, as with `sudo apt install bubblewrap` or `conda install -c conda-forge bubblewrap`")
	}
	if err := tryOut(); err != nil {
		return schemas.Usage(fmt.Sprintf("bubblewrap cannot make a sandbox here: %v", err),
			"it needs user namespaces: `sudo sysctl user.max_user_namespaces=15000`, and on Ubuntu also "+
				"`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; docs/safety.md#the-sandbox covers containers")
	}
	return nil
})

// tryOut makes a sandbox, with its network, and starts nothing in it.
func tryOut() error {
	state, err := os.MkdirTemp("", "droptest-state-")
	if err != nil {
		return err
	}
	defer Remove(state)
	cmd := &exec.Cmd{}
	if err := (Box{State: state}).Enclose(cmd); err != nil {
		return err
	}
	if said, err := cmd.CombinedOutput(); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(said)), err.Error()))
	}
	return nil
}

// Remove removes a state folder, and all that its sandbox has written.
func Remove(state string) {
	if state == "" {
		return
	}
	for _, dir := range []string{state, privateDir(state)} {
		if os.RemoveAll(dir) == nil {
			continue
		}
		// A command may have locked its own folders. The walk follows no link.
		_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				//nolint:gosec // the sandbox has ended, so nothing can race with this
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(dir) // it is in the system's temporary folder
	}
}
