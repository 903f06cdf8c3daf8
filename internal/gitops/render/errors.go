package render

import (
	"regexp"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A FieldError is about the field of an Application that has some text.
type FieldError struct {
	Written string
	Err     error
}

func (e FieldError) Error() string { return e.Err.Error() }
func (e FieldError) Unwrap() error { return e.Err }

// A PlacedError is about something that a file of the source names.
type PlacedError struct {
	File, Written string
	Err           error
}

func (e PlacedError) Error() string { return e.File + ": " + e.Err.Error() }
func (e PlacedError) Unwrap() error { return e.Err }

// graver returns the first of two errors, unless only the second is certain.
func graver(first, second error) error {
	if first == nil || source.IsUnknown(first) && second != nil && !source.IsUnknown(second) {
		return second
	}
	return first
}

// echoes are where Helm and Kustomize quote their input, which may be a Secret, and what is shown in place of each.
// Each runs as far as it can, since the input may hold a closing mark too.
var echoes = []struct {
	*regexp.Regexp
	shown string
}{
	{regexp.MustCompile("`.*`"), "..."},
	{regexp.MustCompile(`literal sources \[.*`), "a literal is not KEY=VALUE"},
	{regexp.MustCompile(`(from |patch: |patch |object )[\[{"].*`), "$1..."},
	{regexp.MustCompile(`map\[.+`), "..."},
	{regexp.MustCompile(`': ['"].*['"] (does not match|is not valid)`), "': the value $1"},
}

// withoutValues takes the input out of what a program has said.
func withoutValues(said string) string {
	for _, echo := range echoes {
		said = echo.ReplaceAllString(said, echo.shown)
	}
	return yamlfile.WithoutValues(said)
}
