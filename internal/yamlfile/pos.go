package yamlfile

import (
	"fmt"
	"regexp"
	"sort"
	"strings"
	"unicode"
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

// LastLine returns the last line of the node's document that is not blank.
func (n *Node) LastLine() Pos {
	end := n.doc.pos(len(strings.TrimRightFunc(n.doc.text, unicode.IsSpace)))
	return Pos{File: end.File, Line: end.Line}
}

// PosAt returns the place of the byte at offset in [Node.Text], through any
// quoting, folding and indentation. It indexes the node, so it is not for concurrent use.
func (n *Node) PosAt(offset int) Pos {
	if !n.is(yaml.ScalarNode) {
		return n.Pos()
	}
	if n.part != nil {
		offset += n.part.start
	}
	return n.doc.pos(n.align(offset))
}

// align is [Document.align] for a long text. It starts from the nearest mark, and leaves
// one behind at every stride that it passes for the first time.
func (n *Node) align(offset int) int {
	scalar := resolve(n.written)
	if offset = min(offset, len(scalar.Value)); offset < stride {
		return n.doc.align(scalar, offset)
	}
	x := n.indexed()
	if x.marks == nil {
		x.marks = []alignment{{text: n.doc.align(scalar, 0)}}
	}
	for len(x.marks) <= offset/stride {
		next := len(x.marks) * stride
		for next < len(scalar.Value) && !utf8.RuneStart(scalar.Value[next]) {
			next--
		}
		x.marks = append(x.marks, alignment{value: next, text: n.doc.alignFrom(scalar, x.marks[len(x.marks)-1], next)})
	}
	return n.doc.alignFrom(scalar, x.marks[offset/stride], offset)
}

func (n *Node) indexed() *scalarIndex {
	if n.index == nil {
		n.index = &scalarIndex{lineStarts: []int{0}}
	}
	return n.index
}

// PosOfLine returns the place where a line of [Node.Text] starts, counting
// from 1. It is not for concurrent use either.
func (n *Node) PosOfLine(line int) Pos {
	x := n.indexed()
	for len(x.lineStarts) < line {
		x.lineStarts = append(x.lineStarts, nextLine(n.Text(), x.lineStarts[len(x.lineStarts)-1]))
	}
	return n.PosAt(x.lineStarts[max(line, 1)-1])
}

func (d *Document) nodePos(n *yaml.Node) Pos { return d.pos(d.offset(n.Line, n.Column)) }

// pos turns an offset in the text into a place in the user's file.
func (d *Document) pos(offset int) Pos {
	if d.host != nil {
		return d.host.PosAt(offset)
	}
	lines := d.lineStarts()
	index := sort.SearchInts(lines, offset+1) - 1
	unseenBreaks := sort.SearchInts(d.separators, index+1)
	line := d.line + index - unseenBreaks
	if offset >= d.gap.offset {
		line += d.gap.lines
	}
	column := 1 + offset - lines[index]
	if d.characters != nil {
		column = 1 + d.characters.count(d.text, offset) - d.characters.count(d.text, lines[index])
	}
	return Pos{File: d.file, Line: line, Column: column}
}

// offset turns the parser's line and column into an offset in the text.
func (d *Document) offset(line, column int) int {
	lines := d.lineStarts()
	if line > len(lines) {
		return len(d.text)
	}
	at := lines[max(line, 1)-1]
	before := max(column-1, 0)
	if d.characters == nil {
		return min(at+before, len(d.text))
	}
	return d.characters.offset(d.text, d.characters.count(d.text, at)+before)
}

// lineStarts returns the offset of each line, and indexes the text on first use.
func (d *Document) lineStarts() []int {
	if d.lines != nil {
		return d.lines
	}
	d.lines = []int{0}
	isASCII := true
	for i, r := range d.text {
		isASCII = isASCII && r < utf8.RuneSelf
		if !isBreak(r) || strings.HasPrefix(d.text[i:], "\r\n") {
			continue
		}
		if r >= utf8.RuneSelf {
			d.separators = append(d.separators, len(d.lines))
		}
		d.lines = append(d.lines, i+utf8.RuneLen(r))
	}
	if !isASCII {
		d.characters = indexCharacters(d.text)
	}
	return d.lines
}

// stride is the distance between two marks in an index of a text. No search counts further
// than that, though JSON can be one very long line, and a string can hold a whole config.
const stride = 128

// A characterIndex converts between offsets in a text and counts of its characters.
// It holds the offset of one character in every stride, from the first.
type characterIndex []int

// count returns how many characters come before an offset.
func (marks characterIndex) count(text string, offset int) int {
	mark := sort.SearchInts(marks, offset+1) - 1
	return mark*stride + utf8.RuneCountInString(text[marks[mark]:offset])
}

// offset returns where the text goes on after some characters.
func (marks characterIndex) offset(text string, count int) int {
	mark := min(count/stride, len(marks)-1)
	at := marks[mark]
	for count -= mark * stride; count > 0 && at < len(text); count-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func indexCharacters(text string) characterIndex {
	marks := characterIndex{0}
	count := 0
	for offset := range text {
		if count > 0 && count%stride == 0 {
			marks = append(marks, offset)
		}
		count++
	}
	return marks
}

// An Error is a fault at a place in a user's file.
type Error struct {
	Pos Pos
	// Problem says what is wrong. Fix says what to do about it, and may be empty.
	Problem, Fix string
}

// Text returns the problem and its fix as one sentence, without the position.
func (e *Error) Text() string {
	if e.Fix == "" {
		return e.Problem
	}
	return e.Problem + "; " + e.Fix
}

func (e *Error) Error() string {
	if e.Pos == (Pos{}) {
		return e.Text()
	}
	return e.Pos.String() + ": " + e.Text()
}

// Errorf returns an [*Error] at p that has no fix.
func (p Pos) Errorf(format string, args ...any) error {
	return p.Fault(fmt.Sprintf(format, args...), "")
}

// Fault returns an [*Error] at p, with what to do about it.
func (p Pos) Fault(problem, fix string) error {
	return &Error{Pos: p, Problem: problem, Fix: fix}
}

// quotingErrors matches each error of the YAML libraries that goes on to quote its input.
var quotingErrors = regexp.MustCompile(`(?s)(unknown anchor|cannot decode|invalid map key|unsupported map key)\b.*`)

// WithoutValues cuts an error of a YAML library short of the text that it quotes. That
// is often a password, whose first character YAML took for syntax.
func WithoutValues(message string) string { return quotingErrors.ReplaceAllString(message, "$1") }
