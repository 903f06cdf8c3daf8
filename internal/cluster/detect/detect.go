// Package detect asks a cluster what an install of hookhealth has to fit. Start
// with [Take].
//
// It only reads, and reads no Secret. Package manifests writes the objects.
package detect

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
)

// Options says where to look, and what is settled already.
type Options struct {
	// Cluster has the Jobs, and Hub has Argo CD. A nil Hub means the same cluster.
	Cluster, Hub    *rest.Config
	ArgoCDNamespace string
	ReleaseKinds    []health.GroupKind
	// Given has the flags that the user gave, by name. They win over what is found.
	Given map[string]string
}

// A Result is what fits the cluster.
type Result struct {
	// Flags has a value for each flag that was found and not given, by name.
	Flags map[string]string
	// Notes say what was chosen and why, and what had to be assumed.
	Notes []string
	// Served is nil if the user asked for another Kubernetes than the cluster's.
	Served *install.Served
	// Plurals has the resource of each of the ReleaseKinds that the cluster has.
	Plurals map[health.GroupKind]string
}

type detector struct {
	Options
	Result
	cluster, hub kubernetes.Interface
}

// Take asks a cluster. What is absent or forbidden leads to a note of what was
// assumed, except that argocd-cm must be there. Any other failure is an error.
func Take(ctx context.Context, o Options) (Result, error) {
	d := &detector{Options: o, Result: Result{Flags: map[string]string{}}}
	var err error
	d.cluster, err = kubernetes.NewForConfig(o.Cluster)
	if err != nil {
		return Result{}, err
	}
	d.hub, err = kubernetes.NewForConfig(cmp.Or(o.Hub, o.Cluster))
	if err != nil {
		return Result{}, err
	}

	for _, step := range []func(context.Context) error{d.findKubernetes, d.findPlurals, d.findArgoCD} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	return d.Result, nil
}

func (d *detector) isGiven(flag string) bool {
	_, given := d.Given[flag]
	return given
}

// choose takes a value for a flag, unless the user gave one. The evidence is a
// clause that can follow "since".
func (d *detector) choose(flag, value, evidence string) {
	switch {
	case !d.isGiven(flag):
		d.Flags[flag] = value
		d.notef("chose --%s=%s, since %s", flag, value, evidence)
	case d.Given[flag] != value:
		d.notef("kept your --%s=%s, although %s", flag, d.Given[flag], evidence)
	}
}

// assume leaves a flag at its default, and says what that means.
func (d *detector) assume(flag, assumption, because string) {
	if !d.isGiven(flag) {
		d.notef("assumed %s, since %s; pass --%s to settle it", assumption, because, flag)
	}
}

func (d *detector) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}
