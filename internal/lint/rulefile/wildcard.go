package rulefile

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A wildcard is a check for a glob, with all that may cover the same kinds.
type wildcard struct {
	Summary
	// number is its place among all the checks.
	number int
	*surroundings
}

// surroundings are the checks and scripts of the whole input.
type surroundings struct {
	// earlier has the wildcard checks before the one in hand, and byFolder the same again.
	earlier  summaries
	byFolder map[string]*summaries
	// lastCheck has the number of the last check for each kind.
	lastCheck   map[health.GroupKind]int
	exactChecks summaries
	// These are from argocd-cm, and have no place.
	exactScripts, globScripts summaries
}

// CheckTogether runs the rules that compare a check with the others, and with the
// scripts in each argocd-cm.
func CheckTogether(checks []Summary, configs []argocd.Customizations) []finding.Finding {
	if !slices.ContainsFunc(checks, func(check Summary) bool { return check.kind.IsGlob() }) {
		return nil
	}
	around := surround(checks, configs)
	var findings []finding.Finding
	for i, check := range checks {
		if check.kind.IsGlob() {
			findings = append(findings, rule.Check(Family, wildcard{Summary: check, number: i, surroundings: around})...)
			around.earlier.add(check)
			around.earlierIn(check.folder()).add(check)
		}
	}
	return findings
}

func surround(checks []Summary, configs []argocd.Customizations) *surroundings {
	s := &surroundings{byFolder: map[string]*summaries{}, lastCheck: map[health.GroupKind]int{}}
	for i, check := range checks {
		s.lastCheck[check.kind] = i
		if check.kind != "" && !check.kind.IsGlob() {
			s.exactChecks.add(check)
		}
	}
	for _, config := range configs {
		for _, gk := range slices.Sorted(maps.Keys(config)) {
			script := Summary{kind: gk, script: config[gk].Health}
			switch {
			case gk == "" || script.script == "":
			case gk.IsGlob():
				s.globScripts.add(script)
			default:
				s.exactScripts.add(script)
			}
		}
	}
	return s
}

func (s *surroundings) earlierIn(folder string) *summaries {
	if s.byFolder[folder] == nil {
		s.byFolder[folder] = &summaries{}
	}
	return s.byFolder[folder]
}

func (s Summary) folder() string { return filepath.Dir(s.at.File) }

// summaries is a list that can be searched by kind.
type summaries struct {
	list  []Summary
	index argocdcm.Index
}

func (s *summaries) add(one Summary) {
	s.list = append(s.list, one)
	s.index.Add(one.kind)
}

// near yields, in order, those that may share a kind with a glob.
func (s *summaries) near(glob health.GroupKind) iter.Seq[Summary] {
	return func(yield func(Summary) bool) {
		for i := range s.index.Near(glob) {
			if !yield(s.list[i]) {
				return
			}
		}
	}
}
