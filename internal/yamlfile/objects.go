package yamlfile

import "strings"

// Objects returns the unstructured Kubernetes objects in a document: itself, or
// the items of a list. With an error it returns those that it could read.
func (d *Document) Objects() ([]map[string]any, error) {
	value, err := d.Decode()
	if err != nil || value == nil {
		return nil, err
	}
	if d.root != nil { // JSON cannot be run together so
		for _, again := range (&Node{doc: d, written: d.root}).Repeats(strings.Clone) {
			if again.Key() == "kind" {
				return nil, again.Pos().Errorf("a second kind in one document; put --- between objects")
			}
		}
	}
	objects, complete := flatten(value, nil)
	if !complete {
		pos := d.Pos()
		if root, err := d.Root(); err == nil {
			pos = root.Pos()
		}
		err = pos.Errorf("not a Kubernetes object; want a mapping with an apiVersion and a kind, or a List of them")
	}
	return objects, err
}

func flatten(value any, objects []map[string]any) (_ []map[string]any, complete bool) {
	obj, _ := value.(map[string]any)
	kind, _ := obj["kind"].(string)
	items, isList := value.([]any)
	if _, hasItems := obj["items"]; hasItems && strings.HasSuffix(kind, "List") {
		items, _ = obj["items"].([]any)
		isList = true
	}
	if !isList {
		if _, versioned := obj["apiVersion"].(string); kind == "" || !versioned {
			return objects, false
		}
		return append(objects, obj), true
	}
	complete = true
	for _, item := range items {
		// The API server leaves the type off the items of a typed list.
		if fields, ok := item.(map[string]any); ok && obj != nil && fields["kind"] == nil {
			fields["apiVersion"], fields["kind"] = obj["apiVersion"], strings.TrimSuffix(kind, "List")
		}
		var read bool
		objects, read = flatten(item, objects)
		complete = complete && read
	}
	return objects, complete
}
