package yamlfile

import "strings"

// Objects returns the unstructured Kubernetes objects in a document: itself, or
// the items of a list. With an error it returns those that it could read.
func (d *Document) Objects() ([]map[string]any, error) {
	value, err := d.Decode()
	if err != nil || value == nil {
		return nil, err
	}
	if err := d.checkOneKind(); err != nil {
		return nil, err
	}
	if err := d.checkListEnd(value); err != nil {
		return nil, err
	}
	objects, complete := flatten(value, nil)
	if complete {
		return objects, nil
	}
	const fix = "want a mapping with an apiVersion and a kind, or a List of them"
	return objects, NotObjectError{d.notObjectPos(value).Fault("not a Kubernetes object", fix)}
}

// notObjectPos returns the place of a List's first item that is not an object, or
// else of the whole value, which has been through [flatten].
func (d *Document) notObjectPos(value any) Pos {
	root, err := d.Root()
	if err != nil {
		return d.Pos()
	}
	list, _ := value.(map[string]any)
	items, _ := list["items"].([]any)
	nodes := root.Get("items").Items()
	if list["kind"] == nil || len(nodes) != len(items) {
		return root.Pos()
	}
	for i, item := range items {
		if _, complete := flatten(item, nil); !complete {
			return nodes[i].Pos()
		}
	}
	return root.Pos()
}

// A NotObjectError is about good YAML that holds something other than objects.
type NotObjectError struct{ error }

func (e NotObjectError) Unwrap() error { return e.error }

// checkOneKind catches two objects with no --- between them, which YAML would
// read as one mapping in which the second object wins.
func (d *Document) checkOneKind() error {
	// A document with no root was read as JSON, where braces keep objects apart.
	if d.root == nil {
		return nil
	}
	repeats := d.rootNode().Repeats(strings.Clone)
	for _, repeat := range repeats {
		if repeat.Key() == "kind" {
			return repeat.Pos().Fault("a second kind in one document", "put --- between objects")
		}
	}
	// A List that was cut off has no kind to repeat.
	for _, repeat := range repeats {
		if repeat.Key() == "items" {
			return repeat.Pos().Fault("a second list of items in one document", "put --- between Lists")
		}
	}
	return nil
}

// flatten appends the objects in a value, and reports whether it held nothing else.
func flatten(value any, objects []map[string]any) (_ []map[string]any, complete bool) {
	obj, _ := value.(map[string]any)
	kind, _ := obj["kind"].(string)
	items, isList := value.([]any)
	_, hasItems := obj["items"]
	if hasItems && strings.HasSuffix(kind, "List") {
		items, _ = obj["items"].([]any)
		isList = true
	}
	if !isList {
		_, hasVersion := obj["apiVersion"].(string)
		if kind == "" || !hasVersion {
			return objects, false
		}
		return append(objects, obj), true
	}

	complete = true
	for _, item := range items {
		// The API server leaves the type off the items of a typed list.
		fields, isMap := item.(map[string]any)
		lacksType := isMap && fields["kind"] == nil
		if lacksType && obj != nil {
			fields["apiVersion"] = obj["apiVersion"]
			fields["kind"] = strings.TrimSuffix(kind, "List")
		}
		var read bool
		objects, read = flatten(item, objects)
		complete = complete && read
	}
	return objects, complete
}
