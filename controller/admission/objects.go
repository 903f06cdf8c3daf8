package admission

import (
	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/controller/workload"
)

// This file has the parts that the admission objects share. Fields that have a
// default are written out, so that an Argo CD that installs them sees no drift.

// parkingRule matches the writes in which a TTL may need parking.
func parkingRule(kind *workload.Kind) v1.RuleWithOperations {
	operations := []v1.OperationType{v1.Create}
	if kind.ParkOrdinary {
		operations = append(operations, v1.Update)
	}
	return writes(kind, operations...)
}

func writes(kind *workload.Kind, operations ...v1.OperationType) v1.RuleWithOperations {
	return v1.RuleWithOperations{Operations: operations, Rule: v1.Rule{
		APIGroups:   []string{kind.Resource.Group},
		APIVersions: []string{kind.Resource.Version},
		Resources:   []string{kind.Resource.Resource},
		Scope:       new(v1.NamespacedScope),
	}}
}

// updates matches every update of a resource.
func updates(resource schema.GroupResource) v1.RuleWithOperations {
	return v1.RuleWithOperations{Operations: []v1.OperationType{v1.Update}, Rule: v1.Rule{
		APIGroups:   []string{resource.Group},
		APIVersions: []string{"*"},
		Resources:   []string{resource.Resource},
		Scope:       new(v1.AllScopes),
	}}
}

// match takes nil for all namespaces.
func match(namespaces *metav1.LabelSelector, rules ...v1.RuleWithOperations) *v1beta1.MatchResources {
	if namespaces == nil {
		namespaces = &metav1.LabelSelector{}
	}
	resources := &v1beta1.MatchResources{
		NamespaceSelector: namespaces,
		ObjectSelector:    &metav1.LabelSelector{},
		MatchPolicy:       new(v1beta1.Equivalent),
	}
	for _, rule := range rules {
		resources.ResourceRules = append(resources.ResourceRules, v1beta1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	return resources
}

// validating returns a ValidatingAdmissionPolicy, and a binding that enforces it.
// The params are nil unless the policy has a ParamKind.
func validating(
	version, name string, spec v1beta1.ValidatingAdmissionPolicySpec, params *v1beta1.ParamRef,
) []runtime.Object {
	meta := metav1.ObjectMeta{Name: name}
	policy := &v1beta1.ValidatingAdmissionPolicy{
		TypeMeta:   typeMeta(version, "ValidatingAdmissionPolicy"),
		ObjectMeta: meta,
		Spec:       spec,
	}
	binding := &v1beta1.ValidatingAdmissionPolicyBinding{
		TypeMeta:   typeMeta(version, "ValidatingAdmissionPolicyBinding"),
		ObjectMeta: meta,
		Spec: v1beta1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName:        name,
			ParamRef:          params,
			ValidationActions: []v1beta1.ValidationAction{v1beta1.Deny},
		},
	}
	return []runtime.Object{policy, binding}
}

func typeMeta(version, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1.GroupName + "/" + version, Kind: kind}
}
