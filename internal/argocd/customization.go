package argocd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

// Customizations is what argocd-cm says about each kind or glob.
type Customizations map[health.GroupKind]Customization

// A Customization is what argocd-cm says about one kind or glob.
type Customization struct {
	// Health is a Lua script, and HealthKey the key of argocd-cm that holds it.
	Health, HealthKey     string
	UseOpenLibs           bool
	IgnoreDifferences     Ignore
	IgnoreResourceUpdates Ignore
}

// Join returns several argocd-cm as one, in which the first with a script for a kind gives it.
// It returns nil if all are nil.
func Join(configs ...Customizations) (joined Customizations) {
	for _, config := range configs {
		if joined == nil && config != nil {
			joined = Customizations{}
		}
		for gk, c := range config {
			if joined[gk].Health == "" {
				joined[gk] = c
			}
		}
	}
	return joined
}

// Origin names the place in argocd-cm that has the script for a kind or glob.
func (c Customizations) Origin(gk health.GroupKind) string {
	if c[gk].HealthKey == BlobKey {
		return BlobKey + "[" + string(gk) + "]"
	}
	return c[gk].HealthKey
}

// An Ignore lists the parts of an object to leave out of a comparison.
type Ignore struct {
	JSONPointers          []string `json:"jsonPointers"`
	JQPathExpressions     []string `json:"jqPathExpressions"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers"`
}

// Lookup returns the entries whose script could answer for gk: its own, or
// else every glob that matches, in sorted order. Among several globs Argo CD
// picks at random.
func (c Customizations) Lookup(gk health.GroupKind) []health.GroupKind {
	if c[gk].Health != "" {
		return []health.GroupKind{gk}
	}
	var matches []health.GroupKind
	for pattern, entry := range c {
		if entry.Health != "" && Match(pattern, gk) {
			matches = append(matches, pattern)
		}
	}
	slices.Sort(matches)
	return matches
}

// Match reports whether a key of the blob covers gk. A "*" crosses "/" and ".".
func Match(pattern, gk health.GroupKind) bool {
	if !pattern.IsGlob() {
		return pattern == gk
	}
	return matchGlob(string(pattern), string(gk))
}

// BlobKey is the key of argocd-cm that holds customizations for many kinds as
// one YAML map. It is the only place for a glob.
const BlobKey = "resource.customizations"

// A Field is one thing that can be customized for a kind.
type Field string

// The fields, spelt as in a [Key].
const (
	Health                Field = "health"
	UseOpenLibs           Field = "useOpenLibs"
	Actions               Field = "actions"
	IgnoreDifferences     Field = "ignoreDifferences"
	IgnoreResourceUpdates Field = "ignoreResourceUpdates"
	KnownTypeFields       Field = "knownTypeFields"
)

// Fields returns every field that Argo CD accepts.
func Fields() []Field {
	return []Field{Health, UseOpenLibs, Actions, IgnoreDifferences, IgnoreResourceUpdates, KnownTypeFields}
}

// BlobName returns the field's name under [BlobKey].
func (f Field) BlobName() string {
	switch f {
	case Health:
		return "health.lua"
	case UseOpenLibs:
		return "health.lua.useOpenLibs"
	default:
		return string(f)
	}
}

// A Key is a key of argocd-cm that sets one field for one kind, such as
// resource.customizations.health.batch_Job.
type Key struct {
	Field     Field
	GroupKind health.GroupKind
}

// allKinds is the glob that a key spells "all".
const allKinds health.GroupKind = "*/*"

// String returns the key as argocd-cm spells it.
func (k Key) String() string {
	suffix := strings.Replace(string(k.GroupKind), "/", "_", 1)
	if k.GroupKind == allKinds {
		suffix = "all"
	}
	return BlobKey + "." + string(k.Field) + "." + suffix
}

// ParseKey reads a key of argocd-cm as Argo CD does. It returns the zero Key
// for one that Argo CD passes over, and does not judge the field.
func ParseKey(text string) (Key, error) {
	parts := strings.SplitN(text, ".", 4)
	if len(parts) < 4 || !strings.HasPrefix(text, BlobKey) {
		return Key{}, nil
	}
	field := Field(parts[2])
	suffix := parts[3]
	switch {
	case suffix == "" || strings.Count(suffix, "_") > 1:
		const format = "the key must end in group_Kind, or in Kind for the core group, and not in %q"
		return Key{}, fmt.Errorf(format, suffix)
	case suffix == "all":
		return Key{field, allKinds}, nil
	}
	return Key{field, health.GroupKind(strings.Replace(suffix, "_", "/", 1))}, nil
}
