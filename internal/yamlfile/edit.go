package yamlfile

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// pastTheEnd is the index of the item that a list would get next.
const pastTheEnd = -1

func (n *Node) path() []step {
	if n.parent == nil {
		return nil
	}
	return append(n.parent.path(), n.step)
}

// become takes the first of some rewrites that reads back as want, and reports
// whether there was one.
func (d *Document) become(rewrites []rewrite, want any) bool {
	for _, r := range rewrites {
		for _, text := range d.endings(r.apply(d.text)) {
			edited := Document{file: d.file, line: d.line, host: d.host, text: text}
			if edited.parse() == nil && reflect.DeepEqual(decode(edited.root), want) {
				*d = edited
				return true
			}
		}
	}
	return false
}

// refusal says at n why no way to edit some sites reads back right.
func (d *Document) refusal(n *Node, sites []*site) error {
	const problem = "cannot write here without changing another value"
	for _, s := range sites {
		// A block scalar in the last place would gain a line break from a new item.
		isLastList := s.action == extending && s.node.Kind == yaml.SequenceNode && d.end(s.node) == len(d.text)
		if isLastList && d.host == nil {
			return n.Pos().Fault(problem, "end the file with a line break")
		}
	}
	return n.Pos().Fault(problem, "if an anchor or a merge key shares this one, write it out in full")
}

// endings returns the ways to end an edited text. If the document has no line break
// at its end, the first has none either, so that an embedded one keeps its "|-".
func (d *Document) endings(text string) []string {
	if d.lacksLastBreak() && strings.HasSuffix(text, d.newline()) {
		return []string{strings.TrimSuffix(text, d.newline()), text}
	}
	return []string{text}
}

func (d *Document) lacksLastBreak() bool { return lineStart(d.text, len(d.text)) != len(d.text) }

// assign returns the unstructured tree with value at path. It reports false if
// something on the way is not the collection that the path needs.
func assign(tree any, path []step, value any) (any, bool) {
	if len(path) == 0 {
		return value, true
	}
	s := path[0]
	if s.inList {
		items, ok := tree.([]any)
		isSomethingElse := !ok && tree != nil
		if isSomethingElse || s.index >= len(items) {
			return nil, false
		}
		if s.index == pastTheEnd {
			s.index = len(items)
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
		case s.inList && node.Kind == yaml.SequenceNode && s.index != pastTheEnd && s.index < len(node.Content):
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
		holder = node
		node = next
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

// join returns a value that has the fields or items of a, and then those of b.
func join(a, b Value) Value {
	switch more := b.(type) {
	case List:
		items, _ := a.(List)
		return append(items, more...)
	case Map:
		fields, _ := a.(Map)
		for _, field := range more {
			i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == field.Key })
			if i < 0 {
				fields = append(fields, field)
			} else {
				fields[i].Value = join(fields[i].Value, field.Value)
			}
		}
		return fields
	}
	return b
}

// Follows reports whether the node is written as the very next field after another.
func (n *Node) Follows(other *Node) bool {
	if n.key == nil || other.key == nil {
		return false
	}
	content := resolve(n.parent.written).Content
	i := slices.Index(content, n.key)
	return i >= 2 && content[i-2] == other.key
}

// Again returns the node that is at this one's place now, after any edits.
func (n *Node) Again() *Node {
	switch {
	case n.parent == nil:
		return n.doc.rootNode()
	case n.step.inList:
		return n.parent.Again().Items()[n.step.index]
	default:
		return n.parent.Again().Get(n.step.key)
	}
}

// without returns the unstructured tree without what is at path. It reports false
// if nothing is there.
func without(tree any, path []step) (any, bool) {
	s, isLast := path[0], len(path) == 1
	items, _ := tree.([]any)
	fields, isMap := tree.(map[string]any)
	var ok bool
	switch {
	case s.inList && s.index >= len(items), !s.inList && !isMap:
		return nil, false
	case s.inList && isLast:
		return slices.Delete(items, s.index, s.index+1), true
	case s.inList:
		items[s.index], ok = without(items[s.index], path[1:])
	case isLast:
		_, ok = fields[s.key]
		delete(fields, s.key)
	default:
		fields[s.key], ok = without(fields[s.key], path[1:])
	}
	return tree, ok
}

// remove returns ways to take some values out of a collection. The holder is the
// collection that it stands in, and nil for the root.
func (d *Document) remove(node, holder *yaml.Node, removed map[*yaml.Node]bool) []rewrite {
	if len(node.Content) == 0 {
		return nil
	}
	isFlow := node.Style&yaml.FlowStyle != 0
	if isFlow && !d.hasWholeLines(node) {
		return []rewrite{d.removeFromFlow(node, removed)}
	}

	var r rewrite
	entries := d.entries(node)
	hasDashes := !isFlow && node.Kind == yaml.SequenceNode
	for _, e := range entries {
		if !removed[e.value] {
			continue
		}
		from := lineStart(d.text, e.start)
		// An item may start below its dash.
		for hasDashes && from > 0 && !strings.HasPrefix(strings.TrimLeft(d.text[from:], " "), "-") {
			from = lineStart(d.text, from-1)
		}
		r = append(r, splice{from, nextLine(d.text, e.end), ""})
	}
	// A block collection cannot be empty, so its key gets brackets.
	isEmptied := !isFlow && len(r) == len(entries)
	if isEmptied && holder != nil && holder.Kind == yaml.MappingNode {
		empty := " {}"
		if hasDashes {
			empty = " []"
		}
		key := holder.Content[slices.Index(holder.Content, node)-1]
		afterColon := skipBlank(d.text, d.end(key)) + len(":")
		r = append(r, splice{afterColon, afterColon, empty})
	}
	return []rewrite{r}
}

// removeFromFlow takes each entry out with the comma before it, as [Document.extendFlow]
// put it in. Those that no entry will stand before take the comma after them.
func (d *Document) removeFromFlow(node *yaml.Node, removed map[*yaml.Node]bool) rewrite {
	var r rewrite
	entries := d.entries(node)
	isLeading := true
	for i, e := range entries {
		switch {
		case !removed[e.value]:
			isLeading = false
		case isLeading && i+1 < len(entries):
			r = append(r, splice{e.start, entries[i+1].start, ""})
		case isLeading:
			r = append(r, splice{e.start, e.end, ""}, d.withoutComma(e.end, d.end(node)-len("]")))
		default:
			r = append(r, d.withoutComma(entries[i-1].end, e.start), splice{e.start, e.end, ""})
		}
	}
	return r
}

// withoutComma takes out the gap after an entry, or only its comma if it has a comment.
func (d *Document) withoutComma(from, to int) splice {
	if !strings.Contains(d.text[from:to], "#") {
		return splice{from, to, ""}
	}
	comma := skipBlank(d.text, from)
	if d.text[comma] != ',' {
		return splice{from, from, ""}
	}
	return splice{comma, comma + 1, ""}
}
