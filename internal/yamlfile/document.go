package yamlfile

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A Document is one document of a file, or the YAML inside a string.
type Document struct {
	file string
	line int   // where text starts in the file
	host *Node // the string that holds an embedded document
	text string

	root       *yaml.Node
	separators []int // the lines that start after a break that editors do not show
	ascii      bool  // so that a column is an offset
	lines      []int // where each line starts; filled on first use
}

// Pos returns the place where the document starts.
func (d *Document) Pos() Pos { return d.pos(0) }

// Line returns a line of the file as it is written, or "" if it is not in this
// document.
func (d *Document) Line(number int) string {
	lines := d.lineStarts()
	// Those are the parser's lines, of which there can be more than an editor's.
	i := sort.Search(len(lines), func(i int) bool { return d.pos(lines[i]).Line >= number })
	if number < d.line || i == len(lines) {
		return ""
	}
	if i+1 == len(lines) {
		return d.text[lines[i]:]
	}
	return strings.TrimRightFunc(d.text[lines[i]:lines[i+1]], isBreak)
}

// Contains reports whether the document holds some text.
func (d *Document) Contains(text string) bool { return strings.Contains(d.text, text) }

// Root parses the document. An empty one gives a null node.
func (d *Document) Root() (*Node, error) {
	if d.root == nil {
		if err := d.parse(); err != nil {
			return nil, err
		}
	}
	return &Node{doc: d, written: d.root}, nil
}

// Decode returns the document as an unstructured value.
func (d *Document) Decode() (any, error) {
	// JSON's own parser is faster, and knows escapes that YAML's does not.
	var value any
	if strings.HasPrefix(d.text, "{") && utf8.ValidString(d.text) && json.Unmarshal([]byte(d.text), &value) == nil {
		return value, nil
	}
	root, err := d.Root()
	if err != nil {
		return nil, err
	}
	return root.Decode(), nil
}

func (d *Document) parse() error {
	if at := firstUnreadable(d.text); at >= 0 {
		return d.pos(at).Errorf("byte 0x%02x is not text; save the file as UTF-8, or as UTF-16 with a byte order mark", d.text[at])
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(maskJSONEscapes(d.text)))
	err := decoder.Decode(&document)
	if err == nil && d.host == nil {
		// The parser stops quietly where a document's root ends. Argo CD reads
		// strings that way, but in a file the rest would be lost.
		err = decoder.Decode(new(yaml.Node))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return d.syntaxError(err)
	}
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	if len(document.Content) > 0 {
		root = document.Content[0]
	}
	if _, err := (&measure{doc: d}).of(root, 0); err != nil {
		return err
	}
	d.root = root
	if isJSONWithOwnEscapes(d.text) {
		d.unmask(root)
	}
	return nil
}

func firstUnreadable(text string) int {
	for i, r := range text {
		if r < ' ' && !isSpace(byte(r)) || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)

func (d *Document) syntaxError(err error) error {
	line, problem := 1, err.Error()
	if m := yamlError.FindStringSubmatch(problem); m != nil {
		problem = m[2]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		}
	}
	at := d.offset(line, 1)
	if name, ok := strings.CutPrefix(problem, "unknown anchor '"); ok {
		at = max(0, strings.Index(d.text, "*"+strings.TrimSuffix(name, "' referenced")))
	}
	hint := "check the indentation and quoting from this line on"
	switch {
	case strings.Contains(d.text, "{{"):
		hint = "if this is a template, render it first"
	case strings.Contains(d.text[at:lineEnd(d.text, at)], ": !"):
		hint = "put a value that starts with ! in quotes"
	case strings.Contains(d.text[lineStart(d.text, max(at-1, 0)):lineEnd(d.text, nextLine(d.text, at))], "\u00a0"):
		hint = "there is a no-break space (U+00A0) here, where YAML needs a plain one"
	case strings.Contains(d.text, "\n\t"):
		hint = "indent with spaces, not tabs"
	}
	pos := d.pos(at)
	pos.Column = 0
	return pos.Errorf("invalid YAML: %s; %s", problem, hint)
}

// A measure holds a document to the limits on nesting and alias expansion,
// without expanding anything.
type measure struct {
	doc     *Document
	anchors map[*yaml.Node]extent
	aliased int
}

type extent struct{ nodes, depth int }

func (m *measure) of(n *yaml.Node, depth int) (extent, error) {
	total := extent{nodes: 1}
	if n.Kind == yaml.AliasNode {
		var complete bool
		if total, complete = m.anchors[n.Alias]; !complete {
			return total, m.doc.nodePos(n).Errorf("the anchor %q contains itself", n.Value)
		}
		if m.aliased += total.nodes; m.aliased > maxAliasedNodes {
			return total, m.doc.nodePos(n).Errorf("aliases expand to more than the limit of %d values", maxAliasedNodes)
		}
	}
	if depth+total.depth > maxDepth {
		return total, m.doc.nodePos(n).Errorf("values are nested deeper than the limit of %d levels", maxDepth)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && resolve(child).Kind != yaml.ScalarNode {
			return total, m.doc.nodePos(child).Errorf("invalid YAML: a key must be a string; if this is a template, render it first")
		}
		size, err := m.of(child, depth+1)
		if err != nil {
			return total, err
		}
		total = extent{total.nodes + size.nodes, max(total.depth, size.depth+1)}
	}
	if n.Anchor != "" {
		if m.anchors == nil {
			m.anchors = map[*yaml.Node]extent{}
		}
		m.anchors[n] = total
	}
	return total, nil
}
