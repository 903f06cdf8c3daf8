package render

import (
	"errors"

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
	Pos yamlfile.Pos
	Err error
}

func (e PlacedError) Error() string { return e.Pos.String() + ": " + e.Err.Error() }
func (e PlacedError) Unwrap() error { return e.Err }

func isUnknown(err error) bool { return errors.As(err, &source.UnknownError{}) }

// graver returns the first of two errors, unless only the second is certain.
func graver(first, second error) error {
	if first == nil || isUnknown(first) && second != nil && !isUnknown(second) {
		return second
	}
	return first
}
