// Package kinds knows Kubernetes' own kinds, and guesses which kind a misspelt name
// stands for. It needs no cluster, so of a
// custom kind it can only tell whether the name has a possible form.
//
// Start with [Misspelt].
package kinds

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/hookhealth/hookhealth/health"
)

// builtin has the Go types of each of Kubernetes' own kinds, one for each version.
var builtin = sync.OnceValue(func() map[health.GroupKind][]reflect.Type {
	types := map[health.GroupKind][]reflect.Type{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		// The scheme also holds lists and options, which are not objects.
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject {
			gk := health.NewGroupKind(gvk.Group, gvk.Kind)
			types[gk] = append(types[gk], goType)
		}
	}
	return types
})

// GoTypes returns the types of one of Kubernetes' own kinds, in no order, and nil for any other.
func GoTypes(gk health.GroupKind) []reflect.Type { return builtin()[gk] }

// IsBuiltin reports whether a kind is one of Kubernetes' own.
func IsBuiltin(gk health.GroupKind) bool {
	_, ok := builtin()[gk]
	return ok
}

// StartsWithStatus reports whether the API server gives a new object of this
// kind an empty status. A custom resource has none until its controller writes it.
func StartsWithStatus(gk health.GroupKind) bool {
	return slices.ContainsFunc(builtin()[gk], func(goType reflect.Type) bool {
		status, ok := goType.FieldByName("Status")
		return ok && status.Type.Kind() == reflect.Struct
	})
}

// APIVersions lists Kubernetes' stable kinds as Argo CD lists a cluster's for Helm: each
// group/version, and each group/version/Kind.
func APIVersions() []string {
	all := []string{"apiextensions.k8s.io/v1/CustomResourceDefinition", "apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService"}
	for gvk := range scheme.Scheme.AllKnownTypes() {
		isStable := !strings.Contains(gvk.Version, "alpha") && !strings.Contains(gvk.Version, "beta")
		if isStable && IsBuiltin(health.NewGroupKind(gvk.Group, gvk.Kind)) {
			all = append(all, gvk.GroupVersion().String(), gvk.GroupVersion().String()+"/"+gvk.Kind)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// APIVersionOf returns the newest stable apiVersion of one of Kubernetes' own kinds, or else "".
func APIVersionOf(gk health.GroupKind) string {
	group, kind := gk.Split()
	for _, listed := range slices.Backward(APIVersions()) {
		apiVersion, isOfKind := strings.CutSuffix(listed, "/"+kind)
		if isOfKind && path.Dir(apiVersion) == cmp.Or(group, ".") {
			return apiVersion
		}
	}
	return ""
}

// IsBuiltinGroup reports whether a group is one of Kubernetes' own, other than the core group.
func IsBuiltinGroup(group string) bool {
	return group != "" && scheme.Scheme.IsGroupRegistered(group)
}

// clusterScoped lists by group the kinds that an API server stores without a namespace.
var clusterScoped = map[string][]string{
	"": {"Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": strings.Fields(`
		MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
		ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`),
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
}

// IsClusterScoped reports whether a kind is one of Kubernetes' own, and has no namespace.
func IsClusterScoped(gk health.GroupKind) bool {
	group, kind := gk.Split()
	return slices.Contains(clusterScoped[group], kind)
}
