package argocd

import "github.com/hookhealth/hookhealth/internal/yamlfile"

// TemplatesOf returns the template in an ApplicationSet's spec, and then those of its generators at any depth.
// They need not exist.
func TemplatesOf(spec *yamlfile.Node) []*yamlfile.Node {
	templates := []*yamlfile.Node{spec.Get("template")}
	for _, item := range spec.Get("generators").Items() {
		for _, generator := range item.Fields() {
			templates = append(templates, TemplatesOf(generator)...)
		}
	}
	return templates
}
