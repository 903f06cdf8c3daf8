package input

import (
	"io"
	"iter"

	"github.com/hookhealth/hookhealth/internal/parallel"
)

// An Outcome is what came of the next piece of the input.
type Outcome[T any] struct {
	// Results has one value for each object.
	Results []T
	// Err is set if anything was unreadable. There may be results all the same.
	Err error
	// Note is for the user, and is no failure: it names what was skipped in a folder.
	Note string
}

// MapObjects yields f of each Kubernetes object in some files and folders. It calls
// f on every core, keeps the order of the input, holds little of it in memory, and
// goes on past whatever it cannot read. An input with no documents yields nothing.
func MapObjects[T any](paths []string, stdin io.Reader, f func(obj map[string]any) T) iter.Seq[Outcome[T]] {
	type mapped struct {
		piece
		results []T
	}
	mapPiece := func(p piece) mapped {
		if p.doc == nil {
			return mapped{piece: p}
		}
		objects, err := p.doc.Objects()
		results := make([]T, len(objects))
		for i, obj := range objects {
			results[i] = f(obj)
		}
		return mapped{piece{found: p.found, err: err}, results}
	}

	return func(yield func(Outcome[T]) bool) {
		var folder sieve
		for m := range parallel.Map(pieces(paths, stdin), mapPiece) {
			outcome := Outcome[T]{Results: m.results, Err: m.err, Note: m.note}
			switch {
			case m.endsFolder:
				outcome.Note = folder.note()
				folder = sieve{}
			case m.endsFile:
				outcome.Err = folder.endFile(m.found)
			case m.found != "":
				outcome.Err = folder.sift(len(m.results), m.err)
			}
			if !yield(outcome) {
				return
			}
		}
	}
}
