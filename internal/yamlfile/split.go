package yamlfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Split cuts a stream into documents without parsing them, so that memory
// stays flat and the caller can parse on every core. It cuts at YAML's markers
// and between JSON objects that follow one another. No byte is dropped.
func Split(name string, r io.Reader) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, maxDocumentSize+1)
		lines.Split(scanLines())

		c := chunk{line: 1}
		for number := 1; lines.Scan() && c.text.Len() <= maxDocumentSize; number++ {
			if c.endsBefore(lines.Bytes()) {
				if !yield(c.document(name), nil) {
					return
				}
				c = chunk{line: number}
			}
			c.add(lines.Bytes())
		}
		switch err := lines.Err(); {
		case c.text.Len() > maxDocumentSize || errors.Is(err, bufio.ErrTooLong):
			yield(nil, Pos{File: name, Line: c.line}.Errorf("the document is larger than the limit of %d MiB; split it", maxDocumentSize>>20))
		case err != nil:
			yield(nil, FileError(name, err))
		case c.text.Len() > 0:
			yield(c.document(name), nil)
		}
	}
}

// A chunk gathers the lines of one document.
type chunk struct {
	text        strings.Builder
	line        int
	first, last byte // of the content, comments aside
	ended       bool
}

func (c *chunk) endsBefore(line []byte) bool {
	nextJSON := c.first == '{' && c.last == '}' && line[0] == '{'
	return c.ended || nextJSON || c.first != 0 && isMarker(line, "---")
}

func (c *chunk) add(line []byte) {
	c.text.Write(line)
	c.ended = isMarker(line, "...")
	content := bytes.TrimSpace(line)
	if len(content) == 0 || content[0] == '#' || c.first == 0 && line[0] == '%' {
		return
	}
	if c.first == 0 {
		c.first = content[0]
	}
	c.last = content[len(content)-1]
}

func (c *chunk) document(name string) *Document {
	return &Document{file: name, line: c.line, text: c.text.String()}
}

func isMarker(line []byte, marker string) bool {
	return len(line) >= 3 && string(line[:3]) == marker && (len(line) == 3 || isSpace(line[3]))
}

// scanLines returns a [bufio.SplitFunc] for lines that keep their LF, CRLF or CR.
func scanLines() bufio.SplitFunc {
	searched := 0 // or one long line would take quadratic time
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end = searched + i + 1
		}
		if end == 0 || end == len(data) && data[end-1] != '\n' && !atEOF {
			searched = max(end-1, 0)
			return 0, nil, nil
		}
		if bytes.HasPrefix(data[end-1:], []byte("\r\n")) {
			end++
		}
		searched = 0
		return end, data[:end], nil
	}
}
