package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/kube/update"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

const refusedUpdate = "refused-update"

var refusedUpdateRule = rule.Rule[Object]{
	ID:       refusedUpdate,
	Severity: finding.Error,
	If:       func(o Object) bool { return o.Refusals != nil && (o.App.IsDue() || o.Fields != nil) },
	Check:    checkRefusedUpdate,
	Doc:      "Kubernetes refuses an update: the field is immutable, or a CRD's `oldSelf` rule forbids it.",
}

func checkRefusedUpdate(o Object) []rule.Problem {
	refusals := slices.DeleteFunc(slices.Clone(o.Refusals), func(r update.Refusal) bool { return r.Unless != "" && o.IsRefused() })
	var deeds []string
	for _, r := range refusals {
		deeds = append(deeds, r.Does)
	}
	first := refusals[0]
	p := rule.Problem{At: o.At(first.Path...), Fix: o.cure(refusals)}
	p.Message = fmt.Sprintf("%s %s, which Kubernetes refuses", o.Name(), strings.Join(deeds, " and "))
	if first.Unless != "" {
		p.Message, p.Severity = p.Message+" unless "+first.Unless, finding.Warning
	}
	if o.MayBeGone && !o.App.HasBundle {
		p.Severity = finding.Note
	}
	switch {
	case first.Unless != "":
	case o.App.Start == change.Blocked:
		p.Message += ", so server-side diff fails and nothing in " + o.App.Subject + " syncs"
	default:
		p.Message += ", so the sync of " + o.App.Subject + " fails"
	}
	return []rule.Problem{p}
}

func (o Object) cure(refusals []update.Refusal) string {
	isOfClaims := slices.ContainsFunc(refusals, func(r update.Refusal) bool { return slices.Contains(r.Path, "volumeClaimTemplates") })
	const takeBack = "take that back, or "
	switch {
	case o.Way == update.Replace && o.Fields == nil:
		return "take " + argocd.SyncOptionReplace + " off its Application, its manifest and the live object, since each of them counts"
	case !slices.ContainsFunc(refusals, func(r update.Refusal) bool { return r.Cure != refusals[0].Cure }) && refusals[0].Cure != "":
		return refusals[0].Cure
	case isOfClaims && len(refusals) == 1:
		return takeBack + "once this is merged, run kubectl delete statefulset --cascade=orphan on it, which keeps its Pods and " +
			"their claims as they are, and sync again"
	// What a custom object stands for may be data too.
	case o.Data.Loss != "" || isOfClaims || o.Kind == "PersistentVolume" || !kinds.IsBuiltin(o.Kind):
		return takeBack + "add a second one under a new name, and move what this one holds to that before you remove it"
	case o.New.IsHook:
		return "add BeforeHookCreation to its " + argocd.DeletePolicyAnnotation
	case !o.App.Version.Has(argocd.ForceOption):
		return takeBack + "give it a new name"
	}
	cost := map[string]string{
		"batch/Job": ", which runs it again", "Service": ", which gives it new addresses",
		"apps/Deployment": ", which stops its Pods", "apps/DaemonSet": ", which stops its Pods", "apps/StatefulSet": ", which stops its Pods",
	}[string(o.Kind)]
	return takeBack + "have it made anew" + cost + ": " + o.recreation()
}

// recreation depends on how the object is compared and applied.
func (o Object) recreation() string {
	const annotate = "annotate it with " + argocd.SyncOptionsAnnotation + ": "
	const both = annotate + argocd.SyncOptionForce + "," + argocd.SyncOptionReplace
	const undo = ", and undo that afterwards, since it acts at every sync"
	switch {
	case o.App.Start == change.Blocked:
		return both + " and its Application with " + argocd.CompareOptionsAnnotation + ": " + argocd.CompareOptionClientSide + undo
	case o.Way == update.ClientSide:
		return annotate + argocd.SyncOptionForce
	}
	return both + undo
}
