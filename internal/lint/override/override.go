// Package override holds lint's rules about custom checks that stand in the way
// of Argo CD's own. It does not matter whether they are written in Lua or as rules.
//
// Start with [Check]. Each rule is in a file named rule_*.go.
package override

import (
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Argo CD's own checks",
	Doc:   "The names of Argo CD's checks are built in. For a later release or a fork, give its checkout with `--argocd-source`.",
	Rules: []rule.Any{
		hidesBuiltinRule, wildcardHidesBuiltinsRule,
	},
}

// A Custom is a check of the user's: a script in argocd-cm, or a check in a rule file.
type Custom struct {
	// At is where its kind is named.
	At   rule.Place
	Kind health.GroupKind
	// Script is its Lua, as written or as compiled.
	Script     string
	InRuleFile bool
	// Defers is set if it leaves some objects to Argo CD's own check.
	Defers bool
}

// Check runs the rules on all the custom checks of the input.
func Check(cluster rule.Cluster, customs []Custom) []finding.Finding {
	if len(customs) == 0 {
		return nil
	}
	customized := map[health.GroupKind]bool{}
	compiled := map[health.GroupKind]bool{}
	for _, c := range customs {
		customized[c.Kind] = true
		compiled[c.Kind] = compiled[c.Kind] || c.InRuleFile
	}

	shipped := indexed(cluster.Catalog())
	var findings []finding.Finding
	for _, c := range customs {
		// A generated script is changed in its rule file, so a finding belongs there.
		isCopy := !c.InRuleFile && compiled[c.Kind] && generator.IsGenerated(c.Script)
		if !isCopy && !c.Defers && !c.isOurs() {
			findings = append(findings, rule.Check(Family, subject{Cluster: cluster, Custom: c, hidden: c.hidden(shipped, customized)})...)
		}
	}
	return findings
}

// isOurs reports whether hookhealth ships the check. Those replace Argo CD's on purpose.
func (c Custom) isOurs() bool {
	shipped := slices.Concat(health.Builtin(), health.Optional())
	i := slices.IndexFunc(shipped, func(check health.Check) bool { return check.GroupKind == c.Kind })
	if i < 0 {
		return false
	}
	if !c.InRuleFile {
		// An earlier release may have written it, so its text can differ from today's.
		return generator.IsGenerated(c.Script)
	}
	ours, err := generator.Compile(shipped[i])
	return err == nil && ours == c.Script
}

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
