// Package manifest holds lint's rules about rendered Kubernetes objects.
//
// [Read] gives the facts about one object, for the rules that need
// no other. An object's [Summary] is kept until all the input is read, and then
// [CheckApplication] runs the rules that need several. Each rule is in a file
// named rule_*.go.
package manifest

import (
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{Title: "Manifests", Rules: []rule.Any{
	incompleteObjectRule, missingNameRule, jobTTLRule, jobNotKeptRule, hookTTLRule, unknownHookRule, hookOnTemplateRule,
	unknownDeletePolicyRule, policyWithoutHookRule, policiesAddUpRule, badWaveRule, annotationNotAStringRule,
	skippedHookRule, skipIgnoredRule, unsupportedHookRule, hookLeftBehindRule, dataAsHookRule, replaceWithoutForceRule,
	jobImmutableRule, hookWithoutCheckRule, deleteHookHealthRule, deleteHookOrderRule, deleteHookNameRule,
}}

// A Document is YAML that lacks an apiVersion or a kind.
type Document struct {
	rule.Context
	Root *yamlfile.Node
}

// isApplied is false for an object that a controller made, which is in no Git
// repository, for one that Argo CD skips, and for a patch.
func isApplied(o *Object) bool {
	isSkipped := o.saysSkip() && !o.hook.Delete()
	return !o.planned.IsOwned && !isSkipped && o.Use != kube.Patch
}

// CheckApplication runs the rules about several objects.
func CheckApplication(app Application) []finding.Finding {
	return append(rule.Check(Family, app), CheckDeadlocks(app)...)
}

// CheckDeadlocks runs only the rules about deadlocks.
func CheckDeadlocks(app Application) []finding.Finding {
	return deadlock.Check(app.graph())
}
