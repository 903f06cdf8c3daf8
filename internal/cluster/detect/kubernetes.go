package detect

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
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
	if err != nil && !d.isGiven("kube-version") {
		return fmt.Errorf("%s, which is no known version; pass --kube-version", evidence)
	}

	// If the flag is absent, given is zero. Package cli refuses a bad one.
	given, _ := install.ParseKubernetes(d.Given["kube-version"])
	if given != found {
		d.choose("kube-version", found.String(), evidence)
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
