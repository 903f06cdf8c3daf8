package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// rewrites returns texts that may have v at path, the most readable first.
// What follows an edit can change its meaning, as when a comment joins a block
// scalar, so the caller takes the first that parses to what it wants.
func (d *Document) rewrites(path []step, v Value) []string {
	node, holder, rest := locate(d.root, path)
	v = nest(rest, v)
	switch {
	case len(rest) == 0:
		return d.replace(node, holder, v)
	case node.Kind == yaml.AliasNode:
		return nil
	case len(node.Content) == 0 && !strings.Contains(d.text[d.start(node):d.end(node)], "#"):
		return d.replace(node, holder, v)
	case node.Style&yaml.FlowStyle != 0:
		return []string{d.extendFlow(node, v)}
	}
	return d.extendBlock(node, v)
}

func (d *Document) replace(node, holder *yaml.Node, v Value) []string {
	if holder == nil && node.Tag == "!!null" && node.Value == "" {
		_, body := v.block()
		return []string{d.insertLines(len(d.text), body)}
	}
	start, end := d.start(node), d.end(node)
	gap := ""
	if start == end && start > 0 && !isSpace(d.text[start-1]) {
		gap = " "
	}
	flow := d.text[:start] + gap + v.flow() + d.text[end:]
	if holder == nil || holder.Style&yaml.FlowStyle != 0 {
		return []string{flow}
	}

	head, body := v.block()
	if body == nil && node.Style&yaml.DoubleQuotedStyle != 0 {
		head = v.flow()
	}
	before := d.text[:start] + gap + head
	if head == "" {
		before = strings.TrimRight(before, " ")
	}
	// A comment after the old value, or after its header, stays on its line.
	headEnd := end
	if node.Style&blockScalar != 0 {
		headEnd = tokenEnd(d.text, start)
	}
	comment, after := d.text[headEnd:lineEnd(d.text, headEnd)], d.text[lineEnd(d.text, end):]
	block := before + comment + d.below(indent(body, d.column(holder)+2)) + after
	if after == "" && head == "|" {
		block += d.newline()
	}
	flow = d.text[:start] + gap + v.flow() + comment + after
	if text, ok := v.(String); ok && node.Style&yaml.LiteralStyle != 0 {
		return []string{d.editLiteral(node, string(text)), block, flow}
	}
	return []string{block, flow}
}

// editLiteral rewrites only the lines that differ in a literal block.
func (d *Document) editLiteral(node *yaml.Node, text string) string {
	old, lines := slices.Collect(strings.Lines(node.Value)), slices.Collect(strings.Lines(text))
	from := nextLine(d.text, d.start(node))
	first := d.align(node, 0)
	width := first - lineStart(d.text, first) - indentOf(strings.TrimLeft(node.Value, "\n"))
	same := func(a, b string) bool { return strings.TrimSuffix(a, "\n") == strings.TrimSuffix(b, "\n") }
	for len(old) > 0 && len(lines) > 0 && same(old[0], lines[0]) {
		old, lines, from = old[1:], lines[1:], nextLine(d.text, from)
	}
	for len(old) > 0 && len(lines) > 0 && same(old[len(old)-1], lines[len(lines)-1]) {
		old, lines = old[:len(old)-1], lines[:len(lines)-1]
	}
	to := from
	for range old {
		to = nextLine(d.text, to)
	}
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\n")
	}
	return d.replaceLines(from, to, indent(lines, max(width, 0)))
}

// extendBlock adds the entries of v to a block collection.
func (d *Document) extendBlock(node *yaml.Node, v Value) []string {
	column := d.column(node)
	_, body := v.block()
	body = indent(body, column)

	// Comments that hang from the last entry stay with it.
	afterLast := nextLine(d.text, d.end(node))
	for afterLast < len(d.text) {
		line := d.text[afterLast:lineEnd(d.text, afterLast)]
		if indentOf(line) < max(column, 1) || !strings.HasPrefix(strings.TrimSpace(line), "#") {
			break
		}
		afterLast = nextLine(d.text, afterLast)
	}
	beforeNext := skipBlank(d.text, afterLast)
	if beforeNext < len(d.text) {
		beforeNext = lineStart(d.text, beforeNext)
	}
	texts := []string{d.insertLines(afterLast, body), d.insertLines(beforeNext, body)}
	if node.Kind == yaml.MappingNode {
		// A block scalar that ends the file would gain a line break.
		lastKey := node.Content[len(node.Content)-2]
		texts = append(texts, d.insertLines(d.offset(lastKey.Line, 1), body))
	}
	return texts
}

// extendFlow adds the entries of v to a flow collection.
func (d *Document) extendFlow(node *yaml.Node, v Value) string {
	entries := v.flow()
	entries = entries[1 : len(entries)-1]
	if len(node.Content) == 0 {
		at := d.start(node) + 1
		return d.text[:at] + entries + " " + d.text[at:]
	}
	separator := ", "
	if first := node.Content[0]; first.Line > node.Line {
		separator = "," + d.newline() + d.text[d.offset(first.Line, 1):d.offset(first.Line, first.Column)]
	}
	at := d.end(node.Content[len(node.Content)-1])
	return d.text[:at] + separator + entries + d.text[at:]
}

// column returns the indentation of a block collection's keys or dashes.
func (d *Document) column(node *yaml.Node) int {
	if node.Kind == yaml.MappingNode {
		return node.Content[0].Column - 1
	}
	at := d.start(node)
	return at - lineStart(d.text, at)
}

func (d *Document) insertLines(at int, lines []string) string { return d.replaceLines(at, at, lines) }

func (d *Document) replaceLines(from, to int, lines []string) string {
	var text strings.Builder
	text.WriteString(d.text[:from])
	if lineStart(d.text, from) != from {
		text.WriteString(d.newline())
	}
	for _, line := range lines {
		text.WriteString(line + d.newline())
	}
	return text.String() + d.text[to:]
}

// below renders lines to follow the end of another.
func (d *Document) below(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return d.newline() + strings.Join(lines, d.newline())
}

// newline returns the line break that the document uses.
func (d *Document) newline() string {
	if end := lineEnd(d.text, 0); end < len(d.text) {
		return d.text[end:nextLine(d.text, end)]
	}
	return "\n"
}
