package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A splice replaces a range of a document's text.
type splice struct {
	from, to int
	text     string
}

// A rewrite is one way to edit a document. What follows an edit can change its
// meaning, as when a comment joins a block scalar, so several are tried in turn.
type rewrite []splice

// apply returns the edited text, or the same text if two splices overlap.
func (r rewrite) apply(text string) string {
	slices.SortStableFunc(r, func(a, b splice) int { return a.from - b.from })
	var edited strings.Builder
	at := 0
	for _, s := range r {
		if s.from < at {
			return text
		}
		edited.WriteString(text[at:s.from])
		edited.WriteString(s.text)
		at = s.to
	}
	edited.WriteString(text[at:])
	return edited.String()
}

// extend returns ways to add the entries of v to node, the most readable first.
func (d *Document) extend(node, holder *yaml.Node, v Value) []rewrite {
	switch {
	case node.Kind == yaml.AliasNode:
		return nil
	case len(node.Content) == 0 && !d.holdsComment(node):
		return d.replace(node, holder, v)
	case node.Style&yaml.FlowStyle != 0:
		return []rewrite{d.extendFlow(node, v)}
	}
	return d.extendBlock(node, v)
}

func (d *Document) holdsComment(node *yaml.Node) bool {
	return strings.Contains(d.text[d.start(node):d.end(node)], "#")
}

// replace returns ways to put v in place of node, the most readable first. The
// holder is the collection that node stands in, and nil for the root.
func (d *Document) replace(node, holder *yaml.Node, v Value) []rewrite {
	isEmptyDocument := holder == nil && node.Tag == "!!null" && node.Value == ""
	if isEmptyDocument {
		_, body := v.block()
		return []rewrite{d.insertLines(len(d.text), body)}
	}
	start, end := d.start(node), d.end(node)
	// An empty value starts right after its colon, and the new one needs a space.
	space := ""
	if start == end && start > 0 && !isSpace(d.text[start-1]) {
		space = " "
	}
	if holder == nil || holder.Style&yaml.FlowStyle != 0 {
		return []rewrite{{{start, end, space + v.flow()}}}
	}

	head, body := v.block()
	if body == nil && node.Style&yaml.DoubleQuotedStyle != 0 {
		head = v.flow()
	}
	// A comment after the old value, or after its header, stays on its line.
	headEnd := end
	if node.Style&blockScalar != 0 {
		headEnd = tokenEnd(d.text, start)
	}
	comment := d.text[headEnd:lineEnd(d.text, headEnd)]
	end = lineEnd(d.text, end)

	block := splice{start, end, space + head}
	if head == "" {
		block = splice{len(strings.TrimRight(d.text[:start], " ")), end, ""}
	}
	block.text += comment + d.below(indent(body, d.column(holder)+2))
	if end == len(d.text) && body != nil {
		block.text += d.newline()
	}
	flow := splice{start, end, space + v.flow() + comment}
	text, isString := v.(String)
	if isString && node.Style&yaml.LiteralStyle != 0 {
		return []rewrite{d.editLiteral(node, string(text)), {block}, {flow}}
	}
	return []rewrite{{block}, {flow}}
}

// editLiteral rewrites only the lines that differ in a literal block.
func (d *Document) editLiteral(node *yaml.Node, text string) rewrite {
	old := slices.Collect(strings.Lines(node.Value))
	lines := slices.Collect(strings.Lines(text))
	from := nextLine(d.text, d.start(node))
	// The block's indentation is what the file has before its first character,
	// less what belongs to the value.
	first := d.align(node, 0)
	width := first - lineStart(d.text, first) - indentOf(strings.TrimLeft(node.Value, "\n"))

	same := func(a, b string) bool { return strings.TrimSuffix(a, "\n") == strings.TrimSuffix(b, "\n") }
	for len(old) > 0 && len(lines) > 0 && same(old[0], lines[0]) {
		old, lines = old[1:], lines[1:]
		from = nextLine(d.text, from)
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
func (d *Document) extendBlock(node *yaml.Node, v Value) []rewrite {
	column := d.column(node)
	_, body := v.block()
	body = indent(body, column)

	// Comments that hang from the last entry stay with it.
	afterLast := nextLine(d.text, d.end(node))
	for afterLast < len(d.text) {
		line := d.text[afterLast:lineEnd(d.text, afterLast)]
		isIndented := indentOf(line) >= max(column, 1)
		isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
		if !isIndented || !isComment {
			break
		}
		afterLast = nextLine(d.text, afterLast)
	}
	beforeNext := skipBlank(d.text, afterLast)
	if beforeNext < len(d.text) {
		beforeNext = lineStart(d.text, beforeNext)
	}
	atEnd := d.insertLines(afterLast, body)
	if afterLast < len(d.text) || !d.lacksLastBreak() {
		return []rewrite{atEnd, d.insertLines(beforeNext, body)}
	}

	// The text is to go on ending without a line break, which a block scalar in
	// the last place would lose from its value.
	withoutBreak := rewrite{{afterLast, afterLast, d.below(body)}}
	items, isList := v.(List)
	if isList {
		last := len(items) - 1
		_, lines := items[:last].block()
		lines = append(lines, "- "+items[last].flow())
		return []rewrite{withoutBreak, d.insertLines(afterLast, indent(lines, column))}
	}
	aboveLast := d.insertLines(d.aboveLastKey(node), body)
	if hasLines(v) || slices.ContainsFunc(node.Content, isBlockScalar) {
		// The last key keeps its place, so that no later removal leaves a block scalar there.
		return []rewrite{aboveLast, withoutBreak, atEnd}
	}
	return []rewrite{withoutBreak, aboveLast, atEnd}
}

// hasLines reports whether a value is, or holds, a string with a line break.
func hasLines(v Value) bool {
	switch v := v.(type) {
	case String:
		return strings.Contains(string(v), "\n")
	case List:
		return slices.ContainsFunc(v, hasLines)
	case Map:
		return slices.ContainsFunc(v, func(field Field) bool { return hasLines(field.Value) })
	}
	return false
}

func isBlockScalar(node *yaml.Node) bool { return node.Style&blockScalar != 0 }

// aboveLastKey returns where a block mapping's last entry starts, with the comments
// that lead up to it.
func (d *Document) aboveLastKey(node *yaml.Node) int {
	key := node.Content[len(node.Content)-2]
	comment := strings.Repeat(" ", key.Column-1) + "#"
	line := key.Line
	for line > 1 && strings.HasPrefix(d.text[d.offset(line-1, 1):], comment) {
		line--
	}
	return d.offset(line, 1)
}

// extendFlow adds the entries of v to a flow collection.
func (d *Document) extendFlow(node *yaml.Node, v Value) rewrite {
	added := flowEntries(v)
	if len(node.Content) == 0 {
		at := d.start(node) + 1
		return rewrite{{at, at, strings.Join(added, ", ") + " "}}
	}
	at := d.end(node.Content[len(node.Content)-1])
	first := node.Content[0]
	if first.Line == node.Line {
		return rewrite{{at, at, ", " + strings.Join(added, ", ")}}
	}
	// The entries have a line each, so the new ones get one too.
	margin := d.newline() + d.text[d.offset(first.Line, 1):d.offset(first.Line, first.Column)]
	lines := margin + strings.Join(added, ","+margin)
	if d.hasWholeLines(node) {
		at = lineEnd(d.text, at)
		return rewrite{{at, at, lines + ","}}
	}
	return rewrite{{at, at, "," + lines}}
}

// flowEntries renders each item or field of a collection.
func flowEntries(v Value) []string {
	var entries []string
	switch v := v.(type) {
	case List:
		for _, item := range v {
			entries = append(entries, item.flow())
		}
	case Map:
		for _, field := range v {
			entries = append(entries, String(field.Key).flow()+": "+field.Value.flow())
		}
	}
	return entries
}

// hasWholeLines reports whether each entry of a flow collection has lines to itself,
// which end in a comma.
func (d *Document) hasWholeLines(node *yaml.Node) bool {
	for _, e := range d.entries(node) {
		next := skipBlank(d.text, min(e.end+len(","), len(d.text)))
		if !strings.HasPrefix(d.text[e.end:], ",") || lineStart(d.text, next) <= e.end {
			return false
		}
	}
	return node.Content[0].Line > node.Line
}

// column returns the indentation of a block collection's keys or dashes.
func (d *Document) column(node *yaml.Node) int {
	if node.Kind == yaml.MappingNode {
		return node.Content[0].Column - 1
	}
	at := d.start(node)
	return at - lineStart(d.text, at)
}

func (d *Document) insertLines(at int, lines []string) rewrite { return d.replaceLines(at, at, lines) }

func (d *Document) replaceLines(from, to int, lines []string) rewrite {
	var text strings.Builder
	if lineStart(d.text, from) != from {
		text.WriteString(d.newline())
	}
	for _, line := range lines {
		text.WriteString(line + d.newline())
	}
	return rewrite{{from, to, text.String()}}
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
	end := lineEnd(d.text, 0)
	if end < len(d.text) {
		return d.text[end:nextLine(d.text, end)]
	}
	return "\n"
}
