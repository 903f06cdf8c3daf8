package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
)

// An Error is a fault at a place in a user's file.
type Error struct {
	Pos Pos
	// Problem says what is wrong. Fix says what to do about it, and may be empty.
	Problem, Fix string
}

// Text returns the problem and its fix as one sentence, without the position.
func (e *Error) Text() string {
	if e.Fix == "" {
		return e.Problem
	}
	return e.Problem + "; " + e.Fix
}

func (e *Error) Error() string {
	if e.Pos == (Pos{}) {
		return e.Text()
	}
	return e.Pos.String() + ": " + e.Text()
}

// Errorf returns an [*Error] at p that has no fix.
func (p Pos) Errorf(format string, args ...any) error {
	return p.Fault(fmt.Sprintf(format, args...), "")
}

// Fault returns an [*Error] at p, with what to do about it.
func (p Pos) Fault(problem, fix string) error {
	return &Error{Pos: p, Problem: problem, Fix: fix}
}

// FileError words an I/O error as "name: cause".
func FileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// quotingErrors matches each error of the YAML libraries that goes on to quote its input.
var quotingErrors = regexp.MustCompile(`(?s)(unknown anchor|cannot decode|invalid map key|unsupported map key)\b.*`)

// WithoutValues cuts an error of a YAML library short of the text that it quotes. That
// is often a password, whose first character YAML took for syntax.
func WithoutValues(message string) string { return quotingErrors.ReplaceAllString(message, "$1") }
