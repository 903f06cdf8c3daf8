package lua

import (
	"errors"
	"regexp"
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// chunkName is what Argo CD's errors call a script.
const chunkName = "<string>"

// An Error is a script's failure.
type Error struct {
	// Line is the line of the script, or 0 if no one line is at fault.
	Line int
	// Message is the text that Argo CD shows.
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

var linePrefix = regexp.MustCompile(`^` + chunkName + `:(\d+):`)

func newError(err error, stackTrace bool) *Error {
	failure := &Error{Message: err.Error()}
	if raised, ok := errors.AsType[*glua.ApiError](err); ok && raised.Type == glua.ApiErrorRun && !stackTrace {
		failure.Message = raised.Object.String()
	}
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		failure.Line = syntax.Pos.Line
	} else if compile, ok := errors.AsType[*glua.CompileError](err); ok {
		failure.Line = compile.Line
	} else if m := linePrefix.FindStringSubmatch(failure.Message); m != nil {
		failure.Line, _ = strconv.Atoi(m[1])
	}
	return failure
}
