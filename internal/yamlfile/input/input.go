// Package input opens the paths that a user names, where "-" stands for
// standard input.
package input

import (
	"io"
	"os"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	// StdinPath is how a user names standard input.
	StdinPath = "-"
	// StdinName is how messages name it.
	StdinName = "<stdin>"
)

// Read returns an input's name for messages, and all of its content. If stdin is
// nil, "-" is a file like any other.
func Read(path string, stdin io.Reader) (name string, content []byte, err error) {
	if path == StdinPath && stdin != nil {
		content, err = yamlfile.ReadAll(StdinName, stdin)
		return StdinName, content, err
	}
	content, err = yamlfile.ReadBytes(path)
	return path, content, err
}

// Open is [Read] for an input that may be too large to hold in memory. Closing
// the reader leaves standard input open.
func Open(path string, stdin io.Reader) (name string, r io.ReadCloser, err error) {
	if path == StdinPath && stdin != nil {
		return StdinName, io.NopCloser(stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", nil, yamlfile.FileError(path, err)
	}
	return path, file, nil
}
