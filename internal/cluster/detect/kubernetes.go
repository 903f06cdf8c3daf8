package detect

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
)

// findKubernetes finds the version, and the admission policies that work.
func (d *detector) findKubernetes(ctx context.Context) error {
	info, err := d.cluster.Discovery().ServerVersion()
	if err != nil {
		return fmt.Errorf("ask the cluster for its version: %w", err)
	}
	evidence := "the API server is " + info.GitVersion
	found, err := install.ParseKubernetes(info.GitVersion)
	if err != nil || info.EmulationMinor != "" {
		// A server that emulates an earlier version has only that version's APIs.
		found, err = install.ParseKubernetes("1." + cmp.Or(info.EmulationMinor, info.Minor))
	}
	if err != nil && !d.Kubernetes.IsGiven {
		return fmt.Errorf("%s, which is no known version; pass --kube-version", evidence)
	}

	// If the flag is absent, given is zero. Package cli refuses a bad one.
	given, _ := install.ParseKubernetes(d.Kubernetes.Value)
	if given != found {
		d.choose(d.Kubernetes, found.String(), evidence)
	}
	if given != 0 && given != found {
		// What this server has says nothing about that version.
		return nil
	}
	return d.findPolicies(ctx)
}

func (d *detector) findPlurals(context.Context) error {
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(d.cluster.Discovery()))
	d.Plurals = map[health.GroupKind]string{}
	for _, gk := range d.ReleaseKinds {
		group, kind := gk.Split()
		mapping, err := mapper.RESTMapping(schema.GroupKind{Group: group, Kind: kind})
		if meta.IsNoMatchError(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("find the kind %s: %w", gk, err)
		}
		d.Plurals[gk] = mapping.Resource.Resource
	}
	return nil
}

func (d *detector) findPolicies(ctx context.Context) error {
	mutating, err := d.policyAPI(ctx, "MutatingAdmissionPolicy")
	if err != nil {
		return err
	}
	validating, err := d.policyAPI(ctx, "ValidatingAdmissionPolicy")
	if err != nil {
		return err
	}
	d.Served = &install.Served{Mutating: mutating, Validating: validating}
	return nil
}

// policyAPI finds out whether a kind of policy works. Its feature gate has the
// kind's name.
func (d *detector) policyAPI(ctx context.Context, kind string) (install.API, error) {
	version, err := d.servedVersion(kind)
	if err != nil {
		return install.API{}, err
	}
	if version == "" {
		return install.API{Evidence: "the cluster does not serve " + kind}, nil
	}
	served := fmt.Sprintf("the cluster serves %s at %s", kind, version)
	if version == "v1" {
		return install.API{Version: version, Evidence: served}, nil
	}

	// With the API on and the gate off, a server stores policies and runs none.
	isOn, isKnown := d.featureGate(ctx, kind)
	switch {
	case !isKnown:
		const assumed = "; assumed that its feature gate is on, which could not be read from the API server's /metrics"
		return install.API{Version: version, Evidence: served + assumed}, nil
	case !isOn:
		return install.API{Evidence: served + " but has its feature gate off"}, nil
	}
	return install.API{Version: version, Evidence: served + " and has its feature gate on"}, nil
}

// servedVersion returns the most stable version that has a kind and its binding.
func (d *detector) servedVersion(kind string) (string, error) {
	for _, version := range []string{"v1", "v1beta1", "v1alpha1"} {
		list, err := d.cluster.Discovery().ServerResourcesForGroupVersion(admissionv1.GroupName + "/" + version)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return "", fmt.Errorf("ask the cluster whether it serves %s: %w", kind, err)
		}
		if hasKind(list, kind) && hasKind(list, kind+"Binding") {
			return version, nil
		}
	}
	return "", nil
}

func hasKind(list *metav1.APIResourceList, kind string) bool {
	return slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind })
}

// featureGate reads the API server's metrics, where alone it shows its gates.
func (d *detector) featureGate(ctx context.Context, name string) (isOn, isKnown bool) {
	metrics, err := d.cluster.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	if err != nil {
		return false, false
	}
	gauge := regexp.MustCompile(`kubernetes_feature_enabled\{name="` + name + `"[^}]*\} ([01])`).FindSubmatch(metrics)
	if gauge == nil {
		return false, false
	}
	return string(gauge[1]) == "1", true
}
