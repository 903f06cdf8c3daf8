// Package deadlock holds lint's rules about a sync, or a deletion, that can never
// finish because of its order, or of what it waits for.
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
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// An Application is the objects that are synced together.
type Application struct {
	Objects []*Object
	// Destination is the namespace of the objects that name none, or "" if it is not known.
	Destination string
	// IsWhole is set if the objects are known to be one Application, whichever files hold them.
	IsWhole bool
	// Owner is that Application, or nil if its settings are not known.
	Owner *argocd.Application
	// IsRoot is set if the objects are the first of a repository, which no Application deletes.
	IsRoot bool
	// HasCheck reports whether a kind has any health check, and HasOwnCheck whether the user wrote it.
	HasCheck, HasOwnCheck func(health.GroupKind) bool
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
	sync.findSuspended(found)
	sync.findLateKinds(found)
	sync.findDeletedBySync(found)
	sync.findPruned(found)
	g.findGoneAtDeletion(argocd.PreDelete, found)
	g.findGoneAtDeletion(argocd.PostDelete, found)
	g.findGoneNamespaces(found)
	g.findGoneProjects(found)
	return rule.Check(Family, found)
}

const (
	lateDependency          = "late-dependency"
	latePermission          = "late-permission"
	lateService             = "late-service"
	lateKind                = "late-kind"
	claimBeforeConsumer     = "claim-before-consumer"
	routeBeforeBackend      = "route-before-backend"
	autoscalerBeforeTarget  = "autoscaler-before-target"
	apiServiceBeforeBackend = "apiservice-before-backend"
	waitsForLaterHook       = "waits-for-later-hook"
	waitsForSuspended       = "waits-for-suspended"
	deletedDependency       = "deleted-dependency"
	deleteHookDependency    = "delete-hook-dependency"
	projectDeletedFirst     = "project-deleted-first"
)

// problems has what one walk of the graph found, by the ID of the rule.
type problems map[string][]rule.Problem

func (p problems) add(ruleID string, problem rule.Problem) { p[ruleID] = append(p[ruleID], problem) }

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Deadlocks",
	Doc: "These follow what each object needs through [the steps of a first sync](../syncs.md#deadlocks). An object that is " +
		"nowhere in the input is assumed to exist. The rules about certificates, external and sealed Secrets, claims that wait for " +
		"a Pod, routes, KEDA and kinds that a controller makes follow those controllers' source or specification, and have not been " +
		"tested against them.",
	Rules: []rule.Any{
		newError(lateDependency, comesTooEarly,
			"Argo CD waits for an object that needs another from a later step, such as a Pod's ServiceAccount, "+
				"Secret, ConfigMap or volume claim, or the Issuer of the Certificate that makes that Secret. Optional references and "+
				"`imagePullSecrets` do not count."),
		newWarning(latePermission, "A hook's ServiceAccount gets its first Role or binding only in a later step."),
		newWarning(lateService,
			"The settings of a workload name a database, or its init container names a Service, that comes only in a later step. "+
				"A database is known by its port or its operator. For any other Service that a Job names, it is a note."),
		newWarning(lateKind,
			"A controller makes an object's CRD from another object of the same sync, such as a Gatekeeper ConstraintTemplate, and "+
				"the object lacks `SkipDryRunOnMissingResource=true` or comes first."),
		newError(claimBeforeConsumer, comesTooEarly, "A volume claim binds only once a Pod uses it, and that Pod is in a later step."),
		newWarning(routeBeforeBackend, "A Gateway API route is in an earlier step than its Service. For an Ingress it is a note."),
		newError(autoscalerBeforeTarget, change.Stop{At: change.OnDegraded, Cause: "is Degraded without its target"},
			"An autoscaler is in an earlier step than its workload, and is Degraded without it."),
		newError(apiServiceBeforeBackend, comesTooEarly,
			"An APIService is in an earlier step than its Service, or than the Pods behind that."),
		newWarning(waitsForLaterHook,
			"A workload seems to wait for a Job of a later step: an init container names the Job or waits for its migration, or the Job "+
				"names a Secret that the workload needs and that no manifest holds."),
		newError(waitsForSuspended, change.Stop{At: change.WhileWaiting, Cause: "is paused"},
			"Argo CD waits for a paused workload, which is never Healthy. For a suspended Job or Workflow it is a warning."),
		newError(deletedDependency, change.Stop{},
			"A workload needs a hook that its delete policy removes when the sync ends. With `--base`, it is a warning "+
				"if it needs an object that the change prunes."),
		newError(deleteHookDependency, change.Stop{}, "A delete hook needs an object that is gone by the time it runs, or its Namespace is."),
		newWarning(projectDeletedFirst,
			"Deleting their parent deletes an AppProject no later than an Application in it, which then cannot finish deleting."),
	},
}

var comesTooEarly = change.Stop{At: change.WhileWaiting, Cause: "needs what a later step brings"}

func newError(id string, stop change.Stop, doc string) rule.Rule[problems] {
	r := newWarning(id, doc)
	r.Severity, r.Stop = finding.Error, stop
	return r
}

func newWarning(id, doc string) rule.Rule[problems] {
	check := func(found problems) []rule.Problem { return found[id] }
	return rule.Rule[problems]{ID: id, Severity: finding.Warning, Doc: doc, Check: check}
}
