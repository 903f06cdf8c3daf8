package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/tend"
)

const leak = "leaked-finalizer"

func (e *exam) checkFinalizers(ctx context.Context) error {
	// Only the finalizer is judged here, so no other step may come before it.
	live := e.live
	live.FinalizerOnly = true
	for _, key := range e.inventory.finalized {
		var step tend.Step
		var refusal error
		err := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
			if step, err = live.Decide(ctx, e.argo, key); err == nil && e.Fix && step.Action == lifecycle.Release {
				if _, refusal = live.Apply(ctx, step); apierrors.IsConflict(refusal) {
					return refusal
				}
			}
			return err
		})
		switch object := key.String(); {
		case apierrors.IsNotFound(err) || apierrors.IsNotFound(refusal):
		case err != nil:
			e.report("not-examined", lint.Warning, object, "it has the hook finalizer, and could not be judged: "+err.Error(), "deal with that, and run doctor again")
		case refusal != nil:
			e.report(leak, lint.Error, object, step.Message+", and releasing it failed: "+e.explain(ctx, key, refusal), "deal with that, and run --fix again")
		case step.Action == lifecycle.Release && e.Fix:
			e.report(leak, lint.Note, object, "released: "+step.Message, "nothing more")
		case step.Action == lifecycle.Release:
			e.report(leak, lint.Error, object, step.Message+"; it blocks the deletion of this object and its namespace", "run hookhealth doctor --fix")
		case step.Workload.HasFinalizer && (step.Action != lifecycle.Wait || step.Reason == lifecycle.ApplicationUnknown):
			e.reportDoubt(step)
		case step.Workload.Terminating && key.Kind.IsOther() && step.Reason == "SyncInFlight":
			e.report("finalizer-in-doubt", lint.Warning, object, "it is terminating with the hook finalizer while a sync is in flight, which may be waiting for it to go",
				"if the sync is stuck, terminate it and run hookhealth doctor --fix")
		}
	}
	return nil
}

func (e *exam) reportDoubt(step tend.Step) {
	severity, why := lint.Note, step.Message
	if step.Workload.Terminating {
		severity = lint.Warning
	}
	if why == "" {
		why = "it names no Application of its own, or is exempt"
	}
	e.report("finalizer-in-doubt", severity, step.Workload.String(), "it has the hook finalizer, which --fix will not touch: "+why,
		"if you know that no sync needs it, remove the finalizer with kubectl edit")
}

// explain finds who may have spoilt a patch that touched only metadata.
func (e *exam) explain(ctx context.Context, key tend.Key, refusal error) string {
	if !apierrors.IsInvalid(refusal) {
		return refusal.Error()
	}
	text := refusal.Error()
	// The server's own message quotes the whole template.
	if cause, ok := apierrors.StatusCause(refusal, metav1.CauseTypeFieldValueInvalid); ok && strings.Contains(cause.Message, "field is immutable") {
		text = cause.Field + ": field is immutable"
	}
	configurations, err := e.clientset.AdmissionregistrationV1().MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Sprintf("%s; a mutating webhook may have changed the patch, and they cannot be listed: %v", text, err)
	}
	var names []string
	for _, configuration := range configurations.Items {
		for _, webhook := range configuration.Webhooks {
			if slices.ContainsFunc(webhook.Rules, func(r admissionv1.RuleWithOperations) bool { return matches(r, key.Kind) }) && configuration.Name != "hookhealth" {
				names = append(names, configuration.Name+"/"+webhook.Name)
			}
		}
	}
	if names == nil {
		return text
	}
	return fmt.Sprintf("%s. The patch changed only metadata, so a mutating webhook changed the rest; these match updates of this kind: %s", text, strings.Join(names, ", "))
}

func matches(rule admissionv1.RuleWithOperations, kind *tend.Kind) bool {
	covers := func(list []string, want string) bool {
		return slices.ContainsFunc(list, func(s string) bool { return s == want || s == "*" || s == "*/*" })
	}
	updates := slices.Contains(rule.Operations, admissionv1.Update) || slices.Contains(rule.Operations, admissionv1.OperationAll)
	return updates && covers(rule.APIGroups, kind.Resource.Group) && covers(rule.Resources, kind.Resource.Resource)
}
