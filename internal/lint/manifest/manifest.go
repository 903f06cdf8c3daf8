// Package manifest holds lint's rules about rendered Kubernetes objects.
//
// [Read] gives the facts about one object, and [Check] runs the rules that need
// no other. An object's [Summary] is kept until all the input is read, and then
// [CheckApplication] runs the rules that need several. Each rule is in a file
// named rule_*.go.
package manifest

import (
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var (
	// writtenRules see every object, even one that Argo CD will not apply.
	writtenRules rule.Set[*Object]
	// appliedRules see the objects that Argo CD applies.
	appliedRules rule.Set[*Object]
	// applicationRules see all the objects of a folder at once.
	applicationRules rule.Set[Application]
)

// Family lists the rules of this package.
func Family() rule.Family {
	return rule.NewFamily("Manifests", &writtenRules, &appliedRules, &applicationRules)
}

// Check runs the rules about one object.
func Check(o *Object) []finding.Finding {
	findings := writtenRules.Check(o)
	if o.isApplied {
		findings = append(findings, appliedRules.Check(o)...)
	}
	return findings
}

// CheckApplication runs the rules about several objects.
func CheckApplication(app Application) []finding.Finding {
	return append(applicationRules.Check(app), CheckDeadlocks(app)...)
}

// CheckDeadlocks runs only the rules about deadlocks.
func CheckDeadlocks(app Application) []finding.Finding {
	return deadlock.Check(app.graph())
}
