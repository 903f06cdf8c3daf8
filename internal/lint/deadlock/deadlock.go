// Package deadlock holds lint's rules about a sync, or a deletion, that can never
// finish because of its order.
//
// [Read] notes what one object needs and what it offers. [Check] joins those into
// one graph, and asks of each need whether it is met by the time that Argo CD waits
// for the object. The order itself comes from package order.
package deadlock

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// An Application is the objects that are synced together.
type Application struct {
	Objects []*Object
	// Destination is the namespace of the objects that name none, or "" if it is not known.
	Destination string
	// IsWhole is set if the objects are known to be one Application, whichever files hold them.
	IsWhole bool
	// HasCheck reports whether a kind has any health check, and HasOwnCheck whether the user wrote it.
	HasCheck, HasOwnCheck func(health.GroupKind) bool
	// MayBeDatabase reports whether a hook is likely to connect to an object of a kind.
	MayBeDatabase func(health.GroupKind) bool
	// Live has the objects of the last sync, and is nil before the first. Pruned has those that this one deletes.
	Live   []*Object
	Pruned map[kube.ID]bool
}

// Check runs the rules.
func Check(app Application) []finding.Finding {
	g := newGraph(app)
	found := problems{}
	sync := g.newFirstSync()
	sync.findStalls(found)
	sync.findDeletedBySync(found)
	sync.findPruned(found)
	g.findGoneAtDeletion(argocd.PreDelete, found)
	g.findGoneAtDeletion(argocd.PostDelete, found)
	return rule.Check(Family, found)
}

// Stalls reports whether a finding says that a sync is sure to wait for ever for its object.
func Stalls(f finding.Finding) bool {
	return f.Severity == finding.Error && (f.Rule == lateDependency || f.Rule == claimBeforeConsumer)
}

const (
	lateDependency       = "late-dependency"
	latePermission       = "late-permission"
	claimBeforeConsumer  = "claim-before-consumer"
	routeBeforeBackend   = "route-before-backend"
	waitsForLaterHook    = "waits-for-later-hook"
	deletedDependency    = "deleted-dependency"
	deleteHookDependency = "delete-hook-dependency"
)

// problems has what one walk of the graph found, by the ID of the rule.
type problems map[string][]rule.Problem

// Family lists the rules of this package.
var Family = rule.Family{Title: "Deadlocks", Rules: []rule.Any{
	newRule(lateDependency, finding.Error,
		"Argo CD waits for an object that needs another from a later step, such as a Pod's ServiceAccount, "+
			"Secret, ConfigMap or volume claim. [Deadlocks](deadlocks.md) says when these rules are less sure."),
	newRule(latePermission, finding.Warning,
		"A hook's ServiceAccount gets its first Role or binding only in a later step."),
	newRule(claimBeforeConsumer, finding.Error,
		"A volume claim binds only once a Pod uses it, and that Pod is in a later step."),
	newRule(routeBeforeBackend, finding.Warning,
		"A Gateway API route is in an earlier step than its Service. For an Ingress it is a note."),
	newRule(waitsForLaterHook, finding.Warning,
		"A workload seems to wait for a Job of a later step: an init container names the Job, or the Job "+
			"names a Secret that the workload needs and that no manifest holds."),
	newRule(deletedDependency, finding.Error,
		"A workload needs a hook that its delete policy removes when the sync ends. With `--base`, it is a warning "+
			"if it needs an object that the change prunes."),
	newRule(deleteHookDependency, finding.Error,
		"A delete hook needs an object that is gone by the time it runs."),
}}

func newRule(id string, severity finding.Severity, doc string) rule.Rule[problems] {
	check := func(found problems) []rule.Problem { return found[id] }
	return rule.Rule[problems]{ID: id, Severity: severity, Doc: doc, Check: check}
}
