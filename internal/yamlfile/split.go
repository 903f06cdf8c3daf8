package yamlfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"
)

// Split cuts a stream into documents without parsing them, so that memory
// stays flat and the caller can parse on every core. It cuts at YAML's markers
// and between JSON objects that follow one another. It also cuts a long List that is
// laid out as kubectl writes it, which may then have any size.
func Split(name string, r io.Reader) iter.Seq2[*Document, error] {
	return split(name, r, partSize)
}

// split cuts Lists into parts of about some size. If it cuts none, no byte is dropped.
func split(name string, r io.Reader, size int) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		lines := bufio.NewScanner(asText(r))
		lines.Buffer(nil, maxSize+1)
		lines.Split(scanLines())

		c := chunk{line: 1}
		for number := 1; lines.Scan() && c.text.Len() <= maxSize; number++ {
			line := lines.Bytes()
			// Joining two files from Windows leaves a mark after the ---. Argo CD cuts there before
			// it parses, and so skips the mark. Here it ends an empty document.
			startsFile := c.afterMarker && bytes.HasPrefix(line, []byte(byteOrderMark))
			if startsFile {
				c.text.WriteString(byteOrderMark)
				line = line[len(byteOrderMark):]
			}
			if startsFile || c.endsBefore(line) {
				if !yield(c.document(name), nil) {
					return
				}
				c = chunk{line: number}
			}
			part := c.cutPart(name, line, number, size)
			if part != nil && !yield(part, nil) {
				return
			}
			c.add(line)
		}

		err := lines.Err()
		switch {
		case c.text.Len() > maxSize || errors.Is(err, bufio.ErrTooLong):
			yield(nil, Pos{File: name, Line: c.line}.tooLarge("the document"))
		case err != nil:
			yield(nil, FileError(name, err))
		case c.text.Len() > 0:
			yield(c.document(name), nil)
		}
	}
}

// A chunk gathers the lines of one document.
type chunk struct {
	text strings.Builder
	line int
	// first and last are the outer bytes of the content, which leaves out comments,
	// directives and white space. Both are 0 until there is some.
	first, last byte
	// ended is set after YAML's "..." marker.
	ended bool
	// These say whether the last line was a "---" with no content, or a comment.
	afterMarker, afterComment bool

	list listCutter
	gap  gap
}

func (c *chunk) endsBefore(line []byte) bool {
	nextJSON := c.first == '{' && c.last == '}' && line[0] == '{'
	nextYAML := c.first != 0 && isMarker(line, "---")
	return c.ended || nextJSON || nextYAML
}

func (c *chunk) add(line []byte) {
	c.text.Write(line)
	c.ended = isMarker(line, "...")
	content := bytes.TrimSpace(line)
	c.afterMarker = isMarker(line, "---") && bareMarker.Match(content)
	c.afterComment = bytes.HasPrefix(content, []byte("#"))
	isDirective := c.first == 0 && bytes.HasPrefix(line, []byte("%"))
	if len(content) == 0 || c.afterComment || isDirective {
		return
	}
	if c.first == 0 {
		c.first = content[0]
	}
	c.last = content[len(content)-1]
}

func (c *chunk) document(name string) *Document {
	return &Document{file: name, line: c.line, gap: c.gap, text: c.text.String()}
}

var bareMarker = regexp.MustCompile(`^---(\s+#.*)?$`)

func isMarker(line []byte, marker string) bool {
	rest, found := bytes.CutPrefix(line, []byte(marker))
	return found && (len(rest) == 0 || isSpace(rest[0]))
}

// scanLines returns a [bufio.SplitFunc] for lines that keep their LF, CRLF or CR.
func scanLines() bufio.SplitFunc {
	// Searching from the start each time would make one long line take quadratic time.
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end = searched + i + 1
		}
		// A line that reaches the end of the buffer may go on, if only with the LF of a CRLF.
		mayGoOn := !atEOF && end > 0 && end == len(data) && data[end-1] != '\n'
		if end == 0 || mayGoOn {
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
