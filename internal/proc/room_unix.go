//go:build unix

package proc

import "golang.org/x/sys/unix"

// FreeBytes returns how much more this user may store on the disk of a folder, if that can be told.
func FreeBytes(dir string) (free uint64, known bool) {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return 0, false
	}
	//nolint:gosec // a block's size is positive
	return disk.Bavail * uint64(disk.Bsize), true
}
