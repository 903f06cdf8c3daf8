// Package manifest holds lint's rules about rendered Kubernetes objects.
//
// [Read] gives the facts about one object, for the rules that need
// no other. An object's [Summary] is kept until all the input is read, and then
// [CheckApplication] runs the rules that need several. Each rule is in a file
// named rule_*.go.
package manifest

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Manifests",
	Doc:   "These are about rendered objects.",
	Rules: []rule.Any{
		incompleteObjectRule, missingNameRule, unknownKindRule, tooLargeToApplyRule, repeatedObjectRule,
		jobTTLRule, jobNotKeptRule, hookTTLRule, unknownHookRule, hookOnTemplateRule,
		unknownDeletePolicyRule, policyWithoutHookRule, policiesAddUpRule, badWaveRule, annotationNotAStringRule,
		skippedHookRule, skipIgnoredRule, unsupportedHookRule, hookLeftBehindRule, dataAsHookRule, replaceWithoutForceRule,
		jobImmutableRule, hookWithoutCheckRule, deleteHookHealthRule, deleteHookOrderRule, deleteHookNameRule,
		onlyHooksRule, wavesWithoutCheckRule,
	},
}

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

// An Application is the objects that are synced together.
type Application struct {
	// Cluster has every argocd-cm of the input in its Config, in whichever folder.
	rule.Cluster
	// Objects are those that Argo CD holds, and Replaced those that it drops for a later namesake.
	Objects, Replaced []Summary
	// Destination is the namespace of the objects that name none, or "" if it is not known.
	Destination string
	// IsWhole is set if the objects are known to be one Application, whichever files hold them.
	IsWhole bool
	// IsAlone is set if the input has no other objects, and IsRoot if they are the first of a repository, which nothing syncs.
	IsAlone, IsRoot bool
	// Owner is that Application, or nil if its settings are not known.
	Owner *argocd.Application
	// RuleKinds has the kind or glob of every check in a rule file.
	RuleKinds []health.GroupKind
	// Live has the objects of the last sync, and is nil before the first. Pruned has those that this one deletes.
	Live   []Summary
	Pruned map[kube.ID]bool
}

// A Summary is what the rules about several objects know of one. There is one
// for every object of the input, so it is small and holds no YAML node.
type Summary struct {
	// Object has no phases if a controller made it.
	*order.Object
	needs *deadlock.Object
	// hookAt is the annotation that makes it a hook. It is nil unless Argo CD runs it as one.
	hookAt *rule.Place
	// deleteHook is nil unless Argo CD runs the object as a delete hook.
	deleteHook *deleteHook
	idleWaves  []idleWave
	mounts     []mount
	// isKindUnfilled is set if its apiVersion or kind is still to be filled in.
	isKindUnfilled bool
}

// A deleteHook is an object that runs when its Application is deleted.
type deleteHook struct {
	// phase is the last one that it runs in, and at is the annotation that names it.
	phase deletePhase
	at    rule.Place
}

// Summary returns the facts that outlive the object's document.
func (o *Object) Summary() Summary {
	summary := Summary{Object: o.planned, needs: deadlock.Read(o.Context, o.planned, o.root)}
	if isApplied(o) && (o.hook.Sync() || o.hook.Delete()) {
		summary.hookAt = new(o.At(o.hookAnnotation()))
	}
	if isApplied(o) && o.hook.Delete() {
		phase := o.lastDeletePhase()
		summary.deleteHook = &deleteHook{phase: phase, at: o.At(o.phaseAnnotation(phase))}
	}
	summary.idleWaves = o.idleWaves()
	summary.isKindUnfilled = rule.HasPlaceholder(o.root.Get("apiVersion").Text() + o.root.Get("kind").Text())
	summary.mounts = o.mounts()
	return summary
}

// graph returns the Application as the rules about deadlocks see it.
func (app Application) graph() deadlock.Application {
	return deadlock.Application{
		Objects: needsOf(app.Objects), Destination: app.Destination, IsWhole: app.IsWhole, Live: needsOf(app.Live), Pruned: app.Pruned,
		HasCheck: app.hasCheck, HasOwnCheck: app.hasOwnCheck, Owner: app.Owner, IsRoot: app.IsRoot,
	}
}

func needsOf(summaries []Summary) (objects []*deadlock.Object) {
	for _, summary := range summaries {
		objects = append(objects, summary.needs)
	}
	return objects
}

// hasCheck reports whether anything that lint can see gives a kind its health.
func (app Application) hasCheck(kind health.GroupKind) bool {
	return app.Check(kind).Exists() || app.hasOwnCheck(kind)
}

// hasOwnCheck reports whether the input has a check for a kind.
func (app Application) hasOwnCheck(kind health.GroupKind) bool {
	covers := func(pattern health.GroupKind) bool { return argocd.Match(pattern, kind) }
	return len(app.Check(kind).Scripts) > 0 || slices.ContainsFunc(app.RuleKinds, covers)
}

// seesConfig reports whether the input has an argocd-cm. Without one, a kind may
// well have a script that lint does not know of.
func (app Application) seesConfig() bool { return app.Config != nil }

// includeAdvice says how to install one of the optional checks.
func includeAdvice(gk health.GroupKind) string {
	_, kind := gk.Split()
	return "add " + kind + " under include in .hookhealth.yaml, or with no project file pass --include " + kind +
		", and run hookhealth merge or generate"
}
