package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/suffix"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

func (e *exam) checkFinalizers(ctx context.Context) {
	for _, key := range e.inventory.finalized {
		e.reportFinalizer(ctx, key, e.judge(ctx, key))
	}
}

// A verdict is what came of looking at one object that has the hook finalizer.
type verdict struct {
	live.Step
	// unread is why it could not be judged, and refusal why it could not be released.
	unread, refusal error
}

// judge decides about an object's finalizer, and with --fix releases a leaked one.
func (e *exam) judge(ctx context.Context, key workload.Key) verdict {
	var v verdict
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		v = verdict{}
		v.Step, v.unread = e.live.DecideFinalizer(ctx, e.settings, key)
		if v.unread == nil && v.Action == lifecycle.Release && e.Fix {
			_, v.refusal = e.live.Apply(ctx, v.Step)
		}
		return v.refusal
	})
	if apierrors.IsConflict(v.refusal) {
		// It kept changing, so no decision about it could be trusted.
		v.unread = v.refusal
	}
	return v
}

func (e *exam) reportFinalizer(ctx context.Context, key workload.Key, v verdict) {
	const leak = "leaked-finalizer"
	object := key.String()
	isAwaited := v.Action == lifecycle.Wait && v.Reason != lifecycle.ApplicationUnknown
	switch {
	case apierrors.IsNotFound(v.unread) || apierrors.IsNotFound(v.refusal):
		// It has gone since the inventory.
	case v.unread != nil:
		e.report("not-examined", finding.Warning, object,
			"it has the hook finalizer, and could not be judged: "+v.unread.Error(),
			"deal with that, and run doctor again")
	case v.refusal != nil:
		e.report(leak, finding.Error, object,
			v.Message+", and releasing it failed: "+e.explain(ctx, key, v.refusal),
			"deal with that, and run --fix again")
	case v.Action == lifecycle.Release && e.Fix:
		e.report(leak, finding.Note, object, "released: "+v.Message, "nothing more")
	case v.Action == lifecycle.Release:
		e.report(leak, finding.Error, object,
			v.Message+"; it blocks the deletion of this object and its namespace",
			"run hookhealth doctor --fix")
	case v.Workload.HasFinalizer && !isAwaited:
		e.reportDoubt(v.Step)
	case v.Workload.Terminating && key.Kind.IsOther() && v.Reason == "SyncInFlight":
		e.report("finalizer-in-doubt", finding.Warning, object,
			"it is terminating with the hook finalizer while a sync is in flight, which may be waiting for it to go",
			"if the sync is stuck, terminate it and run hookhealth doctor --fix")
	}
}

func (e *exam) reportDoubt(step live.Step) {
	severity := finding.Note
	if step.Workload.Terminating {
		severity = finding.Warning
	}
	why := cmp.Or(step.Message, "it names no Application of its own, or is exempt")
	e.report("finalizer-in-doubt", severity, step.Workload.String(),
		"it has the hook finalizer, which --fix will not touch: "+why,
		"if you know that no sync needs it, remove the finalizer with kubectl edit")
}

// explain finds who may have spoilt a patch that touched only metadata.
func (e *exam) explain(ctx context.Context, key workload.Key, refusal error) string {
	text := refusal.Error()
	if !apierrors.IsInvalid(refusal) {
		return text
	}
	// The server's own message quotes the whole template.
	cause, hasCause := apierrors.StatusCause(refusal, metav1.CauseTypeFieldValueInvalid)
	if hasCause && strings.Contains(cause.Message, validation.FieldImmutableErrorMsg) {
		text = cause.Field + ": " + validation.FieldImmutableErrorMsg
	}

	suspects, err := e.webhooksOnUpdate(ctx, key.Kind)
	if err != nil {
		return text + "; a mutating webhook may have changed the patch, and they cannot be listed: " + err.Error()
	}
	if suspects == nil {
		return text
	}
	return text + ". The patch changed only metadata, so a mutating webhook changed the rest; " +
		"these match updates of this kind: " + strings.Join(suspects, ", ")
}

// webhooksOnUpdate names the mutating webhooks of others that see updates of a kind.
func (e *exam) webhooksOnUpdate(ctx context.Context, kind *workload.Kind) ([]string, error) {
	client := e.typed.AdmissionregistrationV1().MutatingWebhookConfigurations()
	configurations, err := client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	matches := func(rule admissionv1.RuleWithOperations) bool {
		return covers(rule.Operations, admissionv1.Update) &&
			covers(rule.APIGroups, kind.Resource.Group) &&
			covers(rule.Resources, kind.Resource.Resource)
	}
	var names []string
	for _, configuration := range configurations.Items {
		for _, webhook := range configuration.Webhooks {
			if suffix.Trim(configuration.Name) != admission.Name && slices.ContainsFunc(webhook.Rules, matches) {
				names = append(names, configuration.Name+"/"+webhook.Name)
			}
		}
	}
	return names, nil
}

// covers reports whether a list in a webhook's rule has a value, or a wildcard.
func covers[S ~string](list []S, value S) bool {
	return slices.ContainsFunc(list, func(item S) bool { return item == value || item == "*" || item == "*/*" })
}

// checkUntended looks at an object that relies on the controller.
func (e *exam) checkUntended(w *workload.Workload, app lifecycle.Application) {
	if e.leaseError != nil {
		unread := whyUnread(e.leaseError, "list leases")
		e.report("not-examined", finding.Note, "Cluster//",
			"objects rely on hookhealth's controller, and its lease could not be read, since "+unread.why, unread.fix)
		e.leaseError = nil // Once is enough.
	}

	what := "a parked TTL, so it will not be deleted"
	if !w.TTL.Parked {
		what = "an earlier release's spent mark, which blocks a sync if its delete policy changes"
	}
	report := func(why, fix string) {
		e.report("untended", finding.Warning, w.String(), "it has "+what+", and "+why, fix)
	}

	// The controller's --keep-jobs need not be doctor's, so it is late only if it would act in either mode.
	always, safe := e.overdue(w, app, lifecycle.KeepAlways), e.overdue(w, app, lifecycle.KeepSafe)
	isCleanup := func(d lifecycle.Decision) bool {
		return d.Action == lifecycle.Delete || d.Action == lifecycle.Unmark
	}

	const startIt = "start the controller, with a --namespace-selector that covers this; or run hookhealth uninstall"
	switch {
	case e.controllerIsAbsent:
		report("no controller holds hookhealth's lease", startIt)
	case isCleanup(always) && isCleanup(safe):
		report("the controller has not acted though "+always.Message, startIt)
	}
}

// overdue returns what was due a grace period ago, which the controller has had time to do.
func (e *exam) overdue(w *workload.Workload, app lifecycle.Application, keep lifecycle.KeepJobs) lifecycle.Decision {
	policy := e.policyWith(keep)
	// The controller's --stale-guard is not known here, but a mark suggests it.
	policy.StaleGuard = w.Spent != lifecycle.Unmarked
	return lifecycle.Decide(w.Object, app, policy, time.Now().Add(-e.Policy.Grace))
}
