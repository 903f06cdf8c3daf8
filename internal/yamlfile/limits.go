package yamlfile

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/yaml"
)

// The limits hold for each document of a stream, and for the whole of any other file. They
// are far above what Kubernetes stores, and keep a parse under half a gigabyte.
const (
	// maxSize is in bytes, with aliases expanded.
	maxSize = 16 << 20
	// MaxValues counts fields and list items, with aliases expanded.
	MaxValues = 500_000
	maxDepth  = 500
)

// A LimitError is about input that may be valid, and is too large to read.
type LimitError struct{ fault *Error }

func (e LimitError) Error() string { return e.fault.Error() }

func (e LimitError) Unwrap() error { return e.fault }

// PastLimit returns a [LimitError] at p.
func (p Pos) PastLimit(fix, format string, args ...any) error {
	return LimitError{&Error{Pos: p, Problem: fmt.Sprintf(format, args...), Fix: fix}}
}

func (p Pos) tooDeep() error {
	return p.PastLimit("", "values are nested deeper than the limit of %d levels", maxDepth)
}

func (p Pos) tooLarge(subject string) error {
	return p.PastLimit("split it", "%s is larger than the limit of %d MiB", subject, maxSize>>20)
}

func (p Pos) tooMany(subject string) error {
	return p.PastLimit("split it", "%s has more than the limit of %d values", subject, MaxValues)
}

// countMarks returns at least the number of values that are written in a text, since each
// needs one of these marks. The parser cannot be stopped halfway, so this comes first.
func countMarks(text string) int {
	count := 0
	for _, mark := range []string{":", ",", "[", "{", "?", "- ", "-\t", "-\n", "-\r"} {
		count += strings.Count(text, mark)
	}
	return count
}

// mayBeConfigMap reports whether a text's marks may be in a block of text, such as a table of
// figures, and it is small enough to be parsed quickly if they are not.
func mayBeConfigMap(text string) bool { return len(text) < 1100<<10 && strings.Contains(text, ": |") }

// Cost says how much of [MaxValues] a parse of the document may take.
func (d *Document) Cost() int {
	return min(max(countMarks(d.text), len(d.text)/(maxSize/MaxValues)), MaxValues)
}

// Unmarshal decodes some text as Kubernetes' YAML reader does, but only within the limits.
func Unmarshal(text string, into any) error {
	// Without an alias, a short text cannot be too large. Any other fault is the reader's to word.
	if len(text) > MaxValues || strings.Contains(text, "&") && strings.Contains(text, "*") {
		if past, ok := errors.AsType[LimitError]((&Document{text: text}).parse()); ok {
			return errors.New(past.fault.Problem)
		}
	}
	return kyaml.Unmarshal([]byte(text), into)
}

// A measure is one walk over a tree, which refuses one that could not be decoded safely.
// It expands no alias, since a few lines of them can stand for billions of values.
type measure struct {
	doc *Document
	// anchors holds the extent of each anchored node that has been walked to its end.
	anchors map[*yaml.Node]extent
}

// An extent is what a node would hold with its aliases expanded.
type extent struct{ values, size, depth int }

func (m *measure) of(n *yaml.Node, depth int) (extent, error) {
	total, isKnown := extent{size: len(n.Value)}, true
	if n.Kind == yaml.AliasNode {
		total, isKnown = m.anchors[n.Alias]
	}
	if !isKnown {
		return total, m.doc.nodePos(n).Errorf("the anchor %q contains itself", n.Value)
	}
	if depth+total.depth > maxDepth {
		return total, m.doc.nodePos(n).tooDeep()
	}
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if isKey && resolve(child).Kind != yaml.ScalarNode {
			return total, m.doc.nodePos(child).Fault("invalid YAML: a key must be a string", renderFirst)
		}
		inner, err := m.of(child, depth+1)
		if err != nil {
			return total, err
		}
		if !isKey {
			inner.values++
		}
		total = extent{total.values + inner.values, total.size + inner.size, max(total.depth, inner.depth+1)}
		switch {
		case total.values > MaxValues && m.anchors == nil:
			return total, m.doc.Pos().tooMany("the document")
		case total.values > MaxValues:
			return total, m.doc.nodePos(child).PastLimit("", "aliases expand to more than the limit of %d values", MaxValues)
		case total.size > maxSize:
			return total, m.doc.nodePos(child).PastLimit("", "aliases expand to more than the limit of %d MiB", maxSize>>20)
		}
	}
	if n.Anchor != "" {
		if m.anchors == nil {
			m.anchors = map[*yaml.Node]extent{}
		}
		m.anchors[n] = total
	}
	return total, nil
}
