package kube

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Content is what a document holds, with its Lists taken apart.
type Content struct {
	Objects []Object
	// Others has all that lacks an apiVersion or a kind, such as Helm values or a rule file.
	Others []*yamlfile.Node
}

// ContentOf refuses a document in which an object, or what makes one a hook, would be lost.
func ContentOf(root *yamlfile.Node) (Content, error) {
	var c Content
	if root.IsNull() || isHelmMessage(root) {
		return c, nil
	}
	// Flux's checks are a list of entries that have an apiVersion and a kind too, beside their expressions.
	isManifest := func(item *yamlfile.Node) bool { return isObject(item) && !item.Get("current").Exists() }
	if len(root.Items()) > 0 && !slices.ContainsFunc(root.Items(), isManifest) {
		return Content{Others: []*yamlfile.Node{root}}, nil
	}
	if err := c.add(root); err != nil {
		return Content{}, err
	}
	// A dump that was cut off is often well formed, since kubectl writes the kind last.
	kind := root.Get("kind").Text()
	if root.Get("items").Exists() && root.Get("apiVersion").Text() == "v1" && slices.Contains([]string{"", "L", "Li", "Lis"}, kind) {
		return Content{}, root.LastLine().Fault(`the items end without "kind: List"`, yamlfile.FetchAgain)
	}
	return c, nil
}

// WhatIsLeft returns what Argo CD reads in a document that [ContentOf] refuses.
func WhatIsLeft(root *yamlfile.Node) (c Content) {
	items, isList := itemsOf(root)
	if !isList {
		items = []*yamlfile.Node{root}
	}
	for _, item := range slices.DeleteFunc(items, func(item *yamlfile.Node) bool { return !isObject(item) }) {
		c.Objects = append(c.Objects, newObject(item))
	}
	return c
}

// NotObjects returns an error for the first of Others, if there is any.
func (c Content) NotObjects() error {
	if len(c.Others) == 0 {
		return nil
	}
	return c.Others[0].Pos().Fault("not a Kubernetes object", "want a mapping with an apiVersion and a kind, or a List of them")
}

// isHelmMessage knows what helm template prints before the manifests of a chart from a registry.
func isHelmMessage(root *yamlfile.Node) bool {
	isOther := func(field *yamlfile.Node) bool { return field.Key() != "Pulled" && field.Key() != "Digest" }
	return root.Get("Pulled").Exists() && !slices.ContainsFunc(root.Fields(), isOther)
}

func isObject(node *yamlfile.Node) bool {
	return node.Get("apiVersion").Text() != "" && node.Get("kind").Text() != ""
}

// maxItems is about as many real objects as the limit on values has room for. Without it, a
// List of empty items would pass that limit and take far more memory.
const maxItems = 50_000

func (c *Content) add(node *yamlfile.Node) error {
	if err := checkNothingIsLost(node); err != nil {
		return err
	}
	items, isList := itemsOf(node)
	switch {
	case len(c.Objects)+len(c.Others)+len(items) > maxItems && isList:
		return node.Pos().PastLimit("split it", "the List has more than the limit of %d items", maxItems)
	case isList:
		for _, item := range items {
			if err := c.add(item); err != nil {
				return err
			}
		}
	case isObject(node):
		c.Objects = append(c.Objects, newObject(node))
	default:
		c.Others = append(c.Others, node)
	}
	return nil
}

// itemsOf takes a node for a List if its kind says so or, as Argo CD does, if it has objects under items.
func itemsOf(node *yamlfile.Node) (items []*yamlfile.Node, isList bool) {
	if node.IsList() {
		return node.Items(), true
	}
	apiVersion, kind, list := node.Get("apiVersion"), node.Get("kind"), node.Get("items")
	items = list.Items()
	itemKind, saysList := strings.CutSuffix(kind.Text(), "List")
	switch {
	case !saysList:
		return items, isObject(node) && slices.ContainsFunc(items, isObject)
	case list.IsNull():
		// A custom kind may end in List too.
		return nil, itemKind == "" || list.Exists() && !node.Get("spec").Exists() && !node.Get("status").Exists()
	}
	// The API server leaves the type off the items of a typed list.
	for i, item := range items[:min(len(items), maxItems)] {
		if itemKind != "" && isObject(node) && item.IsMap() && !isObject(item) {
			items[i] = item.WithDefault(kind, itemKind).WithDefault(apiVersion, apiVersion.Text())
		}
	}
	return items, list.IsList()
}

// checkNothingIsLost looks at what is meant as an object or a List. Of two equal keys only
// the last counts, and one in the wrong case does not count at all.
func checkNothingIsLost(node *yamlfile.Node) error {
	if !node.GetFold("apiVersion").Exists() {
		return nil
	}
	repeats := node.Repeats(strings.Clone)
	for _, key := range []string{"kind", "items"} {
		i := slices.IndexFunc(repeats, func(r yamlfile.Repeat) bool { return r.Key() == key })
		switch {
		case i < 0:
		case node.Parent() != nil:
			return repeats[i].Fault()
		case key == "kind":
			fix := fmt.Sprintf("put --- between objects, before line %d", repeats[0].Pos().Line)
			return repeats[i].Pos().Fault("a second kind in one document", fix)
		default:
			return repeats[i].Pos().Fault("a second list of items in one document", "put --- between Lists")
		}
	}
	if !node.GetFold("kind").Exists() {
		return nil
	}
	metadata, annotations := node.Get("metadata"), node.Get("metadata", "annotations")
	if !annotations.IsMap() && syncAnnotation.MatchString(fmt.Sprint(annotations.Decode())) {
		return annotations.Pos().Fault("annotations is not a mapping", "write each as name: value, with a space and no dash")
	}
	for _, r := range slices.Concat(repeats, metadata.Repeats(strings.Clone), annotations.Repeats(strings.Clone)) {
		matters := r.Key() == "metadata" || r.Key() == "annotations" || syncAnnotation.MatchString(r.Key())
		if matters && !r.Hidden.IsNull() && !reflect.DeepEqual(r.Hidden.Decode(), r.Decode()) {
			return r.Fault()
		}
	}
	return cmp.Or(checkCase(node, "apiVersion", "kind", "metadata", "items"), checkCase(metadata, "annotations"))
}

var syncAnnotation = regexp.MustCompile(`(^|[ \[])(argocd\.argoproj\.io|helm\.sh)/`)

func checkCase(mapping *yamlfile.Node, keys ...string) error {
	for _, field := range mapping.Fields() {
		for _, key := range keys {
			if field.Key() != key && strings.EqualFold(field.Key(), key) {
				return field.Pos().Fault(field.Key()+" is in the wrong case, so Kubernetes does not read it", "write "+key)
			}
		}
	}
	return nil
}
