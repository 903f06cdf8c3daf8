// Package yamlfile reads YAML and JSON files as people really save them, and
// edits them in place.
//
// Start with [Parse], or with [Split] for a stream. Each [Node] knows where it
// stands in the user's file, means what it means to Kubernetes' YAML reader,
// and can be edited in a [Batch] without touching any other byte. The package
// knows nothing of Argo CD.
package yamlfile

import (
	"bytes"
	"errors"
	"strings"
)

// A File is a whole file, with every document parsed.
type File struct {
	Name string

	docs []*Document
	// original is the file as it came, which tells how to write it back.
	original []byte
}

// Parse parses every document in data. The name is used in positions.
func Parse(name string, data []byte) (*File, error) {
	f := &File{Name: name, original: data}
	for doc, err := range Split(name, bytes.NewReader(data)) {
		if err != nil {
			return nil, err
		}
		if err := doc.parse(); err != nil {
			return nil, f.rootCause(err)
		}
		f.docs = append(f.docs, doc)
	}
	return f, nil
}

// rootCause returns what to tell the user about a syntax error. A stray last byte
// reads as a line of its own, and the parser would blame the indentation for it.
func (f *File) rootCause(syntaxErr error) error {
	_, err := encodingOf(f.original)
	if errors.Is(err, errOddByte) {
		return FileError(f.Name, err)
	}
	return syntaxErr
}

// Roots returns a node for each document that is not empty, with any edits.
func (f *File) Roots() []*Node {
	var roots []*Node
	for _, doc := range f.docs {
		root := doc.rootNode()
		if !root.IsNull() {
			roots = append(roots, root)
		}
	}
	return roots
}

// Text returns the file with its edits, as UTF-8 without a byte order mark.
func (f *File) Text() string {
	var text strings.Builder
	for _, doc := range f.docs {
		text.WriteString(doc.text)
	}
	return text.String()
}

// Original returns the bytes that were parsed.
func (f *File) Original() []byte { return f.original }

// Bytes returns the file with its edits, in the encoding it came in. It refuses a
// file that would not come back byte for byte if nothing were edited.
func (f *File) Bytes() ([]byte, error) {
	saved, err := encodingOf(f.original)
	if err != nil {
		return nil, err
	}
	return saved.encode(f.Text())
}
