package keys

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var strayOpenLibsRule = rule.Rule[*Config]{
	ID:       "stray-open-libs",
	Severity: finding.Warning,
	Check:    checkStrayOpenLibs,
	Doc:      "`useOpenLibs` is on another entry than the script's.",
}

func checkStrayOpenLibs(c *Config) []rule.Problem {
	closed := scriptsWithoutLibraries(c.Loaded)
	var index argocdcm.Index
	for _, gk := range closed {
		index.Add(gk)
	}
	var problems []rule.Problem
	for _, s := range c.settings {
		own := c.Loaded[s.GroupKind]
		hasScript := own.Health != "" || c.Layered[s.GroupKind].Health != ""
		if s.Field == argocd.UseOpenLibs && own.UseOpenLibs && !hasScript {
			problems = append(problems, strayOpenLibs(s, closed, &index))
		}
	}
	return problems
}

// strayOpenLibs looks among the indexed kinds with closed libraries for the one that was meant.
func strayOpenLibs(s *setting, closed []health.GroupKind, index *argocdcm.Index) rule.Problem {
	for i := range index.Near(s.GroupKind) {
		other := closed[i]
		if argocdcm.EitherMatches(other, s.GroupKind) {
			return rule.Problem{
				At: s.at(s.node),
				Message: fmt.Sprintf("%s opens nothing for the script under %s: "+
					"it counts only on the script's own entry", s.name(), other),
				Fix: moveOpenLibs(s.config, other),
			}
		}
	}
	problem := rule.Problem{
		At:      s.at(s.node),
		Message: fmt.Sprintf("%s has no effect unless another file gives %s a script", s.name(), s.GroupKind),
		Fix:     "give it the same kind as the script, or remove it",
	}
	// No script here could have been meant, so it is probably in another file.
	if len(closed) == 0 {
		problem.Severity = finding.Note
	}
	return problem
}

func moveOpenLibs(c *Config, to health.GroupKind) string {
	key := argocd.Key{Field: argocd.UseOpenLibs, GroupKind: to}
	if c.Loaded[to].HealthKey == argocd.BlobKey {
		return c.moveToBlob(key) + ", as true without quotes"
	}
	return fmt.Sprintf(`move it to the key %s%s, as "true"`, key, c.inExtraConfig())
}

// scriptsWithoutLibraries returns the kinds that have a script and no useOpenLibs.
func scriptsWithoutLibraries(loaded argocd.Customizations) []health.GroupKind {
	var found []health.GroupKind
	for gk, customization := range loaded {
		if customization.Health != "" && !customization.UseOpenLibs {
			found = append(found, gk)
		}
	}
	slices.Sort(found)
	return found
}
