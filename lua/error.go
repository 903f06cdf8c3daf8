package lua

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// chunkName is what Argo CD's errors call a script.
const chunkName = "<string>"

// The kinds of failure that [errors.Is] finds in an [*Error]. A failure has at
// most one kind. A script's own call to error, for example, has none.
var (
	// ErrSyntax means that the script does not compile.
	ErrSyntax = errors.New("the script does not compile")
	// ErrDeadline means that the script ran past Argo CD's deadline.
	ErrDeadline = errors.New("the script ran out of time")
	// ErrMemory means that the script used too much memory, or overflowed its stack.
	ErrMemory = errors.New("the script ran out of memory")
	// ErrForbidden means that the script reached for files, commands or the process.
	ErrForbidden = errors.New("the script called a forbidden function")
	// ErrWrongType means that the script indexed, called or compared a value whose
	// type does not allow it. The value is usually nil.
	ErrWrongType = errors.New("the script used a value of the wrong type")
)

// ErrOwnLimit is found in an [*Error], whatever its kind, if the run broke a limit
// that Argo CD does not have, such as that on memory. Argo CD may well get an answer.
var ErrOwnLimit = errors.New("the script broke a limit of the sandbox")

// An Error is a script's failure.
type Error struct {
	// Line is the line of the script, or 0 if no one line is at fault.
	Line int
	// Message is the text that Argo CD shows.
	Message string
	// Summary says what went wrong, without the line and the traceback.
	Summary string
	// Fix says how to mend a syntax error that comes of another language's habit. Otherwise it is "".
	Fix string

	kind       error
	isOwnLimit bool
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// SummaryAndFix is for a report that has no place of its own for the fix.
func (e *Error) SummaryAndFix() string {
	if e.Fix == "" {
		return e.Summary
	}
	return e.Summary + "; " + e.Fix
}

// Unwrap returns the kind of the failure, such as [ErrDeadline], or nil.
func (e *Error) Unwrap() error { return e.kind }

// Is lets [errors.Is] find [ErrOwnLimit].
func (e *Error) Is(target error) bool { return target == ErrOwnLimit && e.isOwnLimit }

// A sandboxError is a failure that the sandbox caused, and so knows the kind of.
type sandboxError struct {
	error
	kind error
}

func (e sandboxError) Unwrap() error { return e.error }

// compileError describes why source does not compile.
func compileError(err error, source string) *Error {
	failure := &Error{Message: err.Error(), Summary: strings.TrimSpace(err.Error()), kind: ErrSyntax}
	if refused, ok := errors.AsType[*glua.CompileError](err); ok {
		failure.Line = refused.Line
	}
	syntax, ok := errors.AsType[*parse.Error](err)
	switch {
	case !ok:
		return failure
	case syntax.Pos.Line == parse.EOF:
		failure.Line = 1 + strings.Count(strings.TrimRight(source, " \t\r\n"), "\n")
		failure.Summary = "syntax error at the end of the script; an end, a bracket or a quote is missing"
	default:
		failure.Line = syntax.Pos.Line
		failure.Summary = fmt.Sprintf("%s near '%s'", strings.TrimSpace(syntax.Message), syntax.Token)
	}
	if fix, line := adviseOn(source); fix != "" {
		failure.Fix, failure.Line = fix, line
	}
	return failure
}

var linePrefix = regexp.MustCompile(`^` + chunkName + `:(\d+):`)

// runError describes a failed evaluation. gopher-lua gives the line and the
// traceback only as a part of its text, so they are picked out here.
func runError(err error, withTraceback bool) *Error {
	message := err.Error()
	raised, ok := errors.AsType[*glua.ApiError](err)
	if ok && raised.Type == glua.ApiErrorRun && !withTraceback {
		message = raised.Object.String()
	}
	failure := &Error{Message: message, kind: kindOf(err, message), isOwnLimit: isOwnLimit(err)}

	summary, _, _ := strings.Cut(message, "\nstack traceback:")
	match := linePrefix.FindStringSubmatch(summary)
	if match != nil {
		failure.Line, _ = strconv.Atoi(match[1])
		summary = strings.TrimPrefix(summary, match[0])
	}
	failure.Summary = strings.TrimSpace(summary)
	return failure
}

// isOwnLimit leaves out the deadline and a stack overflow, which Argo CD has too.
func isOwnLimit(err error) bool {
	stopped, _ := errors.AsType[sandboxError](err)
	return errors.Is(stopped.kind, ErrMemory) || errors.Is(err, errResultTooLarge) || errors.Is(err, errOftenStuck)
}

// kindOf returns the kind of a failed evaluation, or nil. The failures that
// gopher-lua raises by itself can be told apart only by their text.
func kindOf(err error, message string) error {
	if stopped, ok := errors.AsType[sandboxError](err); ok {
		return stopped.kind
	}
	switch {
	case strings.Contains(message, "stack overflow"):
		return ErrMemory
	case strings.Contains(message, "attempt to "):
		return ErrWrongType
	}
	return nil
}
