package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Document is one document of a file, or a part of a long List.
type Document struct {
	Content
	File *File
	Text *yamlfile.Document
	Root *yamlfile.Node
}

// A Piece is what came of the next document of a file. Each file ends with one that has only IsEnd.
type Piece[T any] struct {
	File  *File
	Value T
	Err   error
	IsEnd bool
}

// Read yields f of each document in some files. It calls f on every core, keeps the order of
// the input, holds little of it in memory, and goes on past whatever it cannot read.
func Read[T any](files []*File, f func(Document) T) iter.Seq[Piece[T]] {
	// Large documents take turns, so that memory does not grow with the number of cores.
	room := semaphore.NewWeighted(yamlfile.MaxValues)
	type job struct {
		Piece[*yamlfile.Document]
		cost int64
	}
	jobs := func(yield func(job) bool) {
		for _, file := range files {
			for text, err := range file.split {
				next := job{Piece: Piece[*yamlfile.Document]{File: file, Value: text, Err: err}}
				if err == nil {
					next.cost = int64(text.Cost())
					_ = room.Acquire(context.Background(), next.cost) // Only a context can make it fail.
				}
				if !yield(next) {
					return
				}
			}
			if !yield(job{Piece: Piece[*yamlfile.Document]{File: file, IsEnd: true}}) {
				return
			}
		}
	}
	return parallel.Map(jobs, func(j job) Piece[T] {
		defer room.Release(j.cost)
		piece := Piece[T]{File: j.File, Err: j.Err, IsEnd: j.IsEnd}
		if j.Value == nil {
			return piece
		}
		doc, err := parse(j.File, j.Value)
		if piece.Err = err; err == nil {
			piece.Value = f(doc)
		}
		return piece
	})
}

func (f *File) split(yield func(*yamlfile.Document, error) bool) {
	r := f.stream
	if r == nil {
		// A named pipe in a folder could keep us waiting for ever. A broken link is opened, for its error.
		if info, err := os.Stat(f.Name); f.IsFound && err == nil && !info.Mode().IsRegular() {
			return
		}
		file, err := os.Open(f.Name)
		if err != nil {
			yield(nil, yamlfile.FileError(f.Name, err))
			return
		}
		defer file.Close()
		r = file
	}
	yamlfile.Split(f.Name, r)(yield)
}

func parse(file *File, text *yamlfile.Document) (Document, error) {
	root, err := text.Root()
	doc := Document{File: file, Text: text, Root: root}
	if err != nil {
		return doc, err
	}
	if file.Use == Marked {
		doc.Others = []*yamlfile.Node{root}
		return doc, nil
	}
	doc.Content, err = ContentOf(root)
	return doc, err
}

// An Outcome is what came of the next part of the input.
type Outcome[T any] struct {
	// Results has one value for each object.
	Results []T
	// Err is set if anything was unreadable. There may be results all the same.
	Err error
	// Note is for the user, and is no failure: it names what was skipped.
	Note string

	// isList is set if Err is about an item of a List, which can only be meant as an object.
	isList bool
}

// Map is [Read] for a caller that wants nothing but objects, and yields f of each. Anything
// else is an error, unless it is in a file of a folder that holds no object, as Helm values do.
func Map[T any](files []*File, f func(Object) T) iter.Seq[Outcome[T]] {
	mapObjects := func(doc Document) Outcome[T] {
		results := make([]T, len(doc.Objects))
		for i, object := range doc.Objects {
			results[i] = f(object)
		}
		return Outcome[T]{Results: results, Err: doc.NotObjects(), isList: len(doc.Others) > 0 && doc.Others[0] != doc.Root}
	}
	return func(yield func(Outcome[T]) bool) {
		var skipped []string
		// A file that was found matters once it shows an object or a fault. Its other errors wait for that.
		var matters bool
		var held []error
		for piece := range Read(files, mapObjects) {
			file, outcome := piece.File, piece.Value
			switch {
			case file.Use == Marked && piece.IsEnd:
				outcome.Note = file.WhyLeftOut()
			case file.Use == Marked, piece.IsEnd && !file.IsFound:
				matters = false
				continue
			case piece.IsEnd && matters:
				outcome.Err = errors.Join(held...)
				matters, held = false, nil
			case piece.IsEnd:
				skipped = append(skipped, file.Name)
				held = nil
			case piece.Err != nil || len(outcome.Results) > 0 || outcome.isList:
				outcome.Err = cmp.Or(piece.Err, outcome.Err)
				matters = true
			case file.IsFound && outcome.Err != nil:
				held = append(held, outcome.Err)
				outcome.Err = nil
			}
			if !yield(outcome) {
				return
			}
		}
		if len(skipped) == 1 {
			yield(Outcome[T]{Note: "skipped 1 file that holds no Kubernetes objects: " + skipped[0]})
		} else if len(skipped) > 1 {
			yield(Outcome[T]{Note: fmt.Sprintf("skipped %d files that hold no Kubernetes objects: %s", len(skipped), suggest.Some(skipped, 3))})
		}
	}
}
