package lua

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/machine/memory"
)

const (
	// deadline is Argo CD's.
	deadline = time.Second
	// stopGrace is how long a script has to end, once it is told that time is up.
	stopGrace = 200 * time.Millisecond
)

var (
	errTimeUp = sandboxError{context.DeadlineExceeded, ErrDeadline}
	errStuck  = sandboxError{fmt.Errorf("%w inside one library call", context.DeadlineExceeded), ErrDeadline}
)

// alone is held for writing by an evaluation that must have the heap to itself.
var alone sync.RWMutex

// supervise runs a script, and stops it when time or memory runs out. Go measures
// only the whole heap, so where several scripts may be to blame, each runs again
// by itself.
func supervise(run func(*evaluation) (health.Result, error)) (health.Result, error) {
	alone.RLock()
	result, err := watch(run)
	alone.RUnlock()
	if errors.Is(err, memory.ErrShared) {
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

	timeUp := time.NewTimer(deadline)
	defer timeUp.Stop()
	var graceUp <-chan time.Time
	ticker := time.NewTicker(memory.Interval)
	defer ticker.Stop()
	var heap memory.Watch
	defer heap.End()
	for {
		select {
		case err := <-done:
			if e.Err() != nil {
				return health.Result{}, e.whyStopped(err)
			}
			return result, err
		case <-timeUp.C:
			e.stop(errTimeUp)
			graceUp = time.After(stopGrace)
		case <-graceUp:
			if errors.Is(e.Err(), errTimeUp) {
				return health.Result{}, errStuck
			}
			return health.Result{}, e.Err()
		case <-ticker.C:
			if e.Err() != nil {
				continue
			}
			if err := heap.Check(); err != nil {
				e.stop(sandboxError{fmt.Errorf("%w: %w", ErrMemory, err), ErrMemory})
			}
		}
	}
}

// whyStopped returns the error of an evaluation that was stopped, given the one
// that the VM ended with.
func (e *evaluation) whyStopped(raised error) error {
	// The VM's own report of the deadline has the line, as in Argo CD. The VM keeps
	// only the text of its context's error, so that is all there is to match.
	if raised != nil && strings.Contains(raised.Error(), errTimeUp.Error()) {
		return sandboxError{raised, ErrDeadline}
	}
	// Free what the script held, or the next script's heap is measured from here.
	runtime.GC()
	return e.Err()
}

// An evaluation is the state of one run. It is the VM's context, which is how
// shared library functions and coroutines find it.
type evaluation struct {
	context.Context
	stop context.CancelCauseFunc

	object      object
	trace       *tracer // nil unless tracing
	stringBytes float64 // what the script has been charged so far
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
func abort(l *glua.LState, kind error, format string, args ...any) {
	// Blame the script's line, and not the Go functions that it called.
	where := l.Where(0)
	for level := 1; strings.HasPrefix(where, "[G]"); level++ {
		where = l.Where(level)
	}
	message := strings.TrimSpace(where + " " + fmt.Sprintf(format, args...))
	current(l).stop(sandboxError{errors.New(message), kind})
	l.RaiseError("%s", message)
}
