// Package review holds lint's rules about a change: what the sync that it starts will break
// or delete, and what it will not do at all.
//
// The subjects are an [Application] and each [Object] of its plan, which comes from package change.
// Give their findings to [Gather]. Each rule is in a file named rule_*.go.
package review

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Changes",
	Doc:   "These run only [with `--base`](../changes.md).",
	Rules: []rule.Any{
		refusedUpdateRule, takenObjectRule, dataLossRule, claimInUseRule, unknownContentsRule, awaitsConfirmationRule,
		hookOnlyChangeRule, notPrunedRule, orphanedObjectsRule, ineffectiveChangeRule, noSyncRule,
	},
}

// An Application is one that a change adds, changes or removes.
type Application struct {
	// Subject is Kind/name. It is an ApplicationSet's if that could not be expanded.
	Subject string
	At      rule.Place
	argocd.Instance
	// Manifest is the new one, or the old one if there is no other. It is nil for a set.
	Manifest *argocd.Application
	*change.Plan
	// Unknown says why the plan has no objects, if they could not be rendered.
	Unknown string
	// IsGenerated is set if an ApplicationSet made the live one.
	IsGenerated bool
	// Handover is set if the plan is the deletion of one that is still in Git. It completes a sentence that says why.
	Handover string
	// Heir returns the other Application that holds an object after the change, or "". Holder does so for before it.
	Heir, Holder func(*change.Object) string
}

// An Object is one of a plan's.
type Object struct {
	*change.Object
	App Application
	// At returns the place of a field in its new manifest, or else of its old manifest.
	At func(path ...string) rule.Place
}

func problem(at rule.Place, message, fix string) []rule.Problem {
	return []rule.Problem{{At: at, Message: message, Fix: fix}}
}

// protectFirst is the advice for an option that Argo CD reads from the live object.
func protectFirst(option string) string {
	return "to keep it, first merge a change that only annotates it with " + argocd.SyncOptionsAnnotation + ": " + option +
		", and let that sync"
}
