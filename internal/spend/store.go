package spend

import (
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
func File(path string) Store { return file(path) }

type file string

func (f file) Update(ctx context.Context, change func(*State) error) error {
	path := string(f)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	state, err := read(path)
	if err != nil {
		return err
	}
	if err := change(&state); err != nil {
		return err
	}
	return schemas.WriteJSON(path, state)
}

// read gives the zero state if there is no file.
func read(path string) (state State, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return state, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// Remove deletes what [File] keeps at path, if anything. Most runs call no model, and have neither file.
func Remove(path string) {
	_ = os.Remove(path)
	_ = os.Remove(path + ".lock")
}
