package keys

import (
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A record is a mapping with a fixed set of fields.
type record struct {
	// name is what a message calls it.
	name   string
	node   *yamlfile.Node
	fields []string
	// isExact is set if Kubernetes reads the fields' names. Argo CD reads them without
	// regard to case.
	isExact bool
}

// normalize gives the same text for two names that count as one field.
func (r record) normalize(field string) string {
	if r.isExact {
		return field
	}
	return strings.ToLower(field)
}

var (
	actionsFields     = []string{"discovery.lua", "definitions", "mergeBuiltinActions"}
	ignoreListFields  = []string{"jsonPointers", "jqPathExpressions", "managedFieldsManagers"}
	knownTypeFields   = []string{"field", "type"}
	healthCheckFields = []string{"group", "kind", "check"}
)

func (c *Config) readRecords() {
	var blobFields []string
	for _, field := range argocd.Fields() {
		blobFields = append(blobFields, field.BlobName())
	}
	for _, e := range c.blobEntries() {
		c.records = append(c.records, record{name: e.Key() + " in " + argocd.BlobKey, node: e, fields: blobFields})
	}

	for _, s := range c.settings {
		switch {
		case s.isUsableActions():
			c.records = append(c.records, record{name: s.name(), node: s.structure, fields: actionsFields})
		case s.isIgnoreList() && !s.isNested:
			c.records = append(c.records, record{name: s.name(), node: s.structure, fields: ignoreListFields})
		case s.Field == argocd.KnownTypeFields:
			for _, item := range s.structure.Items() {
				c.records = append(c.records, record{name: s.name(), node: item, fields: knownTypeFields})
			}
		}
	}

	if c.source.Form == argocdcm.Operator {
		for _, item := range c.source.Root.Get("spec", "resourceHealthChecks").Items() {
			name := "resourceHealthChecks for " + string(kindOfItem(item))
			c.records = append(c.records, record{name: name, node: item, fields: healthCheckFields, isExact: true})
		}
	}
}

// kindOfItem returns what the fields group and kind of a list's item say.
func kindOfItem(item *yamlfile.Node) health.GroupKind {
	return health.NewGroupKind(item.Get("group").Text(), item.Get("kind").Text())
}
