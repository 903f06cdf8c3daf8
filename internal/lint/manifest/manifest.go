// Package manifest holds lint's rules about rendered Kubernetes objects.
//
// [Read] gives the facts about one object, and [Check] runs the rules that need
// no other. An object's [Summary] is kept until all the input is read, and then
// [CheckApplication] runs the rules that need several. Each rule is in a file
// named rule_*.go.
package manifest

import (
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	// documentRules see what is not taken for an object.
	documentRules rule.Set[Document]
	// writtenRules see every object, even one that Argo CD will not apply.
	writtenRules rule.Set[*Object]
	// appliedRules see the objects that Argo CD applies.
	appliedRules rule.Set[*Object]
	// applicationRules see all the objects of a folder at once.
	applicationRules rule.Set[Application]
)

// Family lists the rules of this package.
func Family() rule.Family {
	return rule.NewFamily("Manifests", &documentRules, &writtenRules, &appliedRules, &applicationRules)
}

// A Document is YAML that lacks an apiVersion or a kind.
type Document struct {
	rule.Context
	Root *yamlfile.Node
}

// CheckDocument runs the rules about what may have been meant as an object.
func CheckDocument(d Document) []finding.Finding { return documentRules.Check(d) }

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
