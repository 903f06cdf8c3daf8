package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// checkOperation says what a sync in flight waits for.
func (e *exam) checkOperation(ctx context.Context, app *argocd.Application) {
	if app.IsOnlyRequested() {
		e.checkRequest(ctx, app)
		return
	}
	if !app.IsInFlight() {
		return
	}
	e.checkGoneHooks(ctx, app)
	started := app.State().StartedAt.Time
	if !e.isOverdue(started) {
		return
	}

	opening := "the sync has run for " + age(started)
	if retries := app.State().RetryCount; retries > 0 && !app.IsBetweenRetries() {
		opening += fmt.Sprintf(", is on retry %d after an error that Argo CD has not kept", retries)
	}
	waits := e.waitsOf(ctx, app)
	isStuck := slices.ContainsFunc(waits, func(c cause) bool { return c.isFault }) && e.isUnchanged(ctx, app)
	for _, wait := range waits {
		e.reportWait(app, opening+", and "+wait.why, wait.fix, isStuck && wait.isFault)
	}
}

func (e *exam) reportWait(app *argocd.Application, message, fix string, isStuck bool) {
	if isStuck && e.answersFor(app) {
		e.report("sync-stuck", finding.Warning, app.String(), message, fix)
		return
	}
	e.report("sync-waiting", finding.Note, app.String(), message, fix)
}

func (e *exam) checkRequest(ctx context.Context, app *argocd.Application) {
	requested := writtenBy(app, "operation")
	switch {
	case requested.IsZero():
		e.reportWait(app, "a sync is requested, and Argo CD has not picked it up; nothing shows since when",
			"if that lasts, "+e.wakeArgoCD(app), false)
	case e.isOverdue(requested) && e.isUnchanged(ctx, app):
		e.reportWait(app, "a sync has been requested for "+age(requested)+", and Argo CD has not picked it up",
			e.wakeArgoCD(app), true)
	}
}

// Argo CD says only in its message that a sync waits for one of these.
var (
	windowWait = regexp.MustCompile(`blocked by sync window`)
	pruneWait  = regexp.MustCompile(`[Ww]aiting for pruning confirmation of /?(.*)`)
	deleteWait = regexp.MustCompile(`waiting for deletion of (?:hook )?([^/ ]*)/([^/ ]+)/(\S+)`)
)

// waitsOf returns a cause for each thing that a sync waits for.
func (e *exam) waitsOf(ctx context.Context, app *argocd.Application) []cause {
	state := app.State()
	said := cmp.Or(quote(state.Message), "nothing")
	switch {
	case app.IsTerminatingSync():
		terminated := writtenBy(app, "status", "operationState", "phase")
		return []cause{{
			why:     "is Terminating, so it waits for Argo CD to delete its running hooks; Argo CD last said: " + said,
			fix:     "if that lasts, " + e.wakeArgoCD(app),
			isFault: !terminated.IsZero() && e.isOverdue(terminated),
		}}
	case windowWait.MatchString(state.Message):
		return []cause{{
			why: "waits for a sync window: " + said,
			fix: "see when one opens with argocd proj windows list " + app.Spec.Project + ", or " + e.terminate(app),
		}}
	case app.IsBetweenRetries():
		return []cause{{
			why:     fmt.Sprintf("waits for retry %d, after this error: %s", state.RetryCount, lastError(app)),
			fix:     "deal with the error; a retry keeps its revision, so after a change in Git " + e.terminate(app),
			isFault: true,
		}}
	case pruneWait.MatchString(state.Message):
		return []cause{e.pruneConfirmation(app, pruneWait.FindStringSubmatch(state.Message)[1])}
	case deleteWait.MatchString(state.Message):
		return e.deletionWaits(app)
	case len(app.Awaited()) > 0:
		return e.objectWaits(ctx, app)
	}
	return []cause{{
		why: "names no object that it waits for; Argo CD last said: " + said,
		fix: "if that lasts, " + e.wakeArgoCD(app),
	}}
}

// deletionWaits explains a sync that waits for a pruned object, or a hook's last run, to go.
func (e *exam) deletionWaits(app *argocd.Application) []cause {
	named := deleteWait.FindStringSubmatch(app.State().Message)
	opening := "waits for the deletion of " + named[2] + " " + named[3]
	if e.placeOf(app) != here {
		unseen := e.whyUnseen(app)
		return []cause{{why: opening + "; " + unseen.why, fix: unseen.fix}}
	}

	var waits []cause
	for _, o := range e.inventory.terminating {
		resource := o.key.Resource()
		isNamed := resource.GroupKind() == health.NewGroupKind(named[1], named[2]) && resource.Name == named[3]
		isPruned := slices.ContainsFunc(app.Results(), func(r argocd.Result) bool {
			return r.Status == "Pruned" && r.Resource == resource
		})
		if isPruned || (o.app == app.Key() && (isNamed || o.isHook)) {
			held := e.whyTerminating(o.key, o.since, o.finalizers)
			held.why = fmt.Sprintf("waits for the deletion of %s: %s", o.key, held.why)
			waits = append(waits, held)
		}
	}
	if waits == nil {
		return []cause{{
			why: opening + ", which doctor does not see terminating",
			fix: "if that lasts, " + e.wakeArgoCD(app),
		}}
	}
	return waits
}

func (e *exam) checkGoneHooks(ctx context.Context, app *argocd.Application) {
	fix := e.terminate(app) + " and sync again; " +
		"if a TTL deleted the hook, remove that or install hookhealth's admission layer"
	for _, r := range app.Awaited() {
		if e.isGoneHook(app, r) && e.stillAwaits(ctx, app, r) {
			e.report("hook-gone", finding.Error, app.String(),
				fmt.Sprintf("the sync is waiting for the hook %s, which no longer exists", r), fix)
		}
	}
}

func (e *exam) isGoneHook(app *argocd.Application, r argocd.Result) bool {
	isAttempting := app.IsSyncing() && !app.IsBetweenRetries()
	return isAttempting && r.IsHook() && e.placeOf(app) == here && e.inventory.lacks(r.Resource)
}

// stillAwaits keeps a hook that ended during the inventory from being taken for lost.
func (e *exam) stillAwaits(ctx context.Context, app *argocd.Application, hook argocd.Result) bool {
	now := e.readAgain(ctx, app)
	isTheHook := func(r argocd.Result) bool { return r.Resource == hook.Resource }
	return now != nil && now.IsSyncing() && slices.ContainsFunc(now.Awaited(), isTheHook)
}

// isUnchanged keeps a sync that has moved on since it was read from being taken for stuck.
func (e *exam) isUnchanged(ctx context.Context, app *argocd.Application) bool {
	now := e.readAgain(ctx, app)
	if now == nil || !now.IsInFlight() {
		return false
	}
	before, after := app.State(), now.State()
	isSameStage := before.Phase == after.Phase && before.StartedAt.Equal(&after.StartedAt)
	return isSameStage && len(app.Awaited()) == len(now.Awaited())
}

// readAgain returns nil if the Application has gone, or cannot be read.
func (e *exam) readAgain(ctx context.Context, app *argocd.Application) *argocd.Application {
	var now *argocd.Application
	u, err := e.live.Hub.Resource(live.Applications).Namespace(app.Namespace).Get(ctx, app.Name, metav1.GetOptions{})
	if err == nil {
		now, err = argocd.ReadApplication(u.Object)
	}
	if err == nil {
		return now
	}
	if !apierrors.IsNotFound(err) {
		unread := whyUnread(err, "get Applications in "+app.Namespace)
		e.report("not-examined", finding.Warning, app.String(),
			"its sync looks stuck, and it could not be read again to make sure, since "+unread.why, unread.fix)
	}
	return nil
}

// lastError returns why an attempt failed. Argo CD's own message often says only that a task did.
func lastError(app *argocd.Application) string {
	parts := []string{quote(app.State().Message)}
	for _, r := range app.Results() {
		hasFailed := r.Status == "SyncFailed" || r.HookPhase == "Failed" || r.HookPhase == "Error"
		if hasFailed && !strings.Contains(app.State().Message, r.Message) {
			parts = append(parts, fmt.Sprintf("%s: %s", r, quote(r.Message)))
		}
	}
	return strings.Join(parts, "; ")
}

// writtenBy returns a time by which a field had its present value, or zero. Argo
// CD does not record when a sync was requested or terminated, but the API server
// records each manager's last write.
func writtenBy(a *argocd.Application, path ...string) time.Time {
	managed := make([]string, len(path))
	for i, name := range path {
		managed[i] = "f:" + name
	}
	var last time.Time
	for _, entry := range a.ManagedFields {
		var fields map[string]any
		encoded, _ := json.Marshal(entry.FieldsV1)
		_ = json.Unmarshal(encoded, &fields) // An entry that cannot be read owns nothing.
		_, owns, _ := unstructured.NestedFieldNoCopy(fields, managed...)
		if owns && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.Time
		}
	}
	return last
}
