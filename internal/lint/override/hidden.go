package override

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A subject is a custom check, with those of Argo CD's that it answers in place of.
type subject struct {
	rule.Cluster
	Custom
	hidden []argocd.Builtin
}

// A catalog is Argo CD's checks, with an index for finding those that a wildcard may cover.
type catalog struct {
	*argocd.Catalog
	checks []argocd.Builtin
	index  argocdcm.Index
}

func indexed(shipped *argocd.Catalog) *catalog {
	c := &catalog{Catalog: shipped, checks: shipped.All()}
	for _, check := range c.checks {
		c.index.Add(check.GroupKind)
	}
	return c
}

// hidden returns the built-in checks that would answer for some object if c were
// gone. A wildcard does not answer for a kind that is customized by name.
func (c Custom) hidden(shipped *catalog, customized map[health.GroupKind]bool) []argocd.Builtin {
	if !c.Kind.IsGlob() {
		if check, ok := shipped.Lookup(c.Kind); ok {
			return []argocd.Builtin{check}
		}
		return nil
	}
	var near []argocd.Builtin
	for i := range shipped.index.Near(c.Kind) {
		near = append(near, shipped.checks[i])
	}
	return slices.DeleteFunc(near, func(check argocd.Builtin) bool {
		if check.GroupKind.IsGlob() {
			// Where two globs merely overlap, no real kind need match both.
			return !argocd.Match(c.Kind, check.GroupKind) && !check.Covers(c.Kind)
		}
		isCustomized := customized[check.GroupKind] || (c.InRuleFile && health.IsBuiltin(check.GroupKind))
		return isCustomized || !argocd.Match(c.Kind, check.GroupKind)
	})
}
