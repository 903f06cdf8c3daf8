package yamlfile

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// resolve returns the node that an alias stands for, and any other as it is.
func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// pairs yields a mapping's keys and values, weakest first. As in Kubernetes'
// reader, a merge key takes effect where it stands.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) { eachPair(mapping, yield) }
}

// eachPair walks a mapping, or the list of them that a merge key may have. It
// reports false once yield has asked to stop.
func eachPair(n *yaml.Node, yield func(key, value *yaml.Node) bool) bool {
	n = resolve(n)
	if n.Kind == yaml.SequenceNode {
		for _, merged := range slices.Backward(n.Content) {
			if !eachPair(merged, yield) {
				return false
			}
		}
		return true
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Tag == "!!merge" {
			if !eachPair(pair[1], yield) {
				return false
			}
		} else if !yield(pair[0], pair[1]) {
			return false
		}
	}
	return true
}
