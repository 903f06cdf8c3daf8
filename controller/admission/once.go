package admission

import (
	"context"
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Argo CD 3.4 and 3.5 create a delete hook again if it is not in their cache yet,
// take AlreadyExists to mean that the hook is done, and delete the Application's
// resources. Any other error is retried, and admission runs before storage can
// answer, so this file refuses the second create as Forbidden.
//
// Argo CD retries without end, so only its own double is refused: the object that
// exists has the same tracking and the same phases, and no sync is creating it.
// Once that object has succeeded, AlreadyExists tells the truth, and is let through.

const refusal = "this delete hook exists already; hookhealth refuses to have it created again, " +
	"because Argo CD would take AlreadyExists for success. Argo CD retries by itself"

// identity lists the annotations that are the same on a hook and its double.
var identity = []string{
	argocd.TrackingAnnotation, argocd.InstallationAnnotation, argocd.HookAnnotation, argocd.HelmHookAnnotation,
}

// Handler returns the whole webhook. It reads the cluster only for a delete hook.
func (s Scope) Handler(cluster dynamic.Interface) admission.Handler {
	return admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		if s.CreateOnce && s.isDouble(ctx, cluster, request) {
			return admission.Denied(refusal)
		}
		return s.Handle(ctx, request)
	})
}

func (s Scope) isDouble(ctx context.Context, cluster dynamic.Interface, request admission.Request) bool {
	if request.Operation != admissionv1.Create {
		return false
	}
	w, created := s.read(request)
	if w == nil || !w.Hook.Delete() || w.Name == "" || isSync(w, request) {
		return false
	}
	existing, err := cluster.Resource(w.Kind.Resource).Namespace(w.Namespace).Get(ctx, w.Name, metav1.GetOptions{})
	if err != nil {
		// Most likely there is none. Any other error fails open.
		return false
	}
	return isSameHook(existing, created) && workload.Read(w.Kind, existing).Outcome != lifecycle.Succeeded
}

// isSync reports whether a sync is creating a hook that has a sync phase too.
// Before 3.0 a sync adds no finalizer, but unlike a deletion it names a manager.
func isSync(w *workload.Workload, request admission.Request) bool {
	var options metav1.CreateOptions
	_ = json.Unmarshal(request.Options.Raw, &options) // Without options, there is no manager.
	return w.HasFinalizer || options.FieldManager == argocd.FieldManager
}

func isSameHook(existing, created *unstructured.Unstructured) bool {
	old, annotations := existing.GetAnnotations(), created.GetAnnotations()
	if old[lifecycle.SkipAnnotation] == "true" {
		return false
	}
	for _, name := range identity {
		if old[name] != annotations[name] {
			return false
		}
	}
	// Under label tracking, any label could be the one that names the Application.
	hasID := annotations[argocd.TrackingAnnotation] != ""
	return hasID || labels.SelectorFromSet(created.GetLabels()).Matches(labels.Set(existing.GetLabels()))
}

// deleteHookLabel narrows the policy. The API server evaluates that once for each
// Job that it selects, which would otherwise be every Job in the namespace.
const deleteHookLabel = "hookhealth.io/delete-hook"

// labelDeleteHook is a mutation for the policy that parks Jobs.
func labelDeleteHook() v1beta1.Mutation {
	expression := lines(
		`variables.managed && variables.hook && request.operation == "CREATE" &&`,
		"("+namesPhase(argocd.HookAnnotation, "PreDelete", "PostDelete")+" ||",
		" "+namesPhase(argocd.HelmHookAnnotation, "pre-delete", "post-delete")+")",
		"? (has(object.metadata.labels)",
		fmt.Sprintf(`  ? [JSONPatch{op: "add", path: "/metadata/labels/" + jsonpatch.escapeKey(%q), value: "true"}]`,
			deleteHookLabel),
		fmt.Sprintf(`  : [JSONPatch{op: "add", path: "/metadata/labels", value: {%q: "true"}}])`, deleteHookLabel),
		": []",
	)
	return jsonPatch(expression)
}

// createOncePolicy is [Scope.isDouble] in CEL, with each existing delete hook as
// a parameter. It leaves Workflows out, because the API server would log an error
// every second on a cluster without their CRD.
func createOncePolicy(namespaces *metav1.LabelSelector) []runtime.Object {
	deleteHooks := &metav1.LabelSelector{MatchLabels: map[string]string{deleteHookLabel: "true"}}
	creates := match(namespaces, writes(workload.Job, v1.Create))
	creates.ObjectSelector = deleteHooks

	isSync := lines(
		hasHookFinalizer+" ||",
		fmt.Sprintf(`dyn(request.options).?fieldManager.orValue("") == %q`, argocd.FieldManager),
	)
	isSameHook := lines(
		fmt.Sprintf(`variables.old[?%q].orValue("") != "true" &&`, lifecycle.SkipAnnotation),
		list(identity...)+".all(k,",
		`  variables.old[?k].orValue("") == variables.annotations[?k].orValue("")) &&`,
		"("+annotation(argocd.TrackingAnnotation)+".hasValue() ||",
		` object.metadata.labels.all(k, k in params.metadata.labels && params.metadata.labels[k] == object.metadata.labels[k]))`,
	)
	const hasSucceeded = `params.?status.?conditions.orValue([]).exists(c, c.type == "Complete" && c.status == "True")`
	spec := v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: creates,
		MatchConditions:  []v1beta1.MatchCondition{{Name: "same-name", Expression: "params.metadata.name == object.metadata.name"}},
		ParamKind:        &v1beta1.ParamKind{APIVersion: workload.Job.Resource.GroupVersion().String(), Kind: workload.Job.Name},
		FailurePolicy:    new(v1beta1.Ignore),
		Variables: []v1beta1.Variable{
			{Name: "annotations", Expression: "object.metadata.?annotations.orValue({})"},
			{Name: "old", Expression: "params.metadata.?annotations.orValue({})"},
			{Name: "sync", Expression: isSync},
			{Name: "sameHook", Expression: isSameHook},
			{Name: "succeeded", Expression: hasSucceeded},
		},
		Validations: []v1beta1.Validation{{
			Expression: "variables.sync || !variables.sameHook || variables.succeeded",
			Reason:     new(metav1.StatusReasonForbidden),
			Message:    refusal,
		}},
	}
	// A cluster that has mutating policies has validating ones at v1.
	return validating("v1", Name+"-create-once", spec, &v1beta1.ParamRef{
		Selector:                deleteHooks,
		ParameterNotFoundAction: new(v1beta1.AllowAction),
	})
}
