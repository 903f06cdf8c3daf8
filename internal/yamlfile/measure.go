package yamlfile

import "go.yaml.in/yaml/v3"

// Limits on a document, each far above what real files need.
const (
	maxDepth        = 500
	maxAliasedNodes = 1_000_000
)

// checkLimits refuses a tree that could not be decoded safely. It expands no
// alias, since a few lines of them can stand for billions of values.
func (d *Document) checkLimits(root *yaml.Node) error {
	m := measure{doc: d}
	_, err := m.of(root, 0)
	return err
}

// A measure is one walk over a document.
type measure struct {
	doc *Document
	// anchors holds the extent of each anchored node that has been walked to its end.
	anchors map[*yaml.Node]extent
	// aliased counts the values that the aliases so far stand for.
	aliased int
}

// An extent is the size that a node would have with its aliases expanded.
type extent struct{ nodes, depth int }

func (m *measure) of(n *yaml.Node, depth int) (extent, error) {
	total, err := m.withoutChildren(n)
	if err != nil {
		return total, err
	}
	if depth+total.depth > maxDepth {
		return total, m.doc.nodePos(n).Errorf("values are nested deeper than the limit of %d levels", maxDepth)
	}
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if isKey && resolve(child).Kind != yaml.ScalarNode {
			return total, m.doc.nodePos(child).Fault("invalid YAML: a key must be a string", renderFirst)
		}
		size, err := m.of(child, depth+1)
		if err != nil {
			return total, err
		}
		total.nodes += size.nodes
		total.depth = max(total.depth, size.depth+1)
	}
	if n.Anchor != "" {
		if m.anchors == nil {
			m.anchors = map[*yaml.Node]extent{}
		}
		m.anchors[n] = total
	}
	return total, nil
}

// withoutChildren returns the extent of the node itself. An alias has its anchor's.
func (m *measure) withoutChildren(n *yaml.Node) (extent, error) {
	if n.Kind != yaml.AliasNode {
		return extent{nodes: 1}, nil
	}
	size, complete := m.anchors[n.Alias]
	if !complete {
		return size, m.doc.nodePos(n).Errorf("the anchor %q contains itself", n.Value)
	}
	m.aliased += size.nodes
	if m.aliased > maxAliasedNodes {
		return size, m.doc.nodePos(n).Errorf("aliases expand to more than the limit of %d values", maxAliasedNodes)
	}
	return size, nil
}
