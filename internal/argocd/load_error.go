package argocd

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A LoadError is a fault for which Argo CD rejects every customization.
type LoadError struct {
	// Key is the key of argocd-cm. GroupKind is the entry in it, for [BlobKey].
	Key       string
	GroupKind health.GroupKind
	Err       error
	// Problem and Fix are the two halves of Err's text: what is wrong, and what
	// would work. Fix may be empty.
	Problem, Fix string
	// Want describes the right shape, if the fault is a value of the wrong one.
	Want string
}

func newLoadError(key string, gk health.GroupKind, err error) *LoadError {
	fault := &LoadError{Key: key, GroupKind: gk, Err: err, Problem: err.Error()}
	if fixable, ok := errors.AsType[*fixableError](err); ok {
		fault.Problem = fixable.problem.Error()
		fault.Fix = fixable.fix
		fault.Want = fixable.want
	}
	return fault
}

// Error names the key, and the entry in it.
func (e *LoadError) Error() string {
	if e.GroupKind != "" {
		return fmt.Sprintf("%s, entry %s: %v", e.Key, e.GroupKind, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Key, e.Err)
}

// Unwrap returns the fault.
func (e *LoadError) Unwrap() error { return e.Err }

// A fixableError keeps a problem apart from its fix, on the way to a [LoadError].
type fixableError struct {
	problem   error
	fix, want string
}

func withFix(problem error, fix string) error { return &fixableError{problem: problem, fix: fix} }

func (e *fixableError) Error() string { return e.problem.Error() + "; " + e.fix }

func (e *fixableError) Unwrap() error { return e.problem }

// shapeError rewords a decoding error, which would speak of Go types, and says
// what shape is wanted. It returns nil for nil.
func shapeError(err error, want string) error {
	if err == nil {
		return nil
	}
	return &fixableError{problem: decodingProblem(err), fix: "want " + want, want: want}
}

func decodingProblem(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			return fmt.Errorf("%s holds a value of the wrong type (%s)", mismatch.Field, mismatch.Value)
		}
		return fmt.Errorf("the value has the wrong type (%s)", mismatch.Value)
	}
	// The outer errors only say that the library was converting YAML to JSON.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return errors.New(yamlfile.WithoutValues(err.Error()))
}
