package yamlfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The parser says where a node starts and no more. This file finds the rest.

const (
	blockScalar  = yaml.LiteralStyle | yaml.FoldedStyle
	quotedScalar = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
)

// start returns the offset of a node's first byte after its anchor and tag.
func (d *Document) start(n *yaml.Node) int {
	at := d.offset(n.Line, n.Column)
	for at < len(d.text) && (d.text[at] == '&' || d.text[at] == '!') {
		at = skipBlank(d.text, tokenEnd(d.text, at))
	}
	return at
}

// end returns the offset after a node's last byte.
func (d *Document) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return d.start(n) + len("*") + len(n.Value)
	case n.Kind == yaml.ScalarNode:
		return d.scalarEnd(n)
	case n.Style&yaml.FlowStyle == 0:
		return d.end(n.Content[len(n.Content)-1])
	}
	at := d.start(n) + 1
	if len(n.Content) > 0 {
		at = d.end(n.Content[len(n.Content)-1])
	}
	// A flow collection may have a comma between its last entry and its bracket.
	at = skipBlank(d.text, at)
	for strings.HasPrefix(d.text[at:], ",") {
		at = skipBlank(d.text, at+1)
	}
	return min(at+1, len(d.text))
}

// An entry is the extent of a list's item, or of a key with its value.
type entry struct {
	start, end int
	value      *yaml.Node
}

func (d *Document) entries(collection *yaml.Node) []entry {
	width := 1
	if collection.Kind == yaml.MappingNode {
		width = 2
	}
	var entries []entry
	for nodes := range slices.Chunk(collection.Content, width) {
		first, value := nodes[0], nodes[width-1]
		entries = append(entries, entry{d.offset(first.Line, first.Column), d.end(value), value})
	}
	return entries
}

func (d *Document) scalarEnd(n *yaml.Node) int {
	start := d.start(n)
	switch {
	case n.Style&blockScalar != 0 && strings.TrimFunc(n.Value, isBlank) == "":
		return tokenEnd(d.text, start)
	case n.Style&quotedScalar != 0:
		return min(d.align(n, len(n.Value))+1, len(d.text))
	}
	throughValue := d.text[:d.align(n, len(n.Value))]
	end := max(start, len(strings.TrimRightFunc(throughValue, isBlank)))
	if n.Style&blockScalar != 0 {
		// The last lines may hold white space alone.
		tail := n.Value[len(strings.TrimRightFunc(n.Value, isBlank)):]
		for range strings.Count(strings.TrimRight(tail, "\n"), "\n") {
			end = lineEnd(d.text, nextLine(d.text, end))
		}
	}
	return end
}

// align returns the offset in the text of the byte at offset in a scalar's
// value. Every style of scalar keeps what is not white space, in order, so it
// counts those characters on both sides.
func (d *Document) align(n *yaml.Node, offset int) int {
	at := d.start(n)
	switch {
	case n.Style&blockScalar != 0:
		at = nextLine(d.text, at)
	case n.Style&quotedScalar != 0:
		at++
	}
	return d.alignFrom(n, alignment{text: at}, offset)
}

// An alignment is the offset of one place in a scalar's value and in the text.
type alignment struct{ value, text int }

// alignFrom is [Document.align], given an earlier place in the same scalar.
func (d *Document) alignFrom(n *yaml.Node, from alignment, offset int) int {
	at := from.text
	offset = min(offset, len(n.Value))
	count := 0
	for _, r := range n.Value[from.value:offset] {
		if !isBlank(r) {
			count++
		}
	}
	// With no character or closing quote left to stop at, the walk would run on
	// into whatever follows the scalar.
	nothingFollows := n.Style&quotedScalar == 0 && strings.TrimFunc(n.Value[offset:], isBlank) == ""
	for at < len(d.text) {
		if count == 0 && nothingFollows {
			break
		}
		size, blank := character(d.text[at:], n.Style)
		if !blank {
			if count == 0 {
				break
			}
			count--
		}
		at += size
	}
	return min(at, len(d.text))
}

// character measures the first character of a scalar's source.
func character(source string, style yaml.Style) (size int, blank bool) {
	if style&yaml.SingleQuotedStyle != 0 && strings.HasPrefix(source, "''") {
		return 2, false
	}
	if style&yaml.DoubleQuotedStyle != 0 && len(source) > 1 && source[0] == '\\' {
		return escape(source)
	}
	r, size := utf8.DecodeRuneInString(source)
	return size, isBlank(r)
}

// hexDigits is how many digits follow each letter that starts a numeric escape.
var hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// blankEscapes are the characters that give white space after a backslash.
const blankEscapes = " \t\r\n" + "trnNLP"

// escape measures the backslash escape that source starts with.
func escape(source string) (size int, blank bool) {
	digits, isNumeric := hexDigits[source[1]]
	if !isNumeric {
		return 2, strings.IndexByte(blankEscapes, source[1]) >= 0
	}
	size = min(2+digits, len(source))
	code, _ := strconv.ParseUint(source[2:size], 16, 32)
	if utf16.IsSurrogate(rune(code)) {
		// JSON writes one character as a pair of these.
		return min(2*size, len(source)), false
	}
	var decoded string
	err := yaml.Unmarshal([]byte(`"`+source[:size]+`"`), &decoded)
	return size, err == nil && strings.TrimFunc(decoded, isBlank) == ""
}

// The rest moves about in plain text, by byte offsets.

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// isBreak reports whether the parser ends a line at r.
func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

// tokenEnd returns the offset of the next white space.
func tokenEnd(text string, at int) int {
	for at < len(text) && !isSpace(text[at]) {
		at++
	}
	return at
}

// skipBlank moves past white space and comments.
func skipBlank(text string, at int) int {
	for at < len(text) && (isSpace(text[at]) || text[at] == '#') {
		if text[at] == '#' {
			at = lineEnd(text, at)
		} else {
			at++
		}
	}
	return at
}

func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], "\r\n") + 1 }

// lineEnd returns the offset of the next line break.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

// nextLine returns the offset after the next line break.
func nextLine(text string, at int) int {
	end := lineEnd(text, at)
	if strings.HasPrefix(text[end:], "\r\n") {
		return end + 2
	}
	return min(end+1, len(text))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

// Written returns the lines of a scalar as they are written, starting at its key. They hold
// no comment and no other field. It returns nil for null and for anything else.
func (n *Node) Written() []string {
	if n.IsNull() || n.written.Kind != yaml.ScalarNode {
		return nil
	}
	d := n.doc
	start := d.start(n.written)
	text := d.text[start:d.end(n.written)]
	if n.written.Style&blockScalar != 0 {
		// A comment may follow the header.
		text = d.text[start:tokenEnd(d.text, start)] + text[lineEnd(text, 0):]
	}
	if n.key != nil {
		gap := d.text[d.end(n.key):start]
		if breaks := len(lineBreak.FindAllString(gap, -1)); breaks > 0 {
			gap = ":" + strings.Repeat("\n", breaks) + strings.Repeat(" ", start-lineStart(d.text, start))
		}
		text = d.text[d.start(n.key):d.end(n.key)] + gap + text
	}
	return lineBreak.Split(text, -1)
}
