package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// checkDeletion says what an Application that is being deleted waits for.
func (e *exam) checkDeletion(app *argocd.Application) {
	if app.DeletionTimestamp == nil || !e.isOverdue(app.DeletionTimestamp.Time) {
		return
	}
	place := e.placeOf(app)
	var causes []string
	if place != elsewhere {
		causes = slices.Sorted(slices.Values(e.inventory.blockers[app.Key()]))
	}
	severity := finding.Warning
	if !e.answersFor(app) && causes == nil {
		severity = finding.Note
	}
	for _, message := range app.Conditions("DeletionError") {
		causes = append(causes, fmt.Sprintf("Argo CD, which reports %q", message))
	}

	var fixes []string
	if causes != nil {
		fixes = append(fixes, e.unblockDeletion(app))
	}
	for _, wait := range []cause{e.syncBeforeDeletion(app), e.deletionConfirmation(app)} {
		if wait.why != "" {
			causes, fixes = append(causes, wait.why), append(fixes, wait.fix)
		}
	}
	switch {
	case place == elsewhere:
		unseen := e.whyUnseen(app)
		if causes == nil {
			causes = []string{"nothing in this cluster"}
		}
		causes, fixes = append(causes, unseen.why), append(fixes, unseen.fix)
	case causes == nil && e.inventory.isPartial:
		causes, fixes = []string{"nothing that could be listed"}, []string{"see the notes on what could not be, or " + readTheLog}
	case causes == nil:
		causes, fixes = []string{"nothing in this cluster"}, []string{readTheLog}
	}
	message := fmt.Sprintf("it has been deleting for %s, is held by %s, and waits for %s",
		age(app.DeletionTimestamp.Time), strings.Join(app.Finalizers, " and "), strings.Join(causes, "; "))
	e.report("stuck-deleting", severity, app.String(), message, strings.Join(fixes, "; "))
}

const readTheLog = "read the application controller's log; on Argo CD 2.10 and 2.11, install the bundle"

// syncBeforeDeletion is zero unless a sync is in flight, during which Argo CD deletes nothing.
func (e *exam) syncBeforeDeletion(app *argocd.Application) cause {
	if app.Operation == nil {
		return cause{}
	}
	return cause{why: "its sync to end", fix: "deal with what the sync waits for, or " + e.terminate(app)}
}

// unblockDeletion offers --fix only where there is a hook finalizer for it to release.
func (e *exam) unblockDeletion(app *argocd.Application) string {
	fix := "deal with what it waits for"
	if slices.ContainsFunc(app.Conditions("DeletionError"), isHookFailure) {
		// Argo CD deletes a delete hook that failed, and creates it again from Git.
		fix = "correct the failing hook in Git, and Argo CD runs it again; its Pod's logs say why it fails"
	}
	isHeld := func(o terminating) bool {
		return o.app == app.Key() && slices.Contains(o.finalizers, argocd.HookFinalizer)
	}
	if slices.ContainsFunc(e.inventory.terminating, isHeld) {
		fix += "; hookhealth doctor --fix releases a leaked hook finalizer"
	}
	return fix
}

// isHookFailure reads a DeletionError, which has nothing but its text to go by.
func isHookFailure(message string) bool { return strings.Contains(message, "hook(s) failed") }
