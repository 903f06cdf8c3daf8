// Package yamlfile reads YAML and JSON files as people really save them, and
// edits them in place.
//
// Start with [Read] or [Parse], or with [Split] for a stream. Each [Node] knows where it
// stands in the user's file, means what it means to Kubernetes' YAML reader,
// and can be edited in a [Batch] without touching any other byte. The package
// knows nothing of Argo CD.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	cost := 0
	for doc, err := range split(name, bytes.NewReader(data), math.MaxInt) {
		if err != nil {
			return nil, err
		}
		// Every document is kept, so the limit holds for them together.
		if cost += 1 + doc.Cost(); cost > MaxValues && len(f.docs) > 0 {
			return nil, doc.Pos().tooMany("the file")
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
	if info, err := f.Stat(); err == nil && info.Size() > maxSize {
		return nil, Pos{File: name}.tooLarge("the file")
	}
	return ReadAll(name, f)
}

// ReadAll returns what r holds, within the size limit.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	switch {
	case err != nil:
		return nil, FileError(name, err)
	case len(data) > maxSize:
		return nil, Pos{File: name}.tooLarge("the file")
	}
	return data, nil
}

// asText is the one place where bytes become text. It gives UTF-8 without a byte
// order mark, with U+FFFD in place of any UTF-16 that is not valid.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Text returns a file that is not YAML as UTF-8, without a byte order mark.
func Text(content []byte) string {
	// Neither reading from memory nor decoding can fail.
	text, _ := io.ReadAll(asText(bytes.NewReader(content)))
	return string(text)
}

// A fileEncoding is a way to save text that [asText] can read.
type fileEncoding struct {
	mark     string
	encoding encoding.Encoding
}

const byteOrderMark = "\ufeff"

var fileEncodings = []fileEncoding{
	{"", encoding.Nop},
	{byteOrderMark, encoding.Nop},
	{byteOrderMark, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{byteOrderMark, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

func (e fileEncoding) encode(text string) ([]byte, error) {
	return e.encoding.NewEncoder().Bytes([]byte(e.mark + text))
}

// UTF-8 is read as it is, so these are the only two ways to lose a byte.
var (
	errOddByte = errors.New("the file is UTF-16 with an odd byte at its end, which would be lost; " +
		"remove that byte, or save the file as UTF-8")
	errLoneSurrogate = errors.New("the file is UTF-16 with a lone surrogate (half of a character), " +
		"which would be lost; remove it, or save the file as UTF-8")
)

// encodingOf returns the encoding that turns a file's text back into its bytes.
func encodingOf(original []byte) (fileEncoding, error) {
	text := Text(original)
	for _, candidate := range fileEncodings {
		encoded, err := candidate.encode(text)
		if err == nil && bytes.Equal(encoded, original) {
			return candidate, nil
		}
	}
	if len(original)%2 == 1 {
		return fileEncoding{}, errOddByte
	}
	return fileEncoding{}, errLoneSurrogate
}
