package input

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A piece is the next document, the reason that there is none, or the end of a
// folder or of a file in it.
type piece struct {
	doc *yamlfile.Document
	err error
	// found is the name of the file, if the user named only its folder.
	found                string
	endsFile, endsFolder bool
	// note names a link that was not followed.
	note string
}

func pieces(paths []string, stdin io.Reader) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		folders := Walk(paths, NodeModules)
		for _, path := range paths {
			source := filePieces(path, stdin)
			if path != StdinPath && folders[path] != nil {
				source = folderPieces(path, folders[path])
			}
			for p := range source {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func filePieces(path string, stdin io.Reader) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		name, r, err := Open(path, stdin)
		if err != nil {
			yield(piece{err: err})
			return
		}
		defer r.Close() //nolint:errcheck // The file was only read.
		for doc, err := range yamlfile.SplitLists(name, r) {
			if !yield(piece{doc: doc, err: err}) {
				return
			}
		}
	}
}

func folderPieces(path string, folder *Folder) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for _, note := range folder.Notes {
			if !yield(piece{note: note}) {
				return
			}
		}
		files := folder.YAMLAndJSON()
		err := errors.Join(folder.Errs...)
		if err == nil && len(files) == 0 && !folder.Shares {
			err = fmt.Errorf("%s: the folder holds no .yaml, .yml or .json file", path)
		}
		if err != nil && !yield(piece{err: err}) {
			return
		}
		for _, name := range files {
			for p := range foundPieces(name) {
				if !yield(p) {
					return
				}
			}
		}
		yield(piece{endsFolder: true})
	}
}

func foundPieces(name string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		// Opening a named pipe could wait for ever. A broken link is opened, for its error.
		info, err := os.Stat(name)
		if err != nil || info.Mode().IsRegular() {
			for p := range filePieces(name, nil) {
				p.found = name
				if !yield(p) {
					return
				}
			}
		}
		yield(piece{found: name, endsFile: true})
	}
}
