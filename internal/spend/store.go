package spend

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/droptest/droptest/schemas"
)

// A Store holds the state that all who spend from one budget share.
type Store interface {
	// Update reads the state, applies change and writes the result, as one step. It starts from the zero state.
	// If change fails, nothing is written and its error is returned. A store may run change more than once.
	Update(ctx context.Context, change func(*State) error) error
}

// Memory returns a store for one process.
func Memory() Store { return &memory{} }

type memory struct {
	mu    sync.Mutex
	state State
}

func (m *memory) Update(_ context.Context, change func(*State) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	state := m.state.clone()
	if err := change(&state); err != nil {
		return err
	}
	m.state = state
	return nil
}

// File returns a store that the processes of one machine share. Its lock is a second file, path + ".lock".
func File(path string) Store { return file{path, replace} }

type file struct {
	path  string
	write func(path string, data []byte, oldSize int) error
}

func replace(path string, data []byte, _ int) error { return schemas.WriteFile(path, data) }

func (f file) Update(ctx context.Context, change func(*State) error) error {
	path := f.path
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	var state State
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := change(&state); err != nil {
		return err
	}
	next, err := schemas.JSON(state)
	if err != nil {
		return err
	}
	return f.write(path, next, len(data))
}

// OwnFile is [File] for a state that is read only through the store. It writes over the file, in one call that a kill
// cannot split, since making and renaming another costs as much CPU time as the model's request.
func OwnFile(path string) Store { return file{path, overwrite} }

// pageBytes is the most that a system writes whole, if it starts at the beginning of a file.
const pageBytes = 4096

func overwrite(path string, data []byte, oldSize int) error {
	if oldSize == 0 || max(len(data), oldSize) > pageBytes {
		return replace(path, data, oldSize)
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	padding := bytes.Repeat([]byte("\n"), max(oldSize-len(data), 0))
	_, err = f.Write(append(data, padding...))
	return errors.Join(err, f.Close())
}

// Remove deletes what [File] keeps at path, if anything. Most runs call no model, and have neither file.
func Remove(path string) {
	_ = os.Remove(path)
	_ = os.Remove(path + ".lock")
}
