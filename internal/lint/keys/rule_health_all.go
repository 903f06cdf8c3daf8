package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var healthAllRule = rule.Rule[*setting]{
	ID:       "health-all",
	Severity: finding.Warning,
	Check:    checkHealthAll,
	Doc:      "`health.all` replaces the built-in check of every kind with a group, and misses the core kinds.",
}

func checkHealthAll(s *setting) []rule.Problem {
	if s.Field != argocd.Health || s.GroupKind != allKinds || s.isEmptyScript() || s.isNested {
		return nil
	}
	hidden := 0
	for _, check := range s.config.Catalog().All() {
		if argocd.Match(s.GroupKind, check.GroupKind) && s.config.Loaded[check.GroupKind].Health == "" {
			hidden++
		}
	}
	return []rule.Problem{{
		At: s.at(s.kindNode),
		Message: fmt.Sprintf("%s replaces Argo CD's own checks for Deployments, Jobs and every other kind with a group "+
			"(%d checks in %s), and never runs for core kinds", s.name(), hidden, s.config.Version),
		Fix: s.config.nameTheGroups(),
	}}
}
