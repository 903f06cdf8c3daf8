package override

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A subject is a custom check, with those of Argo CD's that it answers in place of.
type subject struct {
	rule.Cluster
	Custom
	hidden []builtin.Check
}

// A catalog is Argo CD's checks, with an index for finding those that a wildcard may cover.
type catalog struct {
	*builtin.Catalog
	checks []builtin.Check
	index  argocdcm.Index
}

func indexed(shipped *builtin.Catalog) *catalog {
	c := &catalog{Catalog: shipped, checks: shipped.All()}
	for _, check := range c.checks {
		c.index.Add(check.GroupKind)
	}
	return c
}

// hidden returns the built-in checks that would answer for some object if c were
// gone. A wildcard does not answer for a kind that is customized by name.
func (c Custom) hidden(shipped *catalog, customized map[health.GroupKind]bool) []builtin.Check {
	if !c.Kind.IsGlob() {
		if check, ok := shipped.Lookup(c.Kind); ok {
			return []builtin.Check{check}
		}
		return nil
	}
	var near []builtin.Check
	for i := range shipped.index.Near(c.Kind) {
		near = append(near, shipped.checks[i])
	}
	return slices.DeleteFunc(near, func(check builtin.Check) bool {
		if check.GroupKind.IsGlob() {
			// Where two globs merely overlap, no real kind need match both.
			return !argocd.Match(c.Kind, check.GroupKind) && !check.Covers(c.Kind)
		}
		isCustomized := customized[check.GroupKind] || (c.InRuleFile && kinds.IsBundled(check.GroupKind))
		return isCustomized || !argocd.Match(c.Kind, check.GroupKind)
	})
}
