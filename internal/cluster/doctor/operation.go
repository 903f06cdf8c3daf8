package doctor

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// checkOperation says what a sync in flight waits for.
func (e *exam) checkOperation(ctx context.Context, app *application) {
	if app.isOnlyRequested() {
		e.checkRequest(ctx, app)
		return
	}
	if !app.isInFlight() {
		return
	}
	e.checkGoneHooks(ctx, app)
	started := app.state().StartedAt.Time
	if !e.isOverdue(started) {
		return
	}

	opening := "the sync has run for " + age(started)
	if retries := app.state().RetryCount; retries > 0 && !app.isBetweenRetries() {
		opening += fmt.Sprintf(", is on retry %d after an error that Argo CD has not kept", retries)
	}
	waits := e.waitsOf(ctx, app)
	isStuck := slices.ContainsFunc(waits, func(c cause) bool { return c.isFault }) && e.isUnchanged(ctx, app)
	for _, wait := range waits {
		e.reportWait(app, opening+", and "+wait.why, wait.fix, isStuck && wait.isFault)
	}
}

func (e *exam) reportWait(app *application, message, fix string, isStuck bool) {
	if isStuck && e.answersFor(app) {
		e.report("sync-stuck", finding.Warning, app.String(), message, fix)
		return
	}
	e.report("sync-waiting", finding.Note, app.String(), message, fix)
}

func (e *exam) checkRequest(ctx context.Context, app *application) {
	requested := app.writtenBy("operation")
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
	pruneWait  = regexp.MustCompile(`waiting for pruning confirmation of /?(.*)`)
	deleteWait = regexp.MustCompile(`waiting for deletion of (?:hook )?([^/ ]*)/([^/ ]+)/(\S+)`)
)

// waitsOf returns a cause for each thing that a sync waits for.
func (e *exam) waitsOf(ctx context.Context, app *application) []cause {
	state := app.state()
	said := cmp.Or(quote(state.Message), "nothing")
	switch {
	case app.isTerminatingSync():
		terminated := app.writtenBy("status", "operationState", "phase")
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
	case app.isBetweenRetries():
		return []cause{{
			why:     fmt.Sprintf("waits for retry %d, after this error: %s", state.RetryCount, lastError(app)),
			fix:     "deal with the error; a retry keeps its revision, so after a change in Git " + e.terminate(app),
			isFault: true,
		}}
	case pruneWait.MatchString(state.Message):
		return []cause{{
			why: "waits for someone to confirm that it may prune " + pruneWait.FindStringSubmatch(state.Message)[1],
			fix: "run argocd app confirm-deletion " + e.cliName(app),
		}}
	case deleteWait.MatchString(state.Message):
		return e.deletionWaits(app)
	case len(app.awaited()) > 0:
		return e.objectWaits(ctx, app)
	}
	return []cause{{
		why: "names no object that it waits for; Argo CD last said: " + said,
		fix: "if that lasts, " + e.wakeArgoCD(app),
	}}
}

// deletionWaits explains a sync that waits for a pruned object, or a hook's last run, to go.
func (e *exam) deletionWaits(app *application) []cause {
	named := deleteWait.FindStringSubmatch(app.state().Message)
	opening := "waits for the deletion of " + named[2] + " " + named[3]
	if e.placeOf(app) != here {
		unseen := e.whyUnseen(app)
		return []cause{{why: opening + "; " + unseen.why, fix: unseen.fix}}
	}

	var waits []cause
	for _, o := range e.inventory.terminating {
		resource := resourceOf(o.key)
		isNamed := resource.GroupKind == health.NewGroupKind(named[1], named[2]) && resource.Name == named[3]
		isPruned := slices.ContainsFunc(app.results(), func(r result) bool {
			return r.Status == "Pruned" && r.resource() == resource
		})
		if isPruned || (o.app == app.key() && (isNamed || o.isHook)) {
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

func (e *exam) checkGoneHooks(ctx context.Context, app *application) {
	fix := e.terminate(app) + " and sync again; " +
		"if a TTL deleted the hook, remove that or install hookhealth's admission layer"
	for _, r := range app.awaited() {
		if e.isGoneHook(app, r) && e.stillAwaits(ctx, app, r) {
			e.report("hook-gone", finding.Error, app.String(),
				fmt.Sprintf("the sync is waiting for the hook %s, which no longer exists", r), fix)
		}
	}
}

func (e *exam) isGoneHook(app *application, r result) bool {
	isAttempting := app.isSyncing() && !app.isBetweenRetries()
	return isAttempting && r.isHook() && e.placeOf(app) == here && e.inventory.lacks(r.resource())
}

// stillAwaits keeps a hook that ended during the inventory from being taken for lost.
func (e *exam) stillAwaits(ctx context.Context, app *application, hook result) bool {
	now := e.readAgain(ctx, app)
	isTheHook := func(r result) bool { return r.resource() == hook.resource() }
	return now != nil && now.isSyncing() && slices.ContainsFunc(now.awaited(), isTheHook)
}

// isUnchanged keeps a sync that has moved on since it was read from being taken for stuck.
func (e *exam) isUnchanged(ctx context.Context, app *application) bool {
	now := e.readAgain(ctx, app)
	if now == nil || !now.isInFlight() {
		return false
	}
	before, after := app.state(), now.state()
	isSameStage := before.Phase == after.Phase && before.StartedAt.Equal(&after.StartedAt)
	return isSameStage && len(app.awaited()) == len(now.awaited())
}

// readAgain returns nil if the Application has gone, or cannot be read.
func (e *exam) readAgain(ctx context.Context, app *application) *application {
	var now *application
	u, err := e.live.Hub.Resource(live.Applications).Namespace(app.Namespace).Get(ctx, app.Name, metav1.GetOptions{})
	if err == nil {
		now, err = readApplication(u)
	}
	if err == nil {
		return now
	}
	if !apierrors.IsNotFound(err) {
		e.report("not-examined", finding.Warning, app.String(),
			"its sync looks stuck, and it could not be read again to make sure: "+err.Error(),
			"deal with that, and run doctor again")
	}
	return nil
}

// lastError returns why an attempt failed. Argo CD's own message often says only that a task did.
func lastError(app *application) string {
	parts := []string{quote(app.state().Message)}
	for _, r := range app.results() {
		hasFailed := r.Status == "SyncFailed" || r.HookPhase == "Failed" || r.HookPhase == "Error"
		if hasFailed && !strings.Contains(app.state().Message, r.Message) {
			parts = append(parts, fmt.Sprintf("%s: %s", r, quote(r.Message)))
		}
	}
	return strings.Join(parts, "; ")
}
