package yamlfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// A dump of a cluster is one List, which can be far too large to parse whole. So it
// is cut into parts, each a short List of its own. A part repeats the lines that
// come before the first item, and only the last has the real ones after the items.

const (
	// partSize is how many bytes of items a part gathers before it is cut off.
	partSize = 32 << 10
	// maxHeadSize bounds the comments that every part would repeat.
	maxHeadSize = 4 << 10
)

// A layout is a way to write a List in which a line shows where an item starts.
type layout struct {
	// head matches all that comes before the first item.
	head *regexp.Regexp
	// An item's first line starts with marker, and its others with indent.
	marker, indent string
	// separator stands between two items, and tail ends a part.
	separator, tail string
}

var layouts = slices.Concat(yamlLayouts(""), yamlLayouts("  "), jsonLayouts("    "), jsonLayouts("  "))

// yamlLayouts returns kubectl's layout, in which the kind comes last, and one in which it comes before the items.
func yamlLayouts(indent string) []layout {
	with := func(fields, tail string) layout {
		head := `^(?:\s*(?:#[^\r\n]*|---)[\r\n])*\s*` + fields + `items:(?:\s*#[^\r\n]*[\r\n])*\s*$`
		return layout{head: regexp.MustCompile(head), marker: indent + "-", indent: indent + " ", tail: tail}
	}
	return []layout{with(`apiVersion: v1[\r\n]+`, "kind: List\n"), with(`(?:(?:apiVersion: [\w./-]+|kind: \w*List)[\r\n]+){2}`, "")}
}

func jsonLayouts(indent string) []layout {
	with := func(fields, tail string) layout {
		head := `^\{[\r\n]+` + indent + fields + `"items": \[\s*$`
		return layout{head: regexp.MustCompile(head), marker: indent + indent + "{", indent: indent + indent, separator: ",", tail: tail}
	}
	return []layout{
		with(`"apiVersion": "v1",\s+`, `], "kind": "List"}`),
		with(`(?:"(?:apiVersion": "[\w./-]+|kind": "\w*List)",\s+){2}`, "]}"),
	}
}

// A listCutter follows the lines of one document, in case it is a List.
type listCutter struct {
	// layout and head are set from the first item on.
	layout *layout
	head   string
	// done is set once the rest of the document has to be read whole.
	done bool
}

// follow takes the next line and the text so far, and reports whether an item
// other than the first starts here.
func (l *listCutter) follow(text string, line []byte) bool {
	switch {
	case l.done:
	case l.layout == nil:
		l.findLayout(text, line)
	case isMarker(line, l.layout.marker):
		return true
	case !bytes.HasPrefix(line, []byte(l.layout.indent)):
		content := bytes.TrimSpace(line)
		l.done = len(content) > 0 && content[0] != '#'
	}
	return false
}

func (l *listCutter) findLayout(text string, line []byte) {
	l.done = len(text) > maxHeadSize
	for i := range layouts {
		if isMarker(line, layouts[i].marker) && layouts[i].head.MatchString(text) {
			l.layout, l.head = &layouts[i], text
		}
	}
}

// cutPart takes the items so far out of the chunk, if they are enough for a part
// and mean the same without the rest. It is given the next line and its number.
func (c *chunk) cutPart(name string, line []byte, number, size int) *Document {
	startsItem := c.list.follow(c.text.String(), line)
	// A comment may be about the item below it.
	if !startsItem || c.afterComment || c.text.Len()-len(c.list.head) < size {
		return nil
	}
	part := c.document(name)
	content := strings.TrimRightFunc(part.text, unicode.IsSpace)
	items, isSeparated := strings.CutSuffix(content, c.list.layout.separator)
	if !isSeparated {
		return nil
	}
	part.text = items + part.text[len(content):] + c.list.layout.tail
	isFirst, isKindLast := c.gap == gap{}, strings.Contains(c.list.layout.tail, "kind")
	if (isFirst && isKindLast && part.startsWithoutKind()) || part.hasAnchor() {
		c.list.done = true
		return nil
	}

	// The parser may blame the line before an item, so a blank one stands for it.
	c.text.Reset()
	c.text.Grow(2 * size)
	c.text.WriteString(c.list.head + " \n")
	c.gap = gap{offset: len(c.list.head), lines: number - 1 - c.line - countLines(c.list.head)}
	return part
}

// A gap is where the items of earlier parts were taken out of a document's text.
type gap struct{ offset, lines int }

func countLines(text string) int {
	count := 0
	for at := 0; at < len(text); at = nextLine(text, at) {
		count++
	}
	return count
}

// startsWithoutKind reports whether the first item lacks a kind. What it is then
// depends on the document's own kind, which comes last.
func (d *Document) startsWithoutKind() bool {
	root, err := d.Root()
	if err != nil {
		return false
	}
	items := root.Get("items").Items()
	return len(items) == 0 || items[0].Get("kind").IsNull()
}

var anchorName = regexp.MustCompile(`&[\w-]`)

// hasAnchor reports whether the document has an anchor, which a later item could use.
func (d *Document) hasAnchor() bool {
	// Parsing here uses only one core, so first rule out the "&" of URLs and scripts.
	mayStartValue := func(match []int) bool {
		before := rune(d.text[match[0]-1])
		return before > unicode.MaxASCII || strings.ContainsRune(" \t\r\n[{,:?", before)
	}
	if !slices.ContainsFunc(anchorName.FindAllStringIndex(d.text, -1), mayStartValue) {
		return false
	}
	root, err := d.Root()
	return err == nil && isAnchored(root.written)
}

func isAnchored(n *yaml.Node) bool {
	return n.Anchor != "" || slices.ContainsFunc(n.Content, isAnchored)
}
