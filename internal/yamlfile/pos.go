package yamlfile

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A Pos is a place in a user's file. Line and Column count from 1, and are 0
// when unknown.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns an [*Error] at p.
func (p Pos) Errorf(format string, args ...any) error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// An Error is a fault at a place in a user's file.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string {
	if e.Pos == (Pos{}) {
		return e.Message
	}
	return e.Pos.String() + ": " + e.Message
}

// Pos returns the place of the node's key, or of the node if it has none. A
// vacant node takes its parent's.
func (n *Node) Pos() Pos {
	switch {
	case n.key != nil:
		return n.doc.nodePos(n.key)
	case n.Exists():
		return n.doc.nodePos(n.written)
	}
	return n.parent.Pos()
}

// PosAt returns the place of the byte at offset in [Node.Text], through any
// quoting, folding and indentation.
func (n *Node) PosAt(offset int) Pos {
	if !n.is(yaml.ScalarNode) {
		return n.Pos()
	}
	if n.part != nil {
		offset += n.part[0]
	}
	return n.doc.pos(n.doc.align(resolve(n.written), offset))
}

// PosOfLine returns the place where a line of [Node.Text] starts, counting
// from 1.
func (n *Node) PosOfLine(line int) Pos {
	text, offset := n.Text(), 0
	for ; line > 1; line-- {
		offset = nextLine(text, offset)
	}
	return n.PosAt(offset)
}

func (d *Document) nodePos(n *yaml.Node) Pos { return d.pos(d.offset(n.Line, n.Column)) }

func (d *Document) pos(offset int) Pos {
	if d.host != nil {
		return d.host.PosAt(offset)
	}
	lines := d.lineStarts()
	index := sort.SearchInts(lines, offset+1) - 1
	line := d.line + index - sort.SearchInts(d.separators, index+1)
	return Pos{File: d.file, Line: line, Column: 1 + utf8.RuneCountInString(d.text[lines[index]:offset])}
}

// offset turns the parser's line and column into an offset in the text.
func (d *Document) offset(line, column int) int {
	lines := d.lineStarts()
	if line > len(lines) {
		return len(d.text)
	}
	at := lines[max(line, 1)-1]
	if d.ascii { // JSON can be one very long line
		return min(at+max(column-1, 0), len(d.text))
	}
	for ; column > 1 && at < len(d.text); column-- {
		_, size := utf8.DecodeRuneInString(d.text[at:])
		at += size
	}
	return at
}

func (d *Document) lineStarts() []int {
	if d.lines == nil {
		d.lines, d.ascii = []int{0}, true
		for i, r := range d.text {
			d.ascii = d.ascii && r < utf8.RuneSelf
			if isBreak(r) && !strings.HasPrefix(d.text[i:], "\r\n") {
				if r >= utf8.RuneSelf {
					d.separators = append(d.separators, len(d.lines))
				}
				d.lines = append(d.lines, i+utf8.RuneLen(r))
			}
		}
	}
	return d.lines
}
