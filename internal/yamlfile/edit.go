package yamlfile

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Set writes v at the node's place, making any missing mappings on the way,
// and leaves every other byte as it is. The result is parsed again, and Set
// fails, changing nothing, unless v is the only thing that differs.
//
// Nodes keep showing the old content after an edit, but can still be Set.
func (n *Node) Set(v Value) error { return n.doc.set(n, n.path(), v) }

// Append adds v to the end of a list, making the list if need be.
func (n *Node) Append(v Value) error {
	path := n.path()
	length := 0
	if list, _, rest := locate(n.doc.root, path); len(rest) == 0 {
		length = len(resolve(list).Content)
	}
	return n.doc.set(n, append(path, step{index: length, inList: true}), v)
}

func (n *Node) path() []step {
	if n.parent == nil {
		return nil
	}
	return append(n.parent.path(), n.step)
}

func (d *Document) set(n *Node, path []step, v Value) error {
	want, ok := assign(decode(d.root), path, v.decode())
	if !ok {
		return n.Pos().Errorf("cannot write here: what holds this value is not the mapping or list that it should be")
	}
	if reflect.DeepEqual(decode(d.root), want) {
		return nil
	}
	texts := d.rewrites(path, v)
	if d.host != nil && d.text != "" && !strings.HasSuffix(d.text, "\n") {
		// Keep the chomping indicator of the block that holds this document.
		var stripped []string
		for _, text := range texts {
			stripped = append(stripped, strings.TrimSuffix(text, "\n"))
		}
		texts = append(stripped, texts...)
	}
	for _, text := range texts {
		edited := Document{file: d.file, line: d.line, host: d.host, text: text}
		if edited.parse() != nil || !reflect.DeepEqual(decode(edited.root), want) {
			continue
		}
		if d.host != nil {
			if err := d.host.Set(String(text)); err != nil {
				return err
			}
		}
		*d = edited
		return nil
	}
	return n.Pos().Errorf("cannot write here without changing another value; if an anchor or a merge key shares this one, write it out in full")
}

// assign returns the unstructured tree with value at path.
func assign(tree any, path []step, value any) (any, bool) {
	if len(path) == 0 {
		return value, true
	}
	s := path[0]
	if s.inList {
		items, ok := tree.([]any)
		if !ok && tree != nil || s.index > len(items) {
			return nil, false
		}
		if s.index == len(items) {
			items = append(items, nil)
		}
		items[s.index], ok = assign(items[s.index], path[1:], value)
		return items, ok
	}
	if tree == nil {
		tree = map[string]any{}
	}
	fields, ok := tree.(map[string]any)
	if ok {
		fields[s.key], ok = assign(fields[s.key], path[1:], value)
	}
	return fields, ok
}

// locate follows path as far as it is written out, without aliases or merge
// keys. It returns the last node, the collection that holds it, and the steps
// that are left.
func locate(root *yaml.Node, path []step) (node, holder *yaml.Node, rest []step) {
	node = root
	for i, s := range path {
		var next *yaml.Node
		switch {
		case s.inList && node.Kind == yaml.SequenceNode && s.index < len(node.Content):
			next = node.Content[s.index]
		case !s.inList && node.Kind == yaml.MappingNode:
			for pair := range slices.Chunk(node.Content, 2) {
				if decodeKey(pair[0]) == s.key {
					next = pair[1]
				}
			}
		}
		if next == nil {
			return node, holder, path[i:]
		}
		node, holder = next, node
	}
	return node, holder, nil
}

// nest wraps v in the collections that path passes through.
func nest(path []step, v Value) Value {
	for _, s := range slices.Backward(path) {
		if s.inList {
			v = List{v}
		} else {
			v = Map{{s.key, v}}
		}
	}
	return v
}
