package sandbox

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

// Many a server keeps its data in its working folder, or beside its own code. So it gets a copy of those folders.
// What is too large to copy for each launch is put into the copy read-only.
const (
	maxEntries     = 300 // at the top of a folder; with more, all of it is read-only
	maxBytes       = 4 << 20
	maxEntryBytes  = 512 << 10
	maxEntryPieces = 100 // files and folders
)

// ownFolder holds droptest's own runs, which no server is to see.
const ownFolder = ".droptest"

// copyAll copies the folders, unless an earlier command of the same state folder has, and returns their mounts.
func copyAll(folders []string, private string) (mounts []mount, err error) {
	var writable, readOnly []string
	for _, folder := range lists.Set(folders) {
		isCopiedAlready := depthIn(writable, folder) > depthIn(readOnly, folder)
		entries, _ := os.ReadDir(folder) // what cannot be read is not copied
		if isCopiedAlready || len(entries) > maxEntries {
			continue
		}
		to := filepath.Join(private, "copy", schemas.Digest(folder)[:12])
		large, err := copyOnce(folder, entries, to)
		if err != nil {
			return nil, err
		}
		mounts, writable = append(mounts, mount{"--bind", to, folder}), append(writable, folder)
		for _, path := range large {
			if _, err := os.Lstat(path); err == nil {
				mounts, readOnly = append(mounts, mount{"--ro-bind", path, path}), append(readOnly, path)
			}
		}
	}
	return mounts, nil
}

// depthIn returns the length of the innermost folder that holds the path, or zero.
func depthIn(folders []string, path string) (depth int) {
	for _, folder := range folders {
		if within(folder, path) {
			depth = max(depth, len(folder))
		}
	}
	return depth
}

// copyOnce returns the entries that it has left out for their size. A later command gets the same answer, so that
// nothing is mounted where the command may since have put a link.
func copyOnce(folder string, entries []fs.DirEntry, to string) (large []string, err error) {
	if noted, err := os.ReadFile(to + ".json"); err == nil {
		return large, json.Unmarshal(noted, &large)
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return nil, err
	}
	room := int64(maxBytes)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch size, isSmall := measure(path); {
		case entry.Name() == ownFolder:
		case isSmall && size <= room:
			room -= size
			err = errors.Join(err, copyTree(path, filepath.Join(to, entry.Name())))
		default:
			large = append(large, path)
		}
	}
	return large, errors.Join(err, schemas.WriteJSON(to+".json", large))
}

// measure returns the size of a file or folder, and whether that is small enough to copy.
func measure(path string) (size int64, isSmall bool) {
	pieces := 0
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error { // the walk never fails
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		if pieces++; pieces > maxEntryPieces || size > maxEntryBytes {
			return fs.SkipAll
		}
		return nil
	})
	return size, pieces <= maxEntryPieces && size <= maxEntryBytes
}

// copyTree copies files, folders and links. It leaves out the rest, and what cannot be read or has just gone.
//
//nolint:gosec // both trees are out of the reach of any sandbox while this runs
func copyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		copied := to + path[len(from):]
		switch info, err := entry.Info(); {
		case err != nil:
		case info.IsDir():
			return os.Mkdir(copied, 0o700)
		case info.Mode()&fs.ModeSymlink != 0:
			if destination, err := os.Readlink(path); err == nil {
				return os.Symlink(destination, copied)
			}
		case info.Mode().IsRegular():
			if data, err := os.ReadFile(path); err == nil {
				written := os.WriteFile(copied, data, info.Mode().Perm())
				return errors.Join(written, os.Chtimes(copied, info.ModTime(), info.ModTime()))
			}
		}
		return nil
	})
}
