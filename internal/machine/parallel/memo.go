package parallel

import "sync"

// A Memo does the work for each key once, however many goroutines ask. The zero value is ready.
type Memo[K comparable, V any] struct{ results sync.Map }

// Get returns what work gave the first time that it was called for the key.
func (m *Memo[K, V]) Get(key K, work func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (V, error))()
}
