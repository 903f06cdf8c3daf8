// Package memory keeps the process within its limit, and a user's program within a smaller one.
// The limits on input keep almost all of it far below both.
package memory

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// maxGrowth is how much memory one evaluation may hold. Argo CD has no limit.
const maxGrowth = 128 << 20

var (
	errGrowth = fmt.Errorf("it holds more than %d MiB", maxGrowth>>20)
	// ErrShared is the error of a [Watch] that cannot tell whose the growth is.
	ErrShared = errors.New("the heap grew while several scripts ran")
)

// Interval is how often the heap is looked at.
const Interval = 10 * time.Millisecond

// watched counts the evaluations that have run for long enough to be watched.
var watched atomic.Int64

// A Watch follows the growth of the heap during one evaluation. An ordinary
// script has ended long before the first look.
type Watch struct {
	// least is the smallest heap seen, and 0 before the first look.
	least uint64
	// shared is set once another evaluation has been watched at the same time.
	shared bool
}

// Check returns an error if the heap has grown past the limit.
func (w *Watch) Check() error {
	if w.least == 0 {
		watched.Add(1)
		w.least = read(heapObjects)
	}
	w.shared = w.shared || watched.Load() > 1
	w.least = min(w.least, read(heapObjects))
	if w.withinLimit() {
		return nil
	}
	// Garbage does not count, so collect it and look again.
	runtime.GC()
	switch {
	case w.withinLimit():
		return nil
	case w.shared:
		return ErrShared
	}
	return errGrowth
}

func (w *Watch) withinLimit() bool { return read(heapObjects) < w.least+maxGrowth }

// End must be called once the evaluation is over.
func (w *Watch) End() {
	if w.least != 0 {
		watched.Add(-1)
	}
}

const (
	heapObjects = "/memory/classes/heap/objects:bytes"
	mapped      = "/memory/classes/total:bytes"
	released    = "/memory/classes/heap/released:bytes"
)

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Limit calls stop before the process takes 1 GiB, or a quarter more than a GOMEMLIMIT that is higher.
func Limit(stop func(error)) {
	// The collector works to stay under the first, and the rest is room for it to lag.
	const soft, hard = 680 << 20, 880 << 20
	limit := uint64(hard)
	if given := debug.SetMemoryLimit(-1); os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(soft)
	} else {
		limit = max(limit, uint64(given)+uint64(given)/4)
	}
	go func() {
		for range time.Tick(Interval) {
			if read(mapped) > limit+read(released) {
				stop(errors.New("the input needs more than the limit on memory, which is 1 GiB by default; " +
					"name fewer files, or raise the limit, as with GOMEMLIMIT=4GiB"))
			}
		}
	}()
}
