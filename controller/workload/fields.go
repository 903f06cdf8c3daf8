package workload

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// fields reads an unstructured object. What is absent or mistyped reads as zero.
type fields map[string]any

func (f fields) get(path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(f, path...)
	return value
}

func (f fields) object(path ...string) fields {
	object, _ := f.get(path...).(map[string]any)
	return object
}

func (f fields) text(path ...string) string {
	text, _ := f.get(path...).(string)
	return text
}

func (f fields) time(path ...string) time.Time {
	t, _ := time.Parse(time.RFC3339, f.text(path...))
	return t
}

func (f fields) list(path ...string) []fields {
	items, _ := f.get(path...).([]any)
	list := make([]fields, len(items))
	for i, item := range items {
		list[i], _ = item.(map[string]any)
	}
	return list
}

func (f fields) texts(path ...string) []string {
	texts, _, _ := unstructured.NestedStringSlice(f, path...)
	return texts
}
