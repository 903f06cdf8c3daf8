package keys

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A setting is one field for one kind, in the blob or under a key of its own.
type setting struct {
	argocd.Key
	config *Config

	// node is the value as it is written, and kindNode is where the kind is named.
	node     *yamlfile.Node
	kindNode *yamlfile.Node
	inBlob   bool
	// entry is zero for a setting in the blob.
	entry entry
	// typed is set if the setting is in the operator's own fields.
	typed bool

	// structure is the value as YAML, which for most fields is inside a string.
	structure *yamlfile.Node
	// isNested is set if a key of its own holds the blob's field around its value.
	isNested bool
}

func (c *Config) readSettings() {
	for _, blobEntry := range c.blobEntries() {
		for _, field := range argocd.Fields() {
			node := blobEntry.GetFold(field.BlobName())
			if !node.Exists() {
				continue
			}
			key := argocd.Key{Field: field, GroupKind: health.GroupKind(blobEntry.Key())}
			c.addSetting(&setting{Key: key, node: node, kindNode: blobEntry, inBlob: true})
		}
	}
	for _, e := range c.entries {
		if !e.hasKnownField() || e.illegal != nil {
			continue
		}
		s := &setting{Key: e.parsed, node: e.Node, kindNode: e.Node, entry: e}
		if e.Typed && e.Node.Parent().Get("kind").Exists() {
			s.kindNode = e.Node.Parent().Get("kind")
			s.typed = true
		}
		c.addSetting(s)
	}
}

func (c *Config) addSetting(s *setting) {
	s.config = c
	s.structure = s.node
	// A script is YAML only by mistake, and then it has a field of the blob.
	if s.Field != argocd.Health || strings.Contains(s.node.Text(), argocd.Health.BlobName()) {
		s.structure = structureOf(s.node)
	}
	s.isNested = !s.inBlob && holdsBlobField(s)
	if s.isNested {
		c.nested = append(c.nested, s)
	}
	c.settings = append(c.settings, s)
}

// name is what a message calls the setting.
func (s *setting) name() string {
	switch {
	case s.inBlob:
		return fmt.Sprintf("%s of %s in %s", s.Field.BlobName(), s.GroupKind, argocd.BlobKey)
	case s.typed:
		return fmt.Sprintf("the operator's %s entry for %s", s.Field, s.GroupKind)
	}
	return s.String()
}

func (s *setting) at(node *yamlfile.Node) rule.Place {
	return s.config.At(node)
}

func (s *setting) isIgnoreList() bool {
	return s.Field == argocd.IgnoreDifferences || s.Field == argocd.IgnoreResourceUpdates
}

func (s *setting) isEmptyScript() bool {
	return s.Field == argocd.Health && s.node.Text() == "" && !s.node.IsMap() && !s.node.IsList()
}

// isUsableActions reports whether Argo CD would look at the setting for actions.
func (s *setting) isUsableActions() bool {
	return s.Field == argocd.Actions && !s.GroupKind.IsGlob() && !s.isNested
}

// A repeat is a key that sets a field of a kind which an earlier setting has set.
type repeat struct {
	earlier, later *setting
}

func (c *Config) repeats() []repeat {
	var repeats []repeat
	last := map[argocd.Key]*setting{}
	for _, s := range c.settings {
		// A repeat within the blob is a repeated key of one of its mappings.
		earlier, ok := last[s.Key]
		if ok && !s.inBlob {
			repeats = append(repeats, repeat{earlier: earlier, later: s})
		}
		last[s.Key] = s
	}
	return repeats
}

// isSameKey reports whether the two are written under the same name, as opposed
// to one being in the blob or in the operator's own fields.
func (r repeat) isSameKey() bool {
	return !r.earlier.inBlob && r.earlier.node.Key() == r.later.node.Key()
}
