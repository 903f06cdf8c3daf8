package yamlfile

import (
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
	for at = skipBlank(d.text, at); strings.HasPrefix(d.text[at:], ","); {
		at = skipBlank(d.text, at+1)
	}
	return min(at+1, len(d.text))
}

func (d *Document) scalarEnd(n *yaml.Node) int {
	start := d.start(n)
	switch {
	case n.Style&blockScalar != 0 && strings.TrimFunc(n.Value, isBlank) == "":
		return tokenEnd(d.text, start)
	case n.Style&quotedScalar != 0:
		return min(d.align(n, len(n.Value))+1, len(d.text))
	}
	end := max(start, len(strings.TrimRightFunc(d.text[:d.align(n, len(n.Value))], isBlank)))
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
	count := 0
	for _, r := range n.Value[:min(offset, len(n.Value))] {
		if !isBlank(r) {
			count++
		}
	}
	pastLast := strings.TrimFunc(n.Value[min(offset, len(n.Value)):], isBlank) == ""
	for at < len(d.text) {
		if count == 0 && pastLast && n.Style&quotedScalar == 0 {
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
		if digits, ok := hexDigits[source[1]]; ok {
			size = min(2+digits, len(source))
			if code, _ := strconv.ParseUint(source[2:size], 16, 32); utf16.IsSurrogate(rune(code)) {
				return min(2*size, len(source)), false
			}
			var decoded string
			return size, yaml.Unmarshal([]byte(`"`+source[:size]+`"`), &decoded) == nil && strings.TrimFunc(decoded, isBlank) == ""
		}
		return 2, strings.IndexByte(" \t\r\ntrnNLP", source[1]) >= 0
	}
	r, size := utf8.DecodeRuneInString(source)
	return size, isBlank(r)
}

var hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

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

func nextLine(text string, at int) int {
	end := lineEnd(text, at)
	if strings.HasPrefix(text[end:], "\r\n") {
		return end + 2
	}
	return min(end+1, len(text))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
