package deadlock

import (
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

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

var rules rule.Set[problems]

func init() {
	rules.Add(newRule(lateDependency, finding.Error, 10,
		"Argo CD waits for an object that needs another from a later step, such as a Pod's ServiceAccount, "+
			"Secret, ConfigMap or volume claim. [Deadlocks](deadlocks.md) says when these rules are less sure."))
	rules.Add(newRule(latePermission, finding.Warning, 20,
		"A hook's ServiceAccount gets its first Role or binding only in a later step."))
	rules.Add(newRule(claimBeforeConsumer, finding.Error, 30,
		"A volume claim binds only once a Pod uses it, and that Pod is in a later step."))
	rules.Add(newRule(routeBeforeBackend, finding.Warning, 40,
		"A Gateway API route is in an earlier step than its Service. For an Ingress it is a note."))
	rules.Add(newRule(waitsForLaterHook, finding.Warning, 50,
		"A workload seems to wait for a Job of a later step: an init container names the Job, or the Job "+
			"names a Secret that the workload needs and that no manifest holds."))
	rules.Add(newRule(deletedDependency, finding.Error, 60,
		"A workload needs a hook that its delete policy removes when the sync ends."))
	rules.Add(newRule(deleteHookDependency, finding.Error, 70,
		"A delete hook needs an object that is gone by the time it runs."))
}

func newRule(id string, severity finding.Severity, order int, doc string) rule.Rule[problems] {
	check := func(found problems) []rule.Problem { return found[id] }
	return rule.Rule[problems]{ID: id, Severity: severity, Order: order, Doc: doc, Check: check}
}
