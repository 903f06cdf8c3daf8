// Package yamlfile reads YAML and JSON files as people really save them, and
// edits them in place.
//
// Start with [Parse], or with [Split] for a stream. Each [Node] knows where it
// stands in the user's file, means what it means to Kubernetes' YAML reader,
// and can be [Node.Set] without touching any other byte. The package knows
// nothing of Argo CD.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on input, each far above what real files need.
const (
	maxFileSize     = 256 << 20
	maxDocumentSize = 64 << 20
	maxDepth        = 500
	maxAliasedNodes = 1_000_000
)

// A File is a whole file, with every document parsed.
type File struct {
	Name string

	docs     []*Document
	encoding encoding.Encoding
}

// Read parses the named file.
func Read(name string) (*File, error) {
	data, err := ReadBytes(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// ReadBytes returns the content of the named file, within the size limit.
func ReadBytes(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, FileError(name, err)
	}
	defer f.Close()
	return ReadAll(name, f)
}

// ReadAll returns what r holds, within the size limit.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(Limit(r))
	if err != nil {
		return nil, FileError(name, err)
	}
	return data, nil
}

// Limit returns a reader that fails past the size limit, and at once if r is a
// file that is known to be too large.
func Limit(r io.Reader) io.Reader {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > maxFileSize {
			return &limited{r, -1}
		}
	}
	return &limited{r, maxFileSize}
}

type limited struct {
	io.Reader
	left int
}

func (l *limited) Read(buffer []byte) (int, error) {
	if l.left < 0 {
		return 0, fmt.Errorf("the file is larger than the limit of %d MiB; split it", maxFileSize>>20)
	}
	n, err := l.Reader.Read(buffer)
	l.left -= n
	return n, err
}

// FileError words an I/O error as "name: cause".
func FileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Parse parses every document in data. The name is used in positions.
func Parse(name string, data []byte) (*File, error) {
	f := &File{Name: name, encoding: encodingOf(data)}
	for doc, err := range Split(name, bytes.NewReader(data)) {
		if err != nil {
			return nil, err
		}
		if err := doc.parse(); err != nil {
			return nil, err
		}
		f.docs = append(f.docs, doc)
	}
	return f, nil
}

// Roots returns a node for each document that is not empty, with any edits.
func (f *File) Roots() []*Node {
	var roots []*Node
	for _, doc := range f.docs {
		if root := (&Node{doc: doc, written: doc.root}); !root.IsNull() {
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

// Bytes returns the file with its edits, in the encoding it came in.
func (f *File) Bytes() ([]byte, error) {
	return f.encoding.NewEncoder().Bytes([]byte(f.Text()))
}

// Text returns a file that is not YAML as UTF-8, without a byte order mark.
func Text(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot decode
	return string(text)
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
