package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file explains a deletion or a prune that Delete=confirm or Prune=confirm holds.

// approvalAnnotation holds a time, and confirms each deletion or sync of the Application that had begun by then.
const approvalAnnotation = "argocd.argoproj.io/deletion-approved"

func isConfirmed(app *argocd.Application, began time.Time) bool {
	approved, err := time.Parse(time.RFC3339, app.Annotations[approvalAnnotation])
	return err == nil && !approved.Before(began)
}

// confirmation is the wait for a person to allow an act of a deletion or a sync.
func (e *exam) confirmation(app *argocd.Application, act string, began time.Time) cause {
	wait := cause{why: "someone to confirm that it may " + act}
	if value, isSet := app.Annotations[approvalAnnotation]; isSet {
		flaw := "is too early to count"
		if _, err := time.Parse(time.RFC3339, value); err != nil {
			flaw = "is no RFC 3339 time"
		}
		wait.why += fmt.Sprintf(" (its %s, %q, %s)", approvalAnnotation, quote(value), flaw)
	}

	// The time at which it began confirms nothing later, and does not depend on the user's clock.
	const fix = "if that is meant, run argocd app confirm-deletion %s, or on Argo CD's cluster run " +
		"kubectl annotate --overwrite -n %s applications.argoproj.io/%s %s=%s"
	wait.fix = fmt.Sprintf(fix, e.cliName(app), app.Namespace, app.Name, approvalAnnotation, began.UTC().Format(time.RFC3339))
	return wait
}

// pruneConfirmation explains a sync whose message says that it waits to prune some objects.
func (e *exam) pruneConfirmation(app *argocd.Application, objects string) cause {
	began := app.State().StartedAt.Time
	if isConfirmed(app, began) {
		return cause{
			why: "has been confirmed, and waits for Argo CD to prune " + objects,
			fix: "if that lasts, " + e.wakeArgoCD(app),
		}
	}
	wait := e.confirmation(app, "prune "+objects, began)
	wait.why = "waits for " + wait.why
	if slices.ContainsFunc(app.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "ApplicationSet" }) {
		wait.fix += "; its ApplicationSet takes that annotation off again, unless its preservedFields.annotations has it"
	}
	return wait
}

// deletionConfirmation is zero unless an Application's deletion needs confirming.
func (e *exam) deletionConfirmation(app *argocd.Application) cause {
	began := app.DeletionTimestamp.Time
	if !app.Cascades() || isConfirmed(app, began) {
		return cause{}
	}
	var objects []string
	for _, r := range app.Status.Resources {
		if r.RequiresDeletionConfirmation && e.mayCascadeTo(app, r.Resource) {
			objects = append(objects, r.String())
		}
	}
	if objects == nil {
		return cause{}
	}
	return e.confirmation(app, "delete "+firstFew(objects)+", as Delete=confirm or Prune=confirm asks", began)
}

// mayCascadeTo is needed because Argo CD also marks objects that are absent, or that it will spare, and those hold nothing.
func (e *exam) mayCascadeTo(app *argocd.Application, r argocd.Resource) bool {
	isItself := r.GroupKind() == argocd.ApplicationKind && r.Namespace == app.Namespace && r.Name == app.Name
	if isItself || r.Kind == "CustomResourceDefinition" {
		return false
	}
	if e.placeOf(app) != here || !e.inventory.listed[r.GroupKind()] {
		return true
	}
	option, exists := e.inventory.deleteOptions[r]
	return exists && cmp.Or(option, deleteOptionIn(app.Spec.SyncPolicy.SyncOptions)) != argocd.SyncOptionNoDelete
}

// deleteOptionOf returns an object's own Delete= option, or "". Helm's way to keep an object counts as Delete=false.
func deleteOptionOf(annotations map[string]string) string {
	if slices.Contains(argocd.Words(annotations[argocd.HelmResourcePolicyAnnotation]), "keep") {
		return argocd.SyncOptionNoDelete
	}
	return deleteOptionIn(argocd.Words(annotations[argocd.SyncOptionsAnnotation]))
}

func deleteOptionIn(options []string) string {
	for _, option := range options {
		if strings.HasPrefix(option, "Delete=") {
			return option
		}
	}
	return ""
}
