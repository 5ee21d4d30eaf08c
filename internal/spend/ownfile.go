package spend

import (
	"bytes"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/droptest/droptest/schemas"
)

// OwnFile is [File] for a state that no other store or process uses meanwhile, as in a run folder that is held.
// It reads the file once and then writes over it, since to lock, read and replace it costs more CPU time than
// a model's request does.
func OwnFile(path string) Store { return &ownFile{path: path} }

type ownFile struct {
	path string

	mu    sync.Mutex
	state State
	size  int // of the file as it was last written; 0 until then
}

// pageBytes is the most that is written whole, at the start of a file, even if the process is killed.
const pageBytes = 4096

func (f *ownFile) Update(_ context.Context, change func(*State) error) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.size == 0 {
		if f.state, err = read(f.path); err != nil {
			return err
		}
	}
	next := f.state.clone()
	if err := change(&next); err != nil {
		return err
	}
	data, err := schemas.JSON(next)
	if err != nil {
		return err
	}
	if f.size, err = f.write(data); err != nil {
		f.size = 0 // so that the file is read again
		return err
	}
	f.state = next
	return nil
}

// write returns the new size of the file.
func (f *ownFile) write(data []byte) (size int, err error) {
	if f.size == 0 || max(len(data), f.size) > pageBytes {
		return len(data), schemas.WriteFile(f.path, data)
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return 0, err
	}
	padding := bytes.Repeat([]byte("\n"), max(f.size-len(data), 0))
	size, err = file.Write(append(data, padding...))
	return size, errors.Join(err, file.Close())
}
