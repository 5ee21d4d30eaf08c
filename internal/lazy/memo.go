package lazy

import "sync"

// memoBytes is how much text a [Memo] keeps before it starts afresh. Each entry counts for some besides its key.
const memoBytes, entryBytes = 256 << 10, 64

// A Memo remembers what a pure function gave for recent texts. Its zero value is ready, and safe for concurrent use.
// Callers share each value, and must not change it.
type Memo[V any] struct {
	mu     sync.Mutex
	values map[string]V
	bytes  int
}

// Of returns the value for a key, and has it worked out if it is not remembered.
func (m *Memo[V]) Of(key string, work func() V) V {
	m.mu.Lock()
	value, known := m.values[key]
	m.mu.Unlock()
	if known {
		return value
	}
	value = work()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || m.bytes > memoBytes {
		m.values, m.bytes = map[string]V{}, 0
	}
	m.values[key] = value
	m.bytes += len(key) + entryBytes
	return value
}
