package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// updatesEnabledKey switches ignoreResourceUpdates on or off for every kind.
const updatesEnabledKey = "resource.ignoreResourceUpdatesEnabled"

// A Config is the facts about one argocd-cm.
type Config struct {
	rule.Context
	// Loaded has as much of it as Argo CD could load.
	Loaded argocd.Customizations

	source  *argocdcm.Source
	entries []entry
	faults  []fault
	// blob is the map under resource.customizations. It is nil if that key is
	// absent or holds invalid YAML.
	blob *yamlfile.Node
	// settings has each field that is written for each kind, the blob's first.
	settings []*setting
	// nested has those of them that are wrapped in a field of the blob.
	nested []*setting
	// records has the mappings with fixed fields: in the blob, in the settings and in
	// the operator's own fields.
	records []record
}

// Read returns the facts about an argocd-cm.
func Read(ctx rule.Context, source *argocdcm.Source) *Config {
	loaded, loadErrors := argocd.Load(source.Data())
	c := &Config{Context: ctx, Loaded: loaded, source: source}
	for _, e := range source.Entries {
		c.entries = append(c.entries, readEntry(source.Form, e))
	}
	c.readFaults(loadErrors)
	c.readBlob()
	c.readSettings()
	c.readRecords()
	return c
}

func (c *Config) readBlob() {
	e, ok := c.source.Entry(argocd.BlobKey)
	if !ok {
		return
	}
	if blob, err := e.Node.Embedded(); err == nil {
		c.blob = blob
	}
}

// blobEntries returns the blob's entry for each kind.
func (c *Config) blobEntries() []*yamlfile.Node {
	if c.blob == nil {
		return nil
	}
	return c.blob.Fields()
}

// Scripts returns the health scripts that are worth checking. It leaves out one
// that is no string, is nested, or whose key has a field's name in its kind: a rule
// here reports those, and the value may not be Lua at all.
func (c *Config) Scripts() []*argocdcm.Script {
	all := argocdcm.NewScripts(c.withLayeredLibraries(), c.source, lua.Options{Version: c.Version}).All()
	return slices.DeleteFunc(all, func(s *argocdcm.Script) bool {
		node := c.source.ScriptNode(s.GroupKind, c.Loaded[s.GroupKind])
		return !node.IsString() || c.isNested(node) || misplacedField.MatchString(string(s.GroupKind))
	})
}

// withLayeredLibraries returns the customizations, each script with the useOpenLibs that
// it has once all the layers are joined.
func (c *Config) withLayeredLibraries() argocd.Customizations {
	all := maps.Clone(c.Loaded)
	for gk, own := range all {
		layered := c.Layered[gk]
		if own.Health != "" && own.Health == layered.Health {
			own.UseOpenLibs = layered.UseOpenLibs
			all[gk] = own
		}
	}
	return all
}

// PlaceOfKind returns where the kind of one of the [Config.Scripts] is named. An
// ignore comment counts there, and above the script itself.
func (c *Config) PlaceOfKind(gk health.GroupKind) rule.Place {
	node := c.source.ScriptNode(gk, c.Loaded[gk])
	ctx := c.Under(node.Pos())
	if c.Loaded[gk].HealthKey == argocd.BlobKey {
		return ctx.At(node.Parent())
	}
	entry, _ := c.source.Entry(c.Loaded[gk].HealthKey)
	if entry.Typed {
		return ctx.At(node.Parent())
	}
	return ctx.At(node)
}

// ActionScripts returns each discovery.lua and action.lua that Argo CD can come to
// run. The Origin of each says which it is, in words.
func (c *Config) ActionScripts() []*argocdcm.Script {
	var scripts []*argocdcm.Script
	for _, s := range c.settings {
		if !s.isUsableActions() {
			continue
		}
		add := func(origin string, node *yamlfile.Node) {
			if node.IsString() {
				// Argo CD keeps the libraries closed for actions, whatever useOpenLibs says.
				scripts = append(scripts, argocdcm.ScriptInNode(s.GroupKind, origin, node, lua.Options{Version: c.Version}))
			}
		}
		add("discovery.lua", s.structure.GetFold("discovery.lua"))
		for _, definition := range s.structure.GetFold("definitions").Items() {
			add(fmt.Sprintf("the action %q", definition.GetFold("name").Text()), definition.GetFold("action.lua"))
		}
	}
	return scripts
}

// A record is a mapping with a fixed set of fields.
type record struct {
	// name is what a message calls it.
	name   string
	node   *yamlfile.Node
	fields []string
	// isExact is set if Kubernetes reads the fields' names. Argo CD reads them without
	// regard to case.
	isExact bool
	// config is set for an item of the operator's resourceHealthChecks.
	config *Config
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
	for _, e := range c.blobEntries() {
		c.records = append(c.records, record{name: e.Key() + " in " + argocd.BlobKey, node: e, fields: blobFields()})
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
			name := "resourceHealthChecks for " + string(argocdcm.KindOfItem(item))
			c.records = append(c.records, record{name: name, node: item, fields: healthCheckFields, isExact: true, config: c})
		}
	}
}
