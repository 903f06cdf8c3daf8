package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
