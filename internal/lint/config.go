package lint

import (
	"slices"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A cm is one argocd-cm, with as much of it as Argo CD could load.
type cm struct {
	*pass
	*config.Source
	loaded argocd.Customizations
	// settings has each field that is written for each kind, the blob's first.
	settings []setting
}

// A setting is one field for one kind, in the blob or under a key of its own.
type setting struct {
	argocd.Key
	node   *yamlfile.Node
	name   yamlfile.Pos // of the kind
	inBlob bool
	typed  bool // in the operator's own fields
}

// structure returns the setting's value as YAML, which is mostly in a string.
func (s setting) structure() *yamlfile.Node {
	if inner, err := s.node.Embedded(); s.node.IsString() && err == nil {
		return inner
	}
	return s.node
}

// spell returns how this setting would name another kind.
func (s setting) spell(gk health.GroupKind) string {
	if s.inBlob {
		return string(gk)
	}
	return argocd.Key{Field: s.Field, GroupKind: gk}.String()
}

func (p *pass) checkConfig(source *config.Source) {
	loaded, faults := argocd.Load(source.Data())
	c := &cm{pass: p, Source: source, loaded: loaded}
	p.configured = append(p.configured, loaded)

	c.checkFaults(faults)
	c.readBlob()
	for _, e := range source.Entries {
		c.checkKey(e)
		key, _ := argocd.ParseKey(e.Key) // a fault is reported already
		if slices.Contains(argocd.Fields(), key.Field) && config.IllegalKey(e.Key) == "" {
			c.settings = append(c.settings, setting{Key: key, node: e.Node, name: e.Node.Pos()})
			if kind := e.Node.Parent().Get("kind"); e.Typed && kind.Exists() {
				s := &c.settings[len(c.settings)-1]
				s.name, s.typed = kind.Pos(), true
			}
		}
	}
	for _, s := range c.settings {
		c.checkKind(s)
		c.checkHealthSetting(s)
		c.checkDiffSetting(s)
	}
	c.checkMisplaced()
	c.checkSwitch()
	c.checkRepeats()
	c.checkWildcards()
	c.checkInstaller()
	for _, script := range scripts.NewSet(loaded, source, lua.Options{Version: p.Version}).All() {
		if source.ScriptNode(script.GroupKind, loaded[script.GroupKind]).IsString() && !misplacedField.MatchString(string(script.GroupKind)) {
			p.checkScript(script)
		}
	}
}

func (c *cm) readBlob() {
	e, ok := c.Entry(argocd.BlobKey)
	if !ok {
		return
	}
	blob, err := e.Node.Embedded()
	if err != nil {
		return
	}
	var names []string
	for _, field := range argocd.Fields() {
		names = append(names, field.BlobName())
	}
	c.checkDuplicates(blob, false)
	for _, entry := range blob.Fields() {
		c.checkFields(entry, names...)
		for _, field := range argocd.Fields() {
			if node := entry.GetFold(field.BlobName()); node.Exists() {
				key := argocd.Key{Field: field, GroupKind: health.GroupKind(entry.Key())}
				c.settings = append(c.settings, setting{Key: key, node: node, name: entry.Pos(), inBlob: true})
			}
		}
	}
}
