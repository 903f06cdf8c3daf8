package compiler

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// lineWidth is where a line is broken, if it has a place for that.
const lineWidth = 100

// A doc is text with places where a line may be broken, as in Wadler's printer.
type doc struct {
	kind   docKind
	text   string // of a wordDoc, or of a breakDoc that stays on its line
	indent int    // of a nestDoc
	parts  []doc
}

type docKind int

const (
	wordDoc    docKind = iota
	breakDoc           // a line break, unless its group fits on the line
	newlineDoc         // a line break in any case
	nestDoc            // parts, whose new lines are indented
	groupDoc           // parts, which stay on one line if they fit
)

func word(text string) doc { return doc{kind: wordDoc, text: text} }

func nest(indent int, parts ...doc) doc { return doc{kind: nestDoc, indent: indent, parts: parts} }

func seq(parts ...doc) doc { return nest(0, parts...) }

func group(parts ...doc) doc { return doc{kind: groupDoc, parts: parts} }

var (
	space     = doc{kind: breakDoc, text: " "}
	softBreak = doc{kind: breakDoc}
	newline   = doc{kind: newlineDoc}
)

// A frame is a doc that is waiting to be written.
type frame struct {
	doc
	margin int
	flat   bool
}

// pushParts puts a frame's parts on a stack, the first on top.
func (f frame) pushParts(stack []frame) []frame {
	for _, part := range slices.Backward(f.parts) {
		stack = append(stack, frame{doc: part, margin: f.margin + f.indent, flat: f.flat})
	}
	return stack
}

func render(d doc) string {
	var out strings.Builder
	column := 0
	for stack := []frame{{doc: d}}; len(stack) > 0; {
		f := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case f.kind == groupDoc:
			f.flat = f.flat || fits(f, stack, lineWidth-column)
			stack = f.pushParts(stack)
		case f.kind == nestDoc:
			stack = f.pushParts(stack)
		case f.kind == wordDoc || (f.kind == breakDoc && f.flat):
			out.WriteString(f.text)
			column += utf8.RuneCountInString(f.text)
		default:
			out.WriteString("\n" + strings.Repeat(" ", f.margin))
			column = f.margin
		}
	}
	return out.String()
}

// fits reports whether a group stays within room on one line, together with what
// follows it up to the next place for a break.
func fits(first frame, rest []frame, room int) bool {
	first.flat = true
	stack := []frame{first}
	for room >= 0 {
		if len(stack) == 0 && len(rest) == 0 {
			return true
		}
		if len(stack) == 0 {
			stack = append(stack, rest[len(rest)-1])
			rest = rest[:len(rest)-1]
		}
		f := stack[len(stack)-1]
		stack = f.pushParts(stack[:len(stack)-1])
		switch {
		case f.kind == newlineDoc:
			return !f.flat
		case f.kind == breakDoc && !f.flat:
			return true
		}
		room -= utf8.RuneCountInString(f.text)
	}
	return false
}
