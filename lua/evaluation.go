package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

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
