package yamlfile

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
