package lua

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/hookhealth/hookhealth/health"
)

// The deadline is Argo CD's. It has none of the other limits.
const (
	deadline       = time.Second
	maxHeapGrowth  = 256 << 20
	maxStringBytes = 128 << 20 // built in one evaluation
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

// supervise runs a script on a goroutine of its own, and stops it when time or
// memory runs out. The VM checks between instructions only, so a script that is
// stuck inside one pattern match is left behind.
func supervise(run func(*evaluation) (health.Result, error)) (health.Result, error) {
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

	start, watch := time.Now(), time.NewTicker(watchInterval)
	defer watch.Stop()
	var heap heapWatch
	for {
		select {
		case err := <-done:
			// The VM's own report of the deadline has the line, as in Argo CD.
			if cause := e.Err(); cause != nil && (err == nil || !strings.Contains(err.Error(), context.DeadlineExceeded.Error())) {
				runtime.GC() // before the next script measures from here
				return health.Result{}, cause
			}
			return result, err
		case <-watch.C:
			switch elapsed := time.Since(start); {
			case elapsed > deadline+stopGrace && e.Err() != nil:
				return health.Result{}, e.Err()
			case elapsed >= deadline:
				e.stop(context.DeadlineExceeded)
			case heap.exceeded():
				e.stop(errHeap)
			}
		}
	}
}

// A heapWatch follows the growth of the heap. Go measures only the whole
// process, but an ordinary script has ended long before the first look.
type heapWatch struct{ least uint64 }

func (w *heapWatch) exceeded() bool {
	if !w.grown() {
		return false
	}
	runtime.GC() // garbage does not count
	return w.grown()
}

func (w *heapWatch) grown() bool {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	size := sample[0].Value.Uint64()
	if w.least == 0 || size < w.least {
		w.least = size
	}
	return size-w.least > maxHeapGrowth
}
