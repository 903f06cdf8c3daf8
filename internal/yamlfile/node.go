package yamlfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Node is a place in a document. The place may be vacant: asking for a
// missing key gives a node that does not exist, and that [Batch.Set] can write.
type Node struct {
	doc     *Document
	parent  *Node
	step    step
	key     *yaml.Node // nil unless the parent is a mapping
	written *yaml.Node // may be an alias, and is nil if the place is vacant
	part    *part      // nil unless the node came from Slice

	// index is nil until a place far into a scalar is asked for. Nodes are many, and must be small.
	index *scalarIndex
}

// A scalarIndex reaches as far into a value as places in it have been asked for.
type scalarIndex struct {
	marks      []alignment
	lineStarts []int
}

// A part is a range of bytes in a scalar's text.
type part struct{ start, end int }

// A step leads from a collection to one of its values.
type step struct {
	key    string
	index  int
	inList bool
}

// Exists reports whether anything is written here, even null.
func (n *Node) Exists() bool { return n.written != nil }

// IsNull reports whether the node is null or does not exist.
func (n *Node) IsNull() bool { return !n.Exists() || resolve(n.written).Tag == "!!null" }

// IsMap reports whether the node is a mapping.
func (n *Node) IsMap() bool { return n.is(yaml.MappingNode) }

// IsList reports whether the node is a sequence.
func (n *Node) IsList() bool { return n.is(yaml.SequenceNode) }

// IsString reports whether Kubernetes reads the node as a string.
func (n *Node) IsString() bool {
	if !n.is(yaml.ScalarNode) {
		return false
	}
	_, ok := decodeScalar(resolve(n.written)).(string)
	return ok
}

// IsTagged reports whether the node has a tag that YAML does not define, as a
// plain scalar that starts with "!" does by accident.
func (n *Node) IsTagged() bool {
	if !n.Exists() {
		return false
	}
	node := resolve(n.written)
	if !strings.HasPrefix(node.Tag, "!!") {
		return true
	}
	// The parser drops a lone "!", so only the source shows it.
	source := n.doc.text[n.doc.offset(node.Line, node.Column):]
	return strings.HasPrefix(source, "! ")
}

func (n *Node) is(kind yaml.Kind) bool { return n.Exists() && resolve(n.written).Kind == kind }

// Text returns a scalar's text, and "" for null and for anything else.
func (n *Node) Text() string {
	if n.IsNull() {
		return ""
	}
	if n.part != nil {
		return resolve(n.written).Value[n.part.start:n.part.end]
	}
	return resolve(n.written).Value
}

// Size counts the bytes of each key and scalar in and under the node, with aliases expanded, and one more for each node.
func (n *Node) Size() int {
	if !n.Exists() {
		return 0
	}
	return sizeOf(n.written)
}

func sizeOf(n *yaml.Node) int {
	n = resolve(n)
	size := len(n.Value) + 1
	for _, child := range n.Content {
		size += sizeOf(child)
	}
	return size
}

// Slice returns a node, for reading only, whose text is part of this one's.
func (n *Node) Slice(offset, length int) *Node {
	slice := *n
	slice.index = nil
	slice.part = &part{start: offset, end: offset + length}
	return &slice
}

// Key returns the key that the node stands under.
func (n *Node) Key() string { return n.step.key }

// Get follows keys through mappings. Of two equal keys the last wins.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.find(key, func(a, b string) bool { return a == b })
	}
	return n
}

// GetFold is [Node.Get] for readers that ignore case, as encoding/json does.
func (n *Node) GetFold(key string) *Node { return n.find(key, strings.EqualFold) }

func (n *Node) find(want string, equal func(a, b string) bool) *Node {
	found := &Node{doc: n.doc, parent: n, step: step{key: want}}
	if n.IsMap() {
		for key, value := range pairs(n.written) {
			name := decodeKey(key)
			if equal(name, want) {
				found.step.key = name
				found.key = key
				found.written = value
			}
		}
	}
	return found
}

// Fields returns a mapping's values in order, with merge keys applied and
// repeated keys repeated.
func (n *Node) Fields() []*Node {
	var fields []*Node
	if n.IsMap() {
		for key, value := range pairs(n.written) {
			fields = append(fields, n.field(key, value))
		}
	}
	return fields
}

func (n *Node) field(key, value *yaml.Node) *Node {
	return &Node{doc: n.doc, parent: n, step: step{key: decodeKey(key)}, key: key, written: value}
}

// A Repeat is a value of a mapping whose key came before.
type Repeat struct {
	*Node
	// Hidden is the value that no longer counts.
	Hidden *Node
}

// Fault returns the error that refuses the repeat.
func (r Repeat) Fault() error {
	problem := fmt.Sprintf("%s is given twice, on lines %d and %d", r.Key(), r.Hidden.Pos().Line, r.Pos().Line)
	if r.parent.step.inList {
		return r.Pos().Fault(problem, "keep one, or put a dash where the next entry starts")
	}
	return r.Pos().Fault(problem, "keep one")
}

// Repeats compares the keys of a mapping as normalize gives them. A key that overrides
// one from a merge key is no repeat.
func (n *Node) Repeats(normalize func(string) string) []Repeat {
	if !n.IsMap() {
		return nil
	}
	var repeats []Repeat
	seen := map[string][]*yaml.Node{}
	for pair := range slices.Chunk(resolve(n.written).Content, 2) {
		name := normalize(decodeKey(pair[0]))
		if before := seen[name]; before != nil && pair[0].Tag != "!!merge" {
			repeats = append(repeats, Repeat{Node: n.field(pair[0], pair[1]), Hidden: n.field(before[0], before[1])})
		}
		seen[name] = pair
	}
	return repeats
}

// CheckRepeats refuses the first of [Node.Repeats], since only one of the two values
// would count.
func (n *Node) CheckRepeats(normalize func(string) string) error {
	if repeats := n.Repeats(normalize); len(repeats) > 0 {
		return repeats[0].Fault()
	}
	return nil
}

// Parent returns the mapping or list that holds the node.
func (n *Node) Parent() *Node { return n.parent }

// Items returns a sequence's values.
func (n *Node) Items() []*Node {
	var items []*Node
	if n.IsList() {
		for i, item := range resolve(n.written).Content {
			items = append(items, &Node{doc: n.doc, parent: n, step: step{index: i, inList: true}, written: item})
		}
	}
	return items
}

// Embedded parses a string as YAML. Positions in it are those of the outer
// file, and edits to it are written through.
func (n *Node) Embedded() (*Node, error) {
	embedded := &Document{file: n.doc.file, host: n, text: n.Text()}
	return embedded.Root()
}

// WithDefault returns a mapping, for reading only, that has one more string unless its own
// overrides that. The string takes its key and its place from a field elsewhere.
func (n *Node) WithDefault(field *Node, text string) *Node {
	mapping, value, with := *resolve(n.written), *resolve(field.written), *n
	value.Value = text
	mapping.Content = append([]*yaml.Node{field.key, &value}, mapping.Content...)
	with.written = &mapping
	return &with
}
