package scaffold

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Input is what a user piped in.
type Input struct {
	// Objects are those of the kind, which are to become fixtures.
	Objects []map[string]any
	// CRDs has only that of the kind, if it is there.
	CRDs crd.Set
	// Others counts the rest by their kinds.
	Others map[health.GroupKind]int
}

// Read sorts objects by what they are to a kind, and refuses them if none is of any use.
// It drops long metadata that no check reads. The name is used in errors.
func Read(name string, r io.Reader, gk health.GroupKind) (Input, error) {
	in := Input{CRDs: crd.Set{}, Others: map[health.GroupKind]int{}}
	var kinds []health.GroupKind
	for doc, err := range yamlfile.Split(name, yamlfile.Limit(r)) {
		if err != nil {
			return Input{}, err
		}
		found, err := exactObjects(doc)
		if err != nil {
			return Input{}, err
		}
		for _, obj := range found {
			kind := health.GroupKindOf(obj)
			definition, isCRD := crd.Read(obj)
			switch {
			case kind == gk:
				dropNoise(obj)
				in.Objects = append(in.Objects, obj)
			case isCRD && definition.GroupKind == gk:
				in.CRDs.Add(definition)
			default:
				in.Others[kind]++
				kinds = append(kinds, cmp.Or(definition.GroupKind, kind))
			}
		}
	}
	if len(in.Objects)+len(in.CRDs) == 0 && kinds != nil {
		return Input{}, fmt.Errorf("%s has no object of kind %s and no CRD for it; the nearest kind there is %s",
			name, gk, suggest.Nearest(gk, kinds))
	}
	return in, nil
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
