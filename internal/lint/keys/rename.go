package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// All advice about a key comes from here, since what is legal depends on where the key is written.

const oneForEachKind = "replace it with one for each kind"

// kindName matches a key that can only be a kind or a glob, and no line of Lua or field of a value.
var kindName = regexp.MustCompile(`^(?:[\w.*-]+[/_][\w*]+|[A-Z]\w+)$`)

// mend returns the advice for an entry whose key is broken.
func (c *Config) mend(e entry) string {
	meant := meantKey(e.Key, e.Node)
	s := &setting{Key: meant, config: c, node: e.Node, structure: structureOf(e.Node), typed: e.Typed}
	entries := s.structure.Fields()
	isMapOfKinds := len(entries) > 0 && !slices.ContainsFunc(entries, func(n *yamlfile.Node) bool { return !kindName.MatchString(n.Key()) })
	switch {
	case isBlob(s.structure):
		return s.moveToBlobKey()
	// The rule nested-value has such a value under a key with a known field.
	case meant.GroupKind != "" && hasAny(s.structure, blobFields()) && !e.hasKnownField():
		return fmt.Sprintf("move its fields under %q in %s", meant.GroupKind, c.blobPlace())
	case meant.GroupKind != "":
		return s.moveTo(meant)
	case e.Typed:
		return "give it a kind"
	case isMapOfKinds:
		var steps []string
		for _, n := range entries {
			one := &setting{config: c, node: n, structure: structureOf(n)}
			steps = append(steps, "for "+n.Key()+", "+one.moveTo(meantKey(e.Key+"."+n.Key(), n)))
		}
		return "take the kinds out of the map, each with its value as a string: " + strings.Join(steps, "; ")
	case keyPrefix.FindString(e.Key) == e.Key && meant.Field == argocd.Health && !isLua(e.Value):
		return s.moveToBlobKey()
	}
	return fmt.Sprintf("rename the key to %s.%s.GROUP_KIND, with the group and the kind that it is for", argocd.BlobKey, meant.Field)
}

// moveToBlobKey returns the advice for a value that is a whole blob.
func (s *setting) moveToBlobKey() string {
	_, exists := s.config.source.Entry(argocd.BlobKey)
	if exists || s.typed {
		return "move its entries to " + s.config.blobPlace()
	}
	return renameTo(argocd.BlobKey)
}

// moveTo returns the advice that makes a setting one for another field or kind.
func (s *setting) moveTo(meant argocd.Key) string {
	c, gk := s.config, meant.GroupKind
	hasManagers := meant.Field == argocd.IgnoreDifferences && len(s.structure.GetFold("managedFieldsManagers").Items()) > 0
	group, _ := gk.Split()
	if hasManagers && group == "" && !gk.IsGlob() {
		// Argo CD finds the managers of a core kind only after a slash, which the operator's fields cannot give.
		meant.GroupKind = "/" + gk
	}
	isOther := func(other *setting) bool { return other.Key == meant && other.node.Pos() != s.node.Pos() }
	other := slices.IndexFunc(c.settings, isOther)
	isSibling := func(e *yamlfile.Node) bool { return e.Key() == string(meant.GroupKind) }

	var advice string
	switch {
	case meant.Field == argocd.Health && (gk == allKinds || gk == "*"):
		return c.nameTheGroups()
	case gk.IsGlob() && (needsExactKind(meant.Field) || hasManagers && gk != allKinds):
		return oneForEachKind
	case other >= 0:
		return fmt.Sprintf("merge it into %s, on line %d", c.settings[other].name(), c.settings[other].node.Pos().Line)
	case s.inBlob && slices.ContainsFunc(c.blobEntries(), isSibling):
		return c.moveToBlob(meant)
	case s.inBlob && strings.ContainsAny(string(gk[:1]), "*?[{"):
		advice = renameTo(strconv.Quote(string(gk)))
	case s.inBlob:
		advice = renameTo(string(meant.GroupKind))
	case s.typed && meant == argocd.Key{Field: argocd.IgnoreDifferences, GroupKind: allKinds}:
		return "move its customization to spec.resourceIgnoreDifferences.all, and remove the entry"
	case gk.IsGlob() && gk != allKinds:
		return c.moveToBlob(meant) + asWhat(meant.Field, s.node)
	case argocdcm.CheckKey(meant.String()) != nil:
		return argocdcm.CheckKey(meant.String()).Fix
	case s.typed && meant.GroupKind != gk:
		advice = "move it to the key " + meant.String() + c.inExtraConfig() + asWhat(meant.Field, s.node)
	case s.typed:
		advice = schema.WriteGroupAndKind(gk)
	default:
		advice = renameTo(meant.String())
	}
	if group == kinds.UnknownGroup {
		advice += ", with the kind's whole API group in place of " + group
	}
	return advice
}

// asWhat says how a value must change when it moves to the blob or to a key.
func asWhat(field argocd.Field, value *yamlfile.Node) string {
	switch {
	case field == argocd.UseOpenLibs:
		isOpen, err := strconv.ParseBool(value.Text())
		return fmt.Sprintf(", as %t without quotes", isOpen || err != nil)
	case value.IsMap():
		return ", as a string after |"
	}
	return ""
}

func renameTo(key string) string { return "rename the key to " + key }

func needsExactKind(field argocd.Field) bool {
	return field == argocd.Actions || field == argocd.KnownTypeFields
}

func (c *Config) moveToBlob(key argocd.Key) string {
	return fmt.Sprintf("move it to %s of %q in %s", key.Field.BlobName(), key.GroupKind, c.blobPlace())
}

// setOpenLibs returns the advice that opens the libraries for a script which is not in the blob.
func (c *Config) setOpenLibs(gk health.GroupKind) string {
	key := argocd.Key{Field: argocd.UseOpenLibs, GroupKind: meantKind(gk)}
	if key.GroupKind.IsGlob() && key.GroupKind != allKinds {
		return fmt.Sprintf("%s: true for %q in %s", key.Field.BlobName(), key.GroupKind, c.blobPlace())
	}
	return fmt.Sprintf(`the key %s: "true"%s`, key, c.inExtraConfig())
}

func (c *Config) nameTheGroups() string {
	return "name the groups that you mean, with wildcards under " + argocd.BlobKey + c.inExtraConfig()
}

func (c *Config) blobPlace() string { return "the map under " + argocd.BlobKey + c.inExtraConfig() }

func (c *Config) inExtraConfig() string {
	if c.source.Form == argocdcm.Operator {
		return ", in spec.extraConfig"
	}
	return ""
}
