package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Any executable that can make a sandbox can also be its entrance, so this comes before its main function.
func init() {
	if os.Args[0] != entrance {
		return
	}
	runtime.LockOSThread() // capabilities and keyrings belong to a thread
	if err := enter(); err != nil {
		fmt.Fprintln(os.Stderr, "droptest's sandbox:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// enter sets up the network, gives up what that took, and becomes the command.
func enter() error {
	var o order
	if err := json.Unmarshal([]byte(os.Getenv(orderVariable)), &o); err != nil {
		return err
	}
	if o.Path == "" {
		_, err := openNetwork(0)
		return err
	}
	watched, err := handOverNetwork(os.Getenv(watchVariable))
	if err != nil {
		return fmt.Errorf("setting up its network: %w", err)
	}
	if err := giveUpPrivileges(); err != nil {
		return err
	}
	// A working folder that may not be shown, such as the user's home, is replaced by the empty one.
	if os.Chdir(o.Dir) != nil {
		if err := os.Chdir(home); err != nil {
			return err
		}
	}
	added := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, orderVariable) || strings.HasPrefix(entry, "PWD=")
	})
	env := (&exec.Cmd{Env: slices.Concat(o.Env, added, watched)}).Environ() // the last value of each name
	return fmt.Errorf("starting %s: %w", o.Path, syscall.Exec(o.Path, o.Args, env))
}

func giveUpPrivileges() error {
	// The user's keyring is not part of any namespace, so the command gets a new one.
	_, _, failure := unix.Syscall(unix.SYS_KEYCTL, unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0)
	if !slices.Contains([]syscall.Errno{0, unix.ENOSYS, unix.EPERM}, failure) { // or else nobody here has a keyring
		return fmt.Errorf("leaving the user's keyring: %w", failure)
	}
	var none [2]unix.CapUserData
	return errors.Join(
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
	)
}
