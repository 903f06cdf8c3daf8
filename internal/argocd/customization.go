package argocd

import (
	"slices"

	"github.com/gobwas/glob"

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
	compiled, err := glob.Compile(string(pattern))
	return err == nil && compiled.Match(string(gk))
}
