package orchestrator

import (
	"fmt"
	"os"
	"syscall"

	"github.com/droptest/droptest/internal/proc"
)

// spareBytes is what a run leaves free. It stops before a write fails, since a failed write would show only as a
// time-out on the bus, or as a fault of the target's.
const spareBytes = 1 << 20

// checkRoom fails if the disk of the run folder, or of the temporary folder, is full.
func checkRoom(dir string) error {
	for _, folder := range []string{dir, os.TempDir()} {
		if free, known := proc.FreeBytes(folder); known && free < spareBytes {
			return fmt.Errorf("%s: %w", folder, syscall.ENOSPC)
		}
	}
	return nil
}
