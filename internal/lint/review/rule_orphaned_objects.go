package review

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var orphanedObjectsRule = rule.Rule[Application]{
	ID:       "orphaned-objects",
	Severity: finding.Warning,
	If: func(a Application) bool {
		return a.Handover == "" && a.Start != change.NeverDeleted && a.Manifest != nil
	},
	Check: checkOrphanedObjects,
	Doc: "An Application without the resources finalizer is removed, or one moves to another cluster. " +
		"Its objects go on running, and nothing manages them.",
}

func checkOrphanedObjects(a Application) []rule.Problem {
	var data, others []string
	for _, o := range a.Objects {
		switch {
		case o.Stays != change.Orphaned && o.Stays != change.InOldCluster, o.Old.IsHook, a.Heir(o) != "":
		case o.Data.Loss != "":
			data = append(data, o.Name())
		default:
			others = append(others, o.Name())
		}
	}
	objects := suggest.Some(slices.Concat(data, others), 3)
	if a.Unknown != "" && a.IsDeletion() && !a.Manifest.Cascades() {
		objects = "its contents, which are unknown,"
	}
	switch {
	case objects == "":
		return nil
	case !a.IsDeletion():
		return problem(a.At, fmt.Sprintf("%s moves to another cluster, where it starts without its data, and leaves %s in the old one",
			a.Subject, objects), "copy any data across, and delete those objects by hand")
	}
	fix := "first merge a change that gives it the finalizer " + argocd.ResourcesFinalizer
	if a.IsGenerated {
		fix += " in its ApplicationSet's template"
	}
	return problem(a.At, fmt.Sprintf("%s goes without the resources finalizer, so it leaves %s in the cluster, managed by nothing",
		a.Subject, objects), "if they are to go too, "+fix)
}
