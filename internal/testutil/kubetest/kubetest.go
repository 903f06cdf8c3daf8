// Package kubetest makes objects for tests.
package kubetest

import (
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Object returns an object that has only a name and some annotations.
func Object(id kube.ID, annotations map[string]string) kube.Object {
	var fields yamlfile.Map
	for name, value := range annotations {
		fields = append(fields, yamlfile.Field{Key: name, Value: yamlfile.String(value)})
	}
	text := yamlfile.Format(yamlfile.Map{{Key: "metadata", Value: yamlfile.Map{{Key: "annotations", Value: fields}}}})
	file, _ := yamlfile.Parse("app.yaml", []byte(text)) // What Format writes can be parsed.
	return kube.Object{ID: id, Node: file.Roots()[0]}
}
