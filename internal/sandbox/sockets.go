package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/lists"
)

// Sockets and named pipes lead to other processes, even where the file system is read-only.
const leadsOutside = fs.ModeSocket | fs.ModeNamedPipe

// hideSockets returns a mount to cover each socket and named pipe that the others would let the command reach.
// The mounts come in the order in which they are made.
func (v *view) hideSockets(mounts []mount) (covers []mount) {
	found := listeningSockets()
	for _, folder := range outermost(v.searched) {
		found = append(found, socketsIn(folder)...)
	}
	for _, path := range lists.Set(found) {
		info, err := os.Lstat(path)
		if err == nil && info.Mode()&leadsOutside != 0 && isShown(mounts, path) {
			covers = append(covers, mount{"--ro-bind", os.DevNull, path})
		}
	}
	return covers
}

// isShown reports whether the topmost mount over a path is of the real thing.
func isShown(mounts []mount, path string) bool {
	for _, m := range slices.Backward(mounts) {
		if within(m.at, path) {
			return m.option == "--ro-bind"
		}
	}
	return false
}

// listeningSockets returns the sockets that the kernel knows by a full path. This finds those made since the search.
func listeningSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix") // without it, the search is all there is
	for line := range strings.Lines(string(table)) {
		if _, rest, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); named {
			if path, err := filepath.EvalSymlinks("/" + rest); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

var searches sync.Map // by folder, since a large one takes a while

func socketsIn(folder string) []string {
	search, _ := searches.LoadOrStore(folder, sync.OnceValue(func() (paths []string) {
		// What droptest cannot read, the command cannot either.
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type()&leadsOutside != 0 {
				paths = append(paths, path)
			}
			return nil
		})
		return paths
	}))
	return search.(func() []string)()
}
