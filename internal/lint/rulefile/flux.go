package rulefile

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// FluxKinds returns the kinds that a document's healthCheckExprs cover. The
// document may be meant only for Flux, so a fault in it is not reported.
func FluxKinds(file string, doc *yamlfile.Document, root *yamlfile.Node) []health.GroupKind {
	isEntry := func(item *yamlfile.Node) bool { return item.Get("current").Exists() }
	if !doc.Contains("healthCheckExprs") && !slices.ContainsFunc(root.Items(), isEntry) {
		return nil
	}
	checks, _ := health.Parse(file, doc.Alone())
	var kinds []health.GroupKind
	for _, check := range checks {
		kinds = append(kinds, check.GroupKind)
	}
	return kinds
}
