// Package kube is the one reader of Kubernetes manifests, so that every command sees the
// same objects in a file, or refuses it for the same cause.
//
// Start with [List], which finds the files that some paths name, and give those to [Read].
// [Fields] reads an object that is decoded already, as one from a cluster is.
// The packages below this one know kinds, schemas and which fields are secret.
package kube

import (
	"cmp"
	"strconv"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An ID names an object. Name is its generateName if it has no name.
type ID struct {
	Kind            health.GroupKind
	Namespace, Name string
}

// String returns Kind/namespace/name.
func (id ID) String() string {
	_, kind := id.Kind.Split()
	return kind + "/" + id.Namespace + "/" + id.Name
}

// Subject returns Kind/name, by which a message calls the object.
func (id ID) Subject() string {
	_, kind := id.Kind.Split()
	if id.Name == "" {
		return "a nameless " + kind
	}
	return kind + "/" + id.Name
}

// An Object is one manifest. Its Node knows where each field is written, and keeps the whole
// document in memory, so what is kept of many objects should be their IDs.
type Object struct {
	ID
	// IsGenerated is set if the object has no name of its own.
	IsGenerated bool
	Node        *yamlfile.Node
}

func newObject(node *yamlfile.Node) Object {
	metadata := node.Get("metadata")
	name := metadata.Get("name").Text()
	id := ID{
		Kind:      health.GroupKindOf(map[string]any{"apiVersion": node.Get("apiVersion").Text(), "kind": node.Get("kind").Text()}),
		Namespace: metadata.Get("namespace").Text(),
		Name:      cmp.Or(name, metadata.Get("generateName").Text()),
	}
	return Object{ID: id, IsGenerated: name == "", Node: node}
}

// Annotations returns the text of each annotation, whatever its type.
func (o Object) Annotations() map[string]string {
	annotations := map[string]string{}
	for _, field := range o.Node.Get("metadata", "annotations").Fields() {
		annotations[field.Key()] = field.Text()
	}
	return annotations
}

// Field returns the node for a path into the object as it is stored, where a Secret's stringData is data.
func (o Object) Field(path []string) *yamlfile.Node {
	field := o.Node
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && i < len(field.Items()) {
			field = field.Items()[i]
		} else if step == "data" && field.Get("stringData").Exists() {
			field = field.Get("stringData")
		} else {
			field = field.Get(step)
		}
	}
	return field
}

// IsOwned reports whether a controller made the object.
func (o Object) IsOwned() bool { return len(o.Node.Get("metadata", "ownerReferences").Items()) > 0 }

// Unstructured returns a new copy of the object's content.
func (o Object) Unstructured() map[string]any { return o.Node.Decode().(map[string]any) }
