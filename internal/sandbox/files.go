package sandbox

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Bounds on one look at a sandbox's files.
const (
	maxFiles     = 5000
	maxFileBytes = 4 << 20
	maxAllBytes  = 32 << 20
)

// Written returns the content of the files that the commands of a state folder have written since a time, by path.
func Written(state string, since time.Time) map[string]string {
	files, seen, room := map[string]string{}, 0, int64(maxAllBytes)
	for _, dir := range []string{state, privateDir(state)} {
		root, err := os.OpenRoot(dir) // it follows no link that leads out
		if err != nil {
			continue
		}
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // the walk never fails
			if seen++; seen > maxFiles || room <= 0 {
				return fs.SkipAll
			}
			if err != nil {
				return nil
			}
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.ModTime().After(since) {
				content := readStart(root, name)
				files[filepath.Join(dir, name)], room = content, room-int64(len(content))
			}
			return nil
		})
		_ = root.Close()
	}
	return files
}

func readStart(root *os.Root, name string) string {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a named pipe
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	_ = file.SetReadDeadline(time.Now().Add(time.Second))     // only a pipe takes one
	data, _ := io.ReadAll(io.LimitReader(file, maxFileBytes)) // a part is enough
	return string(data)
}
