// Package override holds lint's rules about custom checks that stand in the way
// of Argo CD's own. It does not matter whether they are written in Lua or as rules.
//
// Start with [Check]. Each rule is in a file named rule_*.go.
package override

import (
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var rules rule.Set[subject]

// Family lists the rules of this package.
func Family() rule.Family { return rule.NewFamily("Argo CD's own checks", &rules) }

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

	shipped := indexed(cluster.Builtin())
	var findings []finding.Finding
	for _, c := range customs {
		// A generated script is changed in its rule file, so a finding belongs there.
		isCopy := !c.InRuleFile && compiled[c.Kind] && generator.IsGenerated(c.Script)
		if !isCopy && !c.Defers && !c.isOurs() {
			findings = append(findings, rules.Check(subject{Cluster: cluster, Custom: c, hidden: c.hidden(shipped, customized)})...)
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
