package report

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A ChangedCheck is a kind whose health check or ignored fields a change adds, alters or drops.
type ChangedCheck struct {
	Kind health.GroupKind `json:"kind"`
	// Field is health or ignoreDifferences.
	Field  argocd.Field `json:"field"`
	Change gitops.Delta `json:"change"`
}

// ChangedChecks compares two argocd-cm.
func ChangedChecks(before, after argocd.Customizations) (changed []ChangedCheck) {
	for _, kind := range kindsOfBoth(before, after) {
		add := func(field argocd.Field, had, has, isSame bool) {
			delta := gitops.Altered
			if !had {
				delta = gitops.Added
			} else if !has {
				delta = gitops.Removed
			}
			if (had || has) && !isSame {
				changed = append(changed, ChangedCheck{kind, field, delta})
			}
		}
		old, next := before[kind], after[kind]
		add(argocd.Health, old.Health != "", next.Health != "", old.Health == next.Health && old.UseOpenLibs == next.UseOpenLibs)
		oldItems, nextItems := argocdcm.IgnoredIn(old.IgnoreDifferences), argocdcm.IgnoredIn(next.IgnoreDifferences)
		add(argocd.IgnoreDifferences, len(oldItems) > 0, len(nextItems) > 0, slices.Equal(oldItems, nextItems))
	}
	return changed
}

func kindsOfBoth(a, b argocd.Customizations) []health.GroupKind {
	kinds := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// checkLines returns such as "adds the health check of", each with its kinds.
func checkLines(checks []ChangedCheck) (lines []row) {
	verbs := map[gitops.Delta]string{gitops.Added: "adds", gitops.Altered: "alters", gitops.Removed: "drops"}
	nouns := map[argocd.Field]string{argocd.Health: "the health check", argocd.IgnoreDifferences: "the ignored fields"}
	for _, field := range []argocd.Field{argocd.Health, argocd.IgnoreDifferences} {
		for _, delta := range []gitops.Delta{gitops.Added, gitops.Altered, gitops.Removed} {
			var kinds []health.GroupKind
			for _, check := range checks {
				if check.Field == field && check.Change == delta {
					kinds = append(kinds, check.Kind)
				}
			}
			if kinds != nil {
				lines = append(lines, row{words: "The change " + verbs[delta] + " " + nouns[field] + " of", subject: suggest.Some(kinds, 12)})
			}
		}
	}
	return lines
}
