package admission

import (
	"fmt"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Policies returns a MutatingAdmissionPolicy that parks Jobs, and its binding. The
// version is v1alpha1, v1beta1 or v1, which are alike in all that is used. With
// [Scope.CreateOnce], a ValidatingAdmissionPolicy and its binding follow.
//
// Workflows are left out. Until an API server has read a CRD's schema, which takes some
// seconds after each start, it refuses whatever reaches a mutation, even under Ignore.
func (s Scope) Policies(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	meta := metav1.ObjectMeta{Name: Name + "-park-jobs"}
	policy := &v1beta1.MutatingAdmissionPolicy{
		TypeMeta:   typeMeta(version, "MutatingAdmissionPolicy"),
		ObjectMeta: meta,
		Spec: v1beta1.MutatingAdmissionPolicySpec{
			MatchConstraints:   match(namespaces, parkingRule(workload.Job)),
			Variables:          s.variables(),
			Mutations:          []v1beta1.Mutation{parkTTL()},
			FailurePolicy:      new(v1beta1.Ignore),
			ReinvocationPolicy: v1.IfNeededReinvocationPolicy,
		},
	}
	binding := &v1beta1.MutatingAdmissionPolicyBinding{
		TypeMeta:   typeMeta(version, "MutatingAdmissionPolicyBinding"),
		ObjectMeta: meta,
		Spec:       v1beta1.MutatingAdmissionPolicyBindingSpec{PolicyName: meta.Name},
	}
	objects := []runtime.Object{policy, binding}
	if s.CreateOnce {
		policy.Spec.Mutations = append(policy.Spec.Mutations, labelDeleteHook())
		objects = append(objects, createOncePolicy(namespaces)...)
	}
	return objects
}

// variables says in CEL what [Scope.Handle] says in Go.
func (s Scope) variables() []v1beta1.Variable {
	return []v1beta1.Variable{
		{Name: "annotations", Expression: "object.metadata.?annotations.orValue({})"},
		{Name: "id", Expression: annotation(argocd.TrackingAnnotation) + `.orValue("").split(":")`},
		{Name: "tracked", Expression: lines(
			fmt.Sprintf(`size(variables.id) == 3 && variables.id[0] != "" && variables.id[1] == %q &&`, workload.Job.GroupKind()),
			`(variables.id[2] == request.namespace + "/" + object.metadata.?name.orValue("") ||`,
			` variables.id[2] == request.namespace + "/" && has(object.metadata.generateName))`,
		)},
		{Name: "managed", Expression: s.managed()},
		{Name: "hook", Expression: lines(
			annotation(argocd.HookAnnotation)+".hasValue()",
			"? "+annotation(argocd.HookAnnotation)+`.value().trim() != "Skip" ||`,
			"  "+namesPhase(argocd.HelmHookAnnotation, "pre-delete", "post-delete"),
			": "+annotation(argocd.HelmHookAnnotation)+`.orValue("crd-install") != "crd-install"`,
		)},
		{Name: "parks", Expression: lines(
			"variables.managed && (!variables.hook ||",
			` request.operation == "CREATE" && !(`+hasHookFinalizer+"))",
		)},
	}
}

// managed is [Scope.manages] in CEL.
func (s Scope) managed() string {
	byUser := "request.userInfo.username in " + list(s.Users...)
	if s.InstallationID != "" {
		byUser = "!variables.tracked && " + byUser
	}
	installation := annotation(argocd.InstallationAnnotation) + `.orValue("")`
	return lines(
		hasNoOwner+" &&",
		annotation(lifecycle.SkipAnnotation)+`.orValue("") != "true" &&`,
		"(variables.tracked || !"+annotation(argocd.TrackingAnnotation)+".hasValue()) &&",
		fmt.Sprintf(`(variables.tracked && %s == %q ||`, installation, s.InstallationID),
		" "+byUser+")",
	)
}

func parkTTL() v1beta1.Mutation {
	field := "object." + workload.JobTTL.String()
	return jsonPatch(lines(
		fmt.Sprintf("variables.parks && has(%s) &&", field),
		fmt.Sprintf("%[1]s >= 0 && %[1]s < %[2]d", field, lifecycle.ParkLimit),
		fmt.Sprintf(`? [JSONPatch{op: "replace", path: %q, value: %s + %d}]`,
			workload.JobTTL.Pointer(), field, lifecycle.ParkOffset),
		": []",
	))
}

func jsonPatch(expression string) v1beta1.Mutation {
	return v1beta1.Mutation{PatchType: v1beta1.PatchTypeJSONPatch, JSONPatch: &v1beta1.JSONPatch{Expression: expression}}
}

// ProtectWorkflows returns a ValidatingAdmissionPolicy, and its binding, that
// stops a stale write from turning a Succeeded Workflow into a failed one. A
// retry still works because it goes by way of Running, and a resubmission is a
// new object.
func ProtectWorkflows(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	const (
		hadNotSucceeded = `oldObject.?status.?phase.orValue("") != "Succeeded"`
		fails           = `object.?status.?phase.orValue("") in ["Error", "Failed"]`
	)
	return validating(version, Name+"-protect-workflows", v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: match(namespaces, updates(workload.Workflow.Resource.GroupResource())),
		FailurePolicy:    new(v1beta1.Ignore),
		Validations: []v1beta1.Validation{{
			Expression: hadNotSucceeded + " || !(" + fails + ")",
			Message:    "a Workflow that has Succeeded cannot become Error or Failed; this write was made from a stale copy",
		}},
	}, nil)
}
