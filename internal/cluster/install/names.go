package install

import (
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/suffix"
)

// ClusterName names this install's ClusterRole, its binding and the webhook's
// configuration.
func (o Options) ClusterName() string { return suffix.Add(admission.Name, o.Namespace) }

// addSuffix renames an admission object, and the policy that a binding refers to.
func addSuffix(object runtime.Object, namespace string) {
	named := object.(metav1.Object)
	named.SetName(suffix.Add(named.GetName(), namespace))

	switch binding := object.(type) {
	case *v1beta1.MutatingAdmissionPolicyBinding:
		binding.Spec.PolicyName = suffix.Add(binding.Spec.PolicyName, namespace)
	case *v1beta1.ValidatingAdmissionPolicyBinding:
		binding.Spec.PolicyName = suffix.Add(binding.Spec.PolicyName, namespace)
	}
}
