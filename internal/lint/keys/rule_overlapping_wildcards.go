package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var overlappingWildcardsRule = rule.Rule[*Config]{
	ID:       "overlapping-wildcards",
	Severity: finding.Warning,
	Check:    checkOverlappingWildcards,
	Doc:      "Two wildcards with different scripts cover the same kind, and Argo CD picks one at random.",
}

func checkOverlappingWildcards(c *Config) []rule.Problem {
	var problems []rule.Problem
	var earlier []*setting
	var index argocdcm.Index
	for _, s := range c.settings {
		if s.Field != argocd.Health || !s.GroupKind.IsGlob() || s.node.Text() == "" {
			continue
		}
		for rival := range index.Near(s.GroupKind) {
			if !compete(earlier[rival], s) {
				continue
			}
			problems = append(problems, rule.Problem{
				At: c.At(s.kindNode),
				Message: fmt.Sprintf("%s and %s cover some of the same kinds, "+
					"and Argo CD picks between their scripts at random", earlier[rival].GroupKind, s.GroupKind),
				Fix: "narrow one of them, or give the shared kinds exact keys",
			})
			break
		}
		earlier = append(earlier, s)
		index.Add(s.GroupKind)
	}
	return problems
}

// compete reports whether two wildcards offer different scripts for some kind.
func compete(a, b *setting) bool {
	differ := a.GroupKind != b.GroupKind && a.node.Text() != b.node.Text()
	return differ && argocdcm.GlobsOverlap(a.GroupKind, b.GroupKind)
}
