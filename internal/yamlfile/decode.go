package yamlfile

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Decode returns the node as an unstructured value, as Kubernetes' YAML reader
// would: nil, a bool, a float64, a string, a []any or a map[string]any.
func (n *Node) Decode() any {
	if !n.Exists() {
		return nil
	}
	return decode(n.written)
}

// Exact is [Node.Decode] with an int64 for each integer, since a float64 would round a long ID.
func (n *Node) Exact() any {
	if !n.Exists() {
		return nil
	}
	return decodeWith(n.written, func(scalar *yaml.Node) any {
		var whole int64
		if scalar.Tag == "!!int" && scalar.Decode(&whole) == nil {
			return whole
		}
		return decodeScalar(scalar)
	})
}

func decode(n *yaml.Node) any { return decodeWith(n, decodeScalar) }

func decodeWith(n *yaml.Node, scalar func(*yaml.Node) any) any {
	n = resolve(n)
	switch n.Kind {
	case yaml.MappingNode:
		fields := make(map[string]any, len(n.Content)/2)
		for key, value := range pairs(n) {
			fields[decodeKey(key)] = decodeWith(value, scalar)
		}
		return fields
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = decodeWith(item, scalar)
		}
		return items
	default:
		return scalar(n)
	}
}

func decodeScalar(n *yaml.Node) any {
	switch n.Tag {
	case "!!null":
		return nil
	case "!!int", "!!float":
		// The library is slow, and only a leading zero makes YAML's numbers differ from Go's.
		number, err := strconv.ParseFloat(n.Value, 64)
		if err == nil && (n.Value == "0" || !strings.HasPrefix(strings.TrimLeft(n.Value, "+-"), "0")) {
			return number
		}
		if err := n.Decode(&number); err == nil {
			return number
		}
	case "!!binary":
		var text string
		if err := n.Decode(&text); err == nil {
			return text
		}
	}
	if value, ok := decodeBool(n); ok {
		return value
	}
	return n.Value
}

// decodeBool follows YAML 1.1, which Kubernetes reads and the parser does not.
func decodeBool(n *yaml.Node) (value, ok bool) {
	if n.Style == 0 || n.Tag == "!!bool" {
		switch n.Value {
		case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
			return true, true
		case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
			return false, true
		}
	}
	return false, false
}

// decodeKey returns a key as Kubernetes spells it: on as "true", and 0x10 as "16".
func decodeKey(n *yaml.Node) string {
	n = resolve(n)
	if value, ok := decodeBool(n); ok {
		return strconv.FormatBool(value)
	}
	if n.Tag == "!!int" {
		var number int64
		if err := n.Decode(&number); err == nil {
			return strconv.FormatInt(number, 10)
		}
	}
	return n.Value
}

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
	for i := 0; i+1 < len(n.Content); i += 2 {
		if key, value := n.Content[i], n.Content[i+1]; key.Tag == "!!merge" {
			if !eachPair(value, yield) {
				return false
			}
		} else if !yield(key, value) {
			return false
		}
	}
	return true
}
