package scaffold

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// ReadObjects reads the objects that are to become fixtures, and refuses any that
// is not of the given kind. It drops long metadata that no check reads. The name is
// used in errors.
func ReadObjects(name string, r io.Reader, gk health.GroupKind) ([]map[string]any, error) {
	var objects []map[string]any
	for doc, err := range yamlfile.Split(name, yamlfile.Limit(r)) {
		if err != nil {
			return nil, err
		}
		found, err := exactObjects(doc)
		if err != nil {
			return nil, err
		}
		for _, obj := range found {
			other := health.GroupKindOf(obj)
			if other != gk {
				problem := fmt.Sprintf("an object here is of kind %s, not %s", other, gk)
				return nil, doc.Pos().Fault(problem, "pipe in only that kind")
			}
			dropNoise(obj)
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

func dropNoise(obj map[string]any) {
	metadata, _ := obj["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	delete(metadata, "managedFields")
}

// exactObjects returns a document's objects, with an int64 for each integer that a float64
// would round.
func exactObjects(doc *yamlfile.Document) ([]map[string]any, error) {
	objects, err := doc.Objects()
	if err != nil || len(objects) == 0 {
		return nil, err
	}
	root, err := doc.Root()
	if err != nil {
		return nil, err
	}
	nodes := objectNodes(root)
	for i := range min(len(objects), len(nodes)) {
		withExactIntegers(objects[i], nodes[i])
	}
	return objects, nil
}

// objectNodes returns the nodes of [yamlfile.Document.Objects], in the same order.
func objectNodes(n *yamlfile.Node) []*yamlfile.Node {
	if strings.HasSuffix(n.Get("kind").Text(), "List") && n.Get("items").Exists() {
		n = n.Get("items")
	}
	if n.IsMap() {
		return []*yamlfile.Node{n}
	}
	var nodes []*yamlfile.Node
	for _, item := range n.Items() {
		nodes = append(nodes, objectNodes(item)...)
	}
	return nodes
}

// withExactIntegers takes the large integers in a value from the node that it was decoded from.
func withExactIntegers(value any, written *yamlfile.Node) any {
	switch value := value.(type) {
	case map[string]any:
		for _, node := range written.Fields() {
			if field, ok := value[node.Key()]; ok {
				value[node.Key()] = withExactIntegers(field, node)
			}
		}
	case []any:
		items := written.Items()
		for i := range min(len(value), len(items)) {
			value[i] = withExactIntegers(value[i], items[i])
		}
	case float64:
		if math.Abs(value) < 1<<53 {
			break
		}
		if exact, err := strconv.ParseInt(written.Text(), 0, 64); err == nil {
			return exact
		}
		if exact, err := strconv.ParseUint(written.Text(), 0, 64); err == nil {
			return exact
		}
	}
	return value
}
