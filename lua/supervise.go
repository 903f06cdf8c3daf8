package lua

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/hookhealth/hookhealth/health"
)

// The deadline is Argo CD's. It has none of the other limits.
const (
	deadline       = time.Second
	maxHeapGrowth  = 128 << 20
	maxStringBytes = 128 << 20 // built in one evaluation
	maxFreeOperand = 256 << 10
	maxIndex       = 1 << 20
	maxSubject     = 1 << 20

	watchInterval = 10 * time.Millisecond
	stopGrace     = 200 * time.Millisecond
)

var errHeap = fmt.Errorf("the script ran out of memory: it holds more than %d MiB", maxHeapGrowth>>20)

// An evaluation is the state of one run. It is the VM's context, which is how
// shared library functions and coroutines find it.
type evaluation struct {
	context.Context
	stop context.CancelCauseFunc

	object      object
	trace       *tracer // nil unless tracing
	stringBytes float64
}

type evaluationKey struct{}

func (e *evaluation) Value(key any) any {
	if key == (evaluationKey{}) {
		return e
	}
	return e.Context.Value(key)
}

// Err is the error that the VM raises once it is stopped.
func (e *evaluation) Err() error { return context.Cause(e.Context) }

func current(l *glua.LState) *evaluation { return l.Context().Value(evaluationKey{}).(*evaluation) }

// abort ends the evaluation in a way that pcall cannot outlast.
func abort(l *glua.LState, format string, args ...any) {
	where := l.Where(0)
	for level := 1; strings.HasPrefix(where, "[G]"); level++ {
		where = l.Where(level)
	}
	message := strings.TrimSpace(where + " " + fmt.Sprintf(format, args...))
	current(l).stop(errors.New(message))
	l.RaiseError("%s", message)
}

// charge counts bytes that are about to be allocated at once.
func charge(l *glua.LState, bytes float64) {
	e := current(l)
	if e.stringBytes += max(bytes, 0); e.stringBytes > maxStringBytes {
		abort(l, "the script ran out of memory: it built more than %d MiB of strings", maxStringBytes>>20)
	}
}

var (
	// alone is held for writing by an evaluation that must have the heap to itself.
	alone sync.RWMutex
	// slow counts the evaluations that have run for long enough to be watched.
	slow atomic.Int64

	errSharedHeap = errors.New("the heap grew while several scripts ran")
	errStuck      = fmt.Errorf("%w inside one library call", context.DeadlineExceeded)
)

// supervise runs a script, and stops it when time or memory runs out. Go measures
// only the whole heap, so where several scripts may be to blame, each runs again
// by itself.
func supervise(run func(*evaluation) (health.Result, error)) (health.Result, error) {
	alone.RLock()
	result, err := watch(run)
	alone.RUnlock()
	if errors.Is(err, errSharedHeap) {
		alone.Lock()
		defer alone.Unlock()
		return watch(run)
	}
	return result, err
}

// watch runs a script on a goroutine of its own. The VM can be stopped between
// instructions only, so a script that is stuck in a pattern match is left behind.
func watch(run func(*evaluation) (health.Result, error)) (health.Result, error) {
	e := &evaluation{}
	e.Context, e.stop = context.WithCancelCause(context.Background())
	defer e.stop(nil)

	var result health.Result
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("gopher-lua crashed: %v", cause)
			}
			done <- err
		}()
		result, err = run(e)
	}()

	start, ticker := time.Now(), time.NewTicker(watchInterval)
	defer ticker.Stop()
	var heap heapWatch
	defer heap.end()
	for {
		select {
		case err := <-done:
			// The VM's own report of the deadline has the line, as in Argo CD.
			if cause := e.Err(); cause != nil && (err == nil || !strings.Contains(err.Error(), context.DeadlineExceeded.Error())) {
				runtime.GC() // before the next script measures from here
				return health.Result{}, cause
			}
			return result, err
		case <-ticker.C:
			switch elapsed := time.Since(start); {
			case elapsed > deadline+stopGrace && errors.Is(e.Err(), context.DeadlineExceeded):
				return health.Result{}, errStuck
			case elapsed > deadline+stopGrace && e.Err() != nil:
				return health.Result{}, e.Err()
			case elapsed >= deadline:
				e.stop(context.DeadlineExceeded)
			case e.Err() == nil:
				if err := heap.check(); err != nil {
					e.stop(err)
				}
			}
		}
	}
}

// A heapWatch follows the growth of the heap during one evaluation. An ordinary
// script has ended long before the first look.
type heapWatch struct {
	least  uint64
	shared bool
}

func (w *heapWatch) check() error {
	if w.least == 0 {
		slow.Add(1)
		w.least = heapSize()
	}
	w.shared = w.shared || slow.Load() > 1
	if w.least = min(w.least, heapSize()); heapSize() < w.least+maxHeapGrowth {
		return nil
	}
	runtime.GC() // garbage does not count
	switch {
	case heapSize() < w.least+maxHeapGrowth:
		return nil
	case w.shared:
		return errSharedHeap
	}
	return errHeap
}

func (w *heapWatch) end() {
	if w.least != 0 {
		slow.Add(-1)
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
