package admission

import (
	"fmt"
	"strconv"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// Policies returns a MutatingAdmissionPolicy and its binding for each kind. The
// version is v1alpha1, v1beta1 or v1, which are alike in all that is used.
func (s Scope) Policies(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	var objects []runtime.Object
	for _, kind := range tend.Kinds {
		meta := metav1.ObjectMeta{Name: Name + "-park-" + kind.Resource.Resource}
		policy := &v1beta1.MutatingAdmissionPolicy{
			TypeMeta: typeMeta(version, "MutatingAdmissionPolicy"), ObjectMeta: meta,
			Spec: v1beta1.MutatingAdmissionPolicySpec{
				MatchConstraints:   match(namespaces, rule(kind)),
				Variables:          s.variables(kind),
				FailurePolicy:      new(v1beta1.Ignore),
				ReinvocationPolicy: v1.IfNeededReinvocationPolicy,
			},
		}
		for _, path := range kind.TTLFields {
			policy.Spec.Mutations = append(policy.Spec.Mutations, mutation(path))
		}
		objects = append(objects, policy, &v1beta1.MutatingAdmissionPolicyBinding{
			TypeMeta: typeMeta(version, "MutatingAdmissionPolicyBinding"), ObjectMeta: meta,
			Spec: v1beta1.MutatingAdmissionPolicyBindingSpec{PolicyName: meta.Name},
		})
	}
	return objects
}

// variables is [Scope.Handle] in CEL.
func (s Scope) variables(kind *tend.Kind) []v1beta1.Variable {
	annotation := func(name string) string { return fmt.Sprintf("variables.annotations[?%q]", name) }
	users := make([]string, len(s.Users))
	for i, user := range s.Users {
		users[i] = strconv.Quote(user)
	}
	var numbers []string
	for _, path := range kind.TTLFields {
		numbers = append(numbers, fmt.Sprintf("type(%s.orValue(0)) in [dyn(int), dyn(null_type)]", optional(path)))
	}
	return []v1beta1.Variable{
		{Name: "annotations", Expression: "object.metadata.?annotations.orValue({})"},
		{Name: "id", Expression: annotation(argocd.TrackingAnnotation) + `.orValue("").split(":")`},
		{Name: "tracked", Expression: lines(
			fmt.Sprintf(`size(variables.id) == 3 && variables.id[0] != "" && variables.id[1] == %q &&`, kind.GroupKind()),
			`(variables.id[2] == request.namespace + "/" + object.metadata.?name.orValue("") ||`,
			` variables.id[2] == request.namespace + "/" && has(object.metadata.generateName))`,
		)},
		{Name: "managed", Expression: lines(
			`size(object.metadata.?ownerReferences.orValue([])) == 0 &&`,
			annotation(lifecycle.SkipAnnotation)+`.orValue("") != "true" &&`,
			strings.Join(numbers, " &&\n")+" &&",
			"(variables.tracked || !"+annotation(argocd.TrackingAnnotation)+".hasValue()) &&",
			fmt.Sprintf(`(variables.tracked && %s.orValue("") == %q ||`, annotation(argocd.InstallationAnnotation), s.InstallationID),
			fmt.Sprintf(` request.userInfo.username in [%s])`, strings.Join(users, ", ")),
		)},
		{Name: "hook", Expression: lines(
			annotation(argocd.HookAnnotation)+".hasValue()",
			"? "+annotation(argocd.HookAnnotation)+`.value().trim() != "Skip"`,
			": "+annotation(argocd.HelmHookAnnotation)+`.orValue("crd-install") != "crd-install"`,
		)},
		{Name: "parks", Expression: lines(
			"variables.managed && (variables.hook",
			fmt.Sprintf(`? request.operation == "CREATE" && !(%q in object.metadata.?finalizers.orValue([]))`, argocd.HookFinalizer),
			fmt.Sprintf(": %t)", kind.ParkOrdinary),
		)},
	}
}

func mutation(path []string) v1beta1.Mutation {
	field := "object." + strings.Join(path, ".")
	return v1beta1.Mutation{PatchType: v1beta1.PatchTypeJSONPatch, JSONPatch: &v1beta1.JSONPatch{Expression: lines(
		fmt.Sprintf("variables.parks && type(%s.orValue(-1)) == int &&", optional(path)),
		fmt.Sprintf("%s.orValue(-1) >= 0 && %s < %d", optional(path), field, lifecycle.ParkLimit),
		fmt.Sprintf(`? [JSONPatch{op: "replace", path: %q, value: %s + %d}]`, pointer(path), field, lifecycle.ParkOffset),
		": []",
	)}}
}

func optional(path []string) string { return "object.?" + strings.Join(path, ".?") }

func lines(text ...string) string { return strings.Join(text, "\n") }
