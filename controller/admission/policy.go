package admission

import (
	"fmt"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
)

// Policies returns a MutatingAdmissionPolicy and its binding for each kind. The
// version is v1alpha1, v1beta1 or v1, which are alike in all that is used. With
// [Scope.CreateOnce], a ValidatingAdmissionPolicy and its binding follow.
func (s Scope) Policies(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	var objects []runtime.Object
	for _, kind := range workload.Kinds {
		meta := metav1.ObjectMeta{Name: Name + "-park-" + kind.Resource.Resource}
		policy := &v1beta1.MutatingAdmissionPolicy{
			TypeMeta:   typeMeta(version, "MutatingAdmissionPolicy"),
			ObjectMeta: meta,
			Spec: v1beta1.MutatingAdmissionPolicySpec{
				MatchConstraints:   match(namespaces, parkingRule(kind)),
				Variables:          s.variables(kind),
				FailurePolicy:      new(v1beta1.Ignore),
				ReinvocationPolicy: v1.IfNeededReinvocationPolicy,
			},
		}
		for _, path := range kind.TTLFields {
			policy.Spec.Mutations = append(policy.Spec.Mutations, mutation(path))
		}
		if !kind.ParkOrdinary {
			policy.Spec.MatchConditions = hooksWithATTL(kind)
		}
		if s.CreateOnce && kind == workload.Job {
			policy.Spec.Mutations = append(policy.Spec.Mutations, labelDeleteHook())
		}
		binding := &v1beta1.MutatingAdmissionPolicyBinding{
			TypeMeta:   typeMeta(version, "MutatingAdmissionPolicyBinding"),
			ObjectMeta: meta,
			Spec:       v1beta1.MutatingAdmissionPolicyBindingSpec{PolicyName: meta.Name},
		}
		objects = append(objects, policy, binding)
	}
	if s.CreateOnce {
		objects = append(objects, createOncePolicy(namespaces)...)
	}
	return objects
}

// hooksWithATTL keeps all other objects away from the mutations. An API server that has
// yet to read a CRD's schema refuses whatever reaches them, even under failurePolicy:
// Ignore. A match condition cannot use the policy's variables.
func hooksWithATTL(kind *workload.Kind) []v1beta1.MatchCondition {
	hookAnnotations := list(argocd.HookAnnotation, argocd.HelmHookAnnotation)
	var hasTTL []string
	for _, path := range kind.TTLFields {
		hasTTL = append(hasTTL, optional(path)+".hasValue()")
	}
	return []v1beta1.MatchCondition{
		{Name: "hook", Expression: hookAnnotations + ".exists(name, name in object.metadata.?annotations.orValue({}))"},
		{Name: "ttl", Expression: strings.Join(hasTTL, " ||\n")},
	}
}

// variables says in CEL what [Scope.Handle] says in Go.
func (s Scope) variables(kind *workload.Kind) []v1beta1.Variable {
	return []v1beta1.Variable{
		{Name: "annotations", Expression: "object.metadata.?annotations.orValue({})"},
		{Name: "id", Expression: annotation(argocd.TrackingAnnotation) + `.orValue("").split(":")`},
		{Name: "tracked", Expression: lines(
			fmt.Sprintf(`size(variables.id) == 3 && variables.id[0] != "" && variables.id[1] == %q &&`, kind.GroupKind()),
			`(variables.id[2] == request.namespace + "/" + object.metadata.?name.orValue("") ||`,
			` variables.id[2] == request.namespace + "/" && has(object.metadata.generateName))`,
		)},
		{Name: "managed", Expression: s.managed(kind)},
		{Name: "hook", Expression: lines(
			annotation(argocd.HookAnnotation)+".hasValue()",
			"? "+annotation(argocd.HookAnnotation)+`.value().trim() != "Skip" ||`,
			"  "+namesPhase(argocd.HelmHookAnnotation, "pre-delete", "post-delete"),
			": "+annotation(argocd.HelmHookAnnotation)+`.orValue("crd-install") != "crd-install"`,
		)},
		{Name: "parks", Expression: lines(
			"variables.managed && (variables.hook",
			`? request.operation == "CREATE" && !(`+hasHookFinalizer+")",
			fmt.Sprintf(": %t)", kind.ParkOrdinary),
		)},
	}
}

// managed is [Scope.manages] in CEL.
func (s Scope) managed(kind *workload.Kind) string {
	conditions := []string{
		`size(object.metadata.?ownerReferences.orValue([])) == 0`,
		annotation(lifecycle.SkipAnnotation) + `.orValue("") != "true"`,
	}
	for _, path := range kind.TTLFields {
		isWhole := fmt.Sprintf("type(%s.orValue(0)) in [dyn(int), dyn(null_type)]", optional(path))
		conditions = append(conditions, isWhole)
	}
	byUser := "request.userInfo.username in " + list(s.Users...)
	if s.InstallationID != "" {
		byUser = "!variables.tracked && " + byUser
	}
	installation := annotation(argocd.InstallationAnnotation) + `.orValue("")`
	conditions = append(conditions,
		"(variables.tracked || !"+annotation(argocd.TrackingAnnotation)+".hasValue())",
		lines(
			fmt.Sprintf(`(variables.tracked && %s == %q ||`, installation, s.InstallationID),
			" "+byUser+")",
		))
	return strings.Join(conditions, " &&\n")
}

func mutation(path workload.Path) v1beta1.Mutation {
	field := "object." + path.String()
	expression := lines(
		fmt.Sprintf("variables.parks && type(%s.orValue(-1)) == int &&", optional(path)),
		fmt.Sprintf("%s.orValue(-1) >= 0 && %s < %d", optional(path), field, lifecycle.ParkLimit),
		fmt.Sprintf(`? [JSONPatch{op: "replace", path: %q, value: %s + %d}]`, path.Pointer(), field, lifecycle.ParkOffset),
		": []",
	)
	return jsonPatch(expression)
}

func jsonPatch(expression string) v1beta1.Mutation {
	return v1beta1.Mutation{PatchType: v1beta1.PatchTypeJSONPatch, JSONPatch: &v1beta1.JSONPatch{Expression: expression}}
}
