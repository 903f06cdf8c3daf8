package cli

import (
	"errors"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// An objectReport takes a result for each object, as it comes.
type objectReport[T any] interface {
	Write(results []T) error
	Count() int
	Close() error
}

// printOutcomes writes each outcome as it comes, with a note for what was unreadable.
func printOutcomes[T any](cmd *cobra.Command, out objectReport[T], outcomes iter.Seq[input.Outcome[T]]) error {
	empty := true
	unreadable := false
	for outcome := range outcomes {
		empty = false
		if err := out.Write(outcome.Results); err != nil {
			return err
		}
		if outcome.Note != "" {
			notef(cmd, "%s", outcome.Note)
		}
		if outcome.Err != nil {
			notef(cmd, "%v", outcome.Err)
			unreadable = true
		}
	}

	switch {
	case empty:
		// This must not pass: it is what a failed command before a pipe leaves.
		return errors.New("the input is empty")
	case out.Count() == 0 && unreadable:
		return errReported
	case out.Count() == 0:
		return errors.New("the input holds no objects; give it manifests, or what kubectl get -o yaml prints for a kind that has some")
	}
	if err := out.Close(); err != nil {
		return err
	}
	if unreadable {
		return errReported
	}
	return nil
}

// noteEmptyFiles names what a failed command may have left among several paths. An
// input that is empty as a whole is an error instead.
func noteEmptyFiles(cmd *cobra.Command, paths []string) {
	if len(paths) == 1 {
		return
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			notef(cmd, "%s is empty", path)
		}
	}
}

// watch shows each value to see on its way.
func watch[T any](values iter.Seq[T], see func(T)) iter.Seq[T] {
	return func(yield func(T) bool) {
		for value := range values {
			see(value)
			if !yield(value) {
				return
			}
		}
	}
}
