package admission

import (
	"fmt"
	"strconv"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// Confine returns a ValidatingAdmissionPolicy, and its binding, that lets a user
// change the hook finalizer, hookhealth's annotations and a Job's TTL, and
// nothing else. RBAC cannot say that: to patch a Job is to run anything.
func Confine(user string, others []schema.GroupResource) []runtime.Object {
	resources := match(nil, updates(tend.Job.Resource.GroupResource()))
	for _, resource := range append([]schema.GroupResource{tend.Workflow.Resource.GroupResource()}, others...) {
		resources.ResourceRules = append(resources.ResourceRules, v1beta1.NamedRuleWithOperations{RuleWithOperations: updates(resource)})
	}
	finalizers := func(object string) string {
		return fmt.Sprintf("%s.metadata.?finalizers.orValue([]).filter(f, f != %q)", object, argocd.HookFinalizer)
	}
	const message = "hookhealth may change only the hook finalizer, hookhealth.io/ annotations and the TTL"
	var validations []v1beta1.Validation
	for _, expression := range []string{
		same("", oneOf("metadata", "spec")),
		same(".?spec.orValue({})", oneOf(tend.Job.TTLFields[0][1])),
		same(".metadata", oneOf("annotations", "finalizers", "generation", "managedFields", "resourceVersion")),
		same(".metadata.?annotations.orValue({})", `k.startsWith("hookhealth.io/")`),
		finalizers("object") + " ==\n" + finalizers("oldObject"),
	} {
		validations = append(validations, v1beta1.Validation{Expression: expression, Message: message})
	}
	return validating("v1", Name+"-confine", v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: resources,
		MatchConditions:  []v1beta1.MatchCondition{{Name: "hookhealth", Expression: "request.userInfo.username == " + strconv.Quote(user)}},
		FailurePolicy:    new(v1beta1.Fail),
		Validations:      validations,
	})
}

// same says that a map is unchanged, but for each key k that may change.
func same(path, mayChange string) string {
	return fmt.Sprintf("[[dyn(object%[1]s), dyn(oldObject%[1]s)], [dyn(oldObject%[1]s), dyn(object%[1]s)]].all(m,\n"+
		"  m[0].all(k, %[2]s || k in m[1] && m[0][k] == m[1][k]))", path, mayChange)
}

func oneOf(keys ...string) string { return `k in ["` + strings.Join(keys, `", "`) + `"]` }

func updates(resource schema.GroupResource) v1.RuleWithOperations {
	return v1.RuleWithOperations{Operations: []v1.OperationType{v1.Update}, Rule: v1.Rule{
		APIGroups: []string{resource.Group}, APIVersions: []string{"*"}, Resources: []string{resource.Resource}, Scope: new(v1.AllScopes),
	}}
}

func validating(version, name string, spec v1beta1.ValidatingAdmissionPolicySpec) []runtime.Object {
	meta := metav1.ObjectMeta{Name: name}
	return []runtime.Object{
		&v1beta1.ValidatingAdmissionPolicy{TypeMeta: typeMeta(version, "ValidatingAdmissionPolicy"), ObjectMeta: meta, Spec: spec},
		&v1beta1.ValidatingAdmissionPolicyBinding{
			TypeMeta: typeMeta(version, "ValidatingAdmissionPolicyBinding"), ObjectMeta: meta,
			Spec: v1beta1.ValidatingAdmissionPolicyBindingSpec{PolicyName: name, ValidationActions: []v1beta1.ValidationAction{v1beta1.Deny}},
		},
	}
}
