package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A sieve tells apart the files of a folder that hold no objects, such as values
// files. A document that is not an object is an error only in the other files.
type sieve struct {
	skipped []string
	// The rest is about the current file.
	matters bool
	held    []error
}

// sift takes what came of a document, and returns the error to report at once.
func (s *sieve) sift(objects int, err error) error {
	_, isNotObject := errors.AsType[yamlfile.NotObjectError](err)
	if objects == 0 && isNotObject {
		s.held = append(s.held, err)
		return nil
	}
	s.matters = s.matters || objects > 0 || err != nil
	return err
}

// endFile returns the errors that were held back, unless the file is skipped.
func (s *sieve) endFile(name string) error {
	var err error
	if s.matters {
		err = errors.Join(s.held...)
	} else {
		s.skipped = append(s.skipped, name)
	}
	s.matters, s.held = false, nil
	return err
}

func (s *sieve) note() string {
	const maxNamed = 3
	count := len(s.skipped)
	names := strings.Join(s.skipped[:min(count, maxNamed)], ", ")
	switch {
	case count == 0:
		return ""
	case count == 1:
		return "skipped 1 file that holds no Kubernetes objects: " + names
	case count > maxNamed:
		names += fmt.Sprintf(" and %d more", count-maxNamed)
	}
	return fmt.Sprintf("skipped %d files that hold no Kubernetes objects: %s", count, names)
}
