package proc

import "golang.org/x/sys/windows"

// FreeBytes returns how much more this user may store on the disk of a folder, if that can be told.
func FreeBytes(dir string) (free uint64, known bool) {
	name, err := windows.UTF16PtrFromString(dir)
	known = err == nil && windows.GetDiskFreeSpaceEx(name, &free, nil, nil) == nil
	return free, known
}
