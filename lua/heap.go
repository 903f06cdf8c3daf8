package lua

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
)

// maxHeapGrowth is how much memory one evaluation may hold. Argo CD has no limit.
const maxHeapGrowth = 128 << 20

var (
	errHeap       = sandboxError{fmt.Errorf("%w: it holds more than %d MiB", ErrMemory, maxHeapGrowth>>20), ErrMemory}
	errSharedHeap = errors.New("the heap grew while several scripts ran")
)

// watched counts the evaluations that have run for long enough to be watched.
var watched atomic.Int64

// A heapWatch follows the growth of the heap during one evaluation. An ordinary
// script has ended long before the first look.
type heapWatch struct {
	// least is the smallest heap seen, and 0 before the first look.
	least uint64
	// shared is set once another evaluation has been watched at the same time.
	shared bool
}

// check returns an error if the heap has grown past the limit.
func (w *heapWatch) check() error {
	if w.least == 0 {
		watched.Add(1)
		w.least = heapSize()
	}
	w.shared = w.shared || watched.Load() > 1
	w.least = min(w.least, heapSize())
	if w.withinLimit() {
		return nil
	}
	// Garbage does not count, so collect it and look again.
	runtime.GC()
	switch {
	case w.withinLimit():
		return nil
	case w.shared:
		return errSharedHeap
	}
	return errHeap
}

func (w *heapWatch) withinLimit() bool { return heapSize() < w.least+maxHeapGrowth }

func (w *heapWatch) end() {
	if w.least != 0 {
		watched.Add(-1)
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
