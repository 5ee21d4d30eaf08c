package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

// system holds the programs, libraries and public settings that every command may read.
var system = strings.Fields(`
	/bin /sbin /lib /lib32 /lib64 /nix/store /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share
	/usr/local/bin /usr/local/sbin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/share
	/etc/alternatives /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release /etc/protocols /etc/services
	/etc/fonts /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs /etc/java* /etc/python3*`)

// maxLinks is how many symbolic links one path may pass through, as in the kernel.
const maxLinks = 40

// A view is the part of the file system that one command gets. Its paths hold no symbolic links.
type view struct {
	shown    []string // to read
	copied   []string // of those, the folders that it gets a writable copy of
	searched []string // of those, the folders that are the user's, and may hold a socket
	empty    []string // folders that it is told to use, and gets empty
	work     string
	state    string            // the command can write there, so nothing in it may decide what else is shown
	links    map[string]string // on the way to any of them
}

func (b Box) viewFor(cmd *exec.Cmd) *view {
	v := &view{work: b.Work, state: b.State, links: map[string]string{}}
	for _, pattern := range system {
		paths, _ := filepath.Glob(pattern) // the patterns are valid
		for _, path := range paths {
			v.show(path)
		}
	}
	if !IsPrivate(b.Work) {
		v.copy(b.Work)
	}
	for _, folder := range b.Read {
		v.searched = append(v.searched, v.show(folder))
	}
	v.showPrograms(cmd)
	for _, word := range slices.Concat(cmd.Args, cmd.Env) {
		v.standInFor(word)
	}
	return v
}

// Shown lists the files and folders that a command gets to read, beyond the system's.
func (b Box) Shown(cmd *exec.Cmd) []string {
	common := Box{}.viewFor(&exec.Cmd{}).shown
	return slices.DeleteFunc(outermost(b.viewFor(cmd).shown), func(path string) bool { return inAny(common, path) })
}

// show lets the command read a file or folder. It returns its real path, or nothing if that may not be shown.
func (v *view) show(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(resolved) || TooWide(resolved) || within(v.state, path) {
		return ""
	}
	v.noteLinks(path)
	v.shown = append(v.shown, resolved)
	return resolved
}

// copy gives the command a folder that it may write in, with no effect on the real one.
func (v *view) copy(folder string) {
	if resolved := v.show(folder); resolved != "" {
		v.copied, v.searched = append(v.copied, resolved), append(v.searched, resolved)
	}
}

// noteLinks records the symbolic links through which a path leads, so that it leads to the same place inside.
func (v *view) noteLinks(path string) {
	reached, ahead := "/", strings.Split(path, "/")
	for passed := 0; len(ahead) > 0 && passed < maxLinks; {
		next := filepath.Join(reached, ahead[0])
		ahead = ahead[1:]
		to, err := os.Readlink(next)
		if err != nil {
			reached = next
			continue
		}
		v.links[next], ahead = to, append(strings.Split(to, "/"), ahead...)
		passed++
		if filepath.IsAbs(to) {
			reached = "/"
		}
	}
}

// standInFor gives the command an empty folder where an argument or a variable names a place that it cannot see.
func (v *view) standInFor(word string) {
	name, value, joined := strings.Cut(word, "=")
	if !joined {
		value = word
	}
	isInherited := joined && value == os.Getenv(name) && slices.Contains([]string{"HOME", "PATH", "TMPDIR"}, name)
	if !filepath.IsAbs(value) || isInherited || strings.ContainsAny(value, ":\n") {
		return
	}
	folder := filepath.Clean(value)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	_, err := os.Stat(value)
	isProgram := err == nil && inAny(slices.Concat(v.shown, slices.Collect(maps.Keys(v.links))), filepath.Clean(value))
	taken := []string{v.state, "/proc", "/sys", "/dev", "/etc", "/usr", "/sandbox"}
	if folder != "/" && folder != "/tmp" && !isProgram && !inAny(taken, folder) {
		v.empty = append(v.empty, folder)
	}
}

// TooWide reports whether a folder holds much more than one program's files, as the home folder does.
func TooWide(folder string) bool {
	users, _ := os.UserHomeDir() // without one, there is none to keep
	for _, kept := range []string{users, os.TempDir(), "/tmp", "/var/tmp", "/home", "/etc"} {
		if resolved, err := filepath.EvalSymlinks(kept); kept != "" && err == nil && within(folder, resolved) {
			return true
		}
	}
	return inAny([]string{"/proc", "/sys", "/dev"}, folder) || within(folder, fmt.Sprint("/run/user/", os.Getuid()))
}

// IsPrivate reports whether a folder is among the hidden ones of the user's home, where keys are kept, and is no
// project.
func IsPrivate(folder string) bool {
	users, _ := filepath.EvalSymlinks(os.Getenv("HOME")) // without one, there is none to keep
	resolved, _ := filepath.EvalSymlinks(folder)
	return users != "" && strings.HasPrefix(resolved, filepath.Join(users)+"/.") && !holdsAny(resolved, manifests...)
}

// A mount puts something at a place in the sandbox.
type mount struct{ option, from, at string }

// mounts makes the writable folders of a state folder, where they are not there yet, and returns bubblewrap's options.
func (v *view) mounts() (options []string, err error) {
	private := privateDir(v.state)
	all, err := ownFiles(private)
	if err != nil {
		return nil, err
	}
	all = append(all, mount{"--bind", v.state, v.state})
	for _, path := range outermost(v.shown) {
		all = append(all, mount{"--ro-bind", path, path})
	}
	for link, to := range v.links {
		if !inAny(v.shown, link) {
			all = append(all, mount{"--symlink", to, link})
		}
	}
	standIns, err := v.standIns(private, all)
	if err != nil {
		return nil, err
	}
	copies, err := copyAll(v.copied, private)
	if err != nil {
		return nil, err
	}
	all = slices.Concat(all, standIns, copies)
	slices.SortStableFunc(all, func(a, b mount) int { return cmp.Compare(len(a.at), len(b.at)) })
	for _, m := range append(all, v.hideSockets(all)...) {
		options = append(options, slices.DeleteFunc([]string{m.option, m.from, m.at}, isBlank)...)
	}
	return options, nil
}

func isBlank(word string) bool { return word == "" }

// standIns returns the empty folders. One that has another mount deep inside does not outlast a restart: the command
// could put a link in that mount's way, for bubblewrap to follow from outside.
func (v *view) standIns(private string, others []mount) (mounts []mount, err error) {
	folders := lists.Set(v.empty)
	for _, folder := range folders {
		holdsAnother := slices.ContainsFunc(
			folders,
			func(other string) bool { return other != folder && within(folder, other) },
		)
		kept := filepath.Join(private, "empty", schemas.Digest(folder)[:12])
		switch {
		case slices.ContainsFunc(others, func(m mount) bool { return within(m.at, folder) }):
		case holdsAnother, slices.ContainsFunc(others, func(m mount) bool { return within(folder, m.at) }):
			mounts = append(mounts, mount{"--tmpfs", "", folder})
		default:
			mounts = append(mounts, mount{"--bind", kept, folder})
			if err := os.MkdirAll(kept, 0o700); err != nil {
				return nil, err
			}
		}
	}
	return mounts, nil
}

// ownFiles makes the home and temporary folders, and the settings that stand in for the machine's own.
func ownFiles(private string) (mounts []mount, err error) {
	for _, place := range []string{home, temporary} {
		folder := filepath.Join(private, filepath.Base(place))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		mounts = append(mounts, mount{"--bind", folder, place})
	}
	for _, file := range [][2]string{
		{"passwd", fmt.Sprintf("sandbox:x:%d:%d::%s:/bin/sh\n", os.Getuid(), os.Getgid(), home)},
		{"group", fmt.Sprintf("sandbox:x:%d:\n", os.Getgid())},
		{"hosts", "127.0.0.1 localhost sandbox\n"},
		{"nsswitch.conf", "hosts: files dns\n"},
		{"resolv.conf", "nameserver 127.0.0.1\n"},
	} {
		path := filepath.Join(private, file[0])
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			return nil, err
		}
		mounts = append(mounts, mount{"--ro-bind", path, "/etc/" + file[0]})
	}
	return mounts, nil
}

// within reports whether a path is the folder, or lies in it.
func within(folder, path string) bool {
	return folder != "" && strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

func inAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(folder, path) })
}

// outermost returns the paths that lie in none of the others.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if path != "" && !inAny(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}
