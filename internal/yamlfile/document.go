package yamlfile

import (
	"encoding/json"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A Document is one document of a file, or the YAML inside a string.
type Document struct {
	file string
	line int   // where text starts in the file
	host *Node // the string that holds an embedded document
	gap  gap   // set in the later parts of a List
	text string
	root *yaml.Node // nil until the text is parsed

	// The rest is an index of the text, which lineStarts fills on first use.

	// lines holds the offset at which each of the parser's lines starts.
	lines []int
	// separators lists the lines that only the parser counts: those after a break,
	// such as U+2028, that editors do not show.
	separators []int
	// characters is nil if every character is one byte, so that a column is an offset.
	characters characterIndex
}

// Pos returns the place where the document starts.
func (d *Document) Pos() Pos { return d.pos(0) }

// Line returns a line of the file as it is written, or "" if it is not in this
// document.
func (d *Document) Line(number int) string {
	lines := d.lineStarts()
	// The parser can count more lines than an editor does, so number is no index.
	i := sort.Search(len(lines), func(i int) bool { return d.pos(lines[i]).Line >= number })
	if number < d.line || i == len(lines) {
		return ""
	}
	if i+1 == len(lines) {
		return d.text[lines[i]:]
	}
	return strings.TrimRightFunc(d.text[lines[i]:lines[i+1]], isBreak)
}

// Contains reports whether the document holds some text.
func (d *Document) Contains(text string) bool { return strings.Contains(d.text, text) }

// Alone returns a file that holds only this document, so its lines count from 1.
func (d *Document) Alone() []byte { return []byte(d.text) }

// Root parses the document. An empty one gives a null node.
func (d *Document) Root() (*Node, error) {
	if d.root == nil {
		if err := d.parse(); err != nil {
			return nil, err
		}
	}
	return d.rootNode(), nil
}

func (d *Document) rootNode() *Node { return &Node{doc: d, written: d.root} }

// Decode returns the document as an unstructured value.
func (d *Document) Decode() (any, error) {
	// JSON's own parser is faster, and knows escapes that YAML's does not.
	if strings.HasPrefix(d.text, "{") && utf8.ValidString(d.text) {
		var value any
		if err := json.Unmarshal([]byte(d.text), &value); err == nil {
			return value, nil
		}
	}
	root, err := d.Root()
	if err != nil {
		return nil, err
	}
	return root.Decode(), nil
}
