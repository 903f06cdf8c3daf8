// Package detect asks a cluster what an install of hookhealth has to fit. Start
// with [Ask].
//
// It only reads, and reads no Secret. Package install writes the objects.
package detect

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
)

// Options says where to look, and what is settled already.
type Options struct {
	// Cluster has the Jobs, and Hub has Argo CD. A nil Hub means the same cluster.
	Cluster, Hub    *rest.Config
	ArgoCDNamespace string
	ReleaseKinds    []health.GroupKind
	// These are the settings that a cluster can settle.
	Kubernetes, ArgoCDVersion, User, InstallationID, ServerSideDiff Setting
}

// A Setting has its value as the controller's command line takes it. Name is for the notes.
type Setting struct {
	Name, Value string
	// IsGiven is set if the user chose the value, which then wins over what is found.
	IsGiven bool
}

// A Result is what fits the cluster.
type Result struct {
	// Chosen has each setting that was found and not given. The user can be there several times.
	Chosen []Setting
	// UserUnknown is set if admission needs a user that was neither given nor found. It can follow "since".
	UserUnknown string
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
	// These two are zero if argocd-cm could not be read.
	settings map[string]string
	tracking argocd.Tracking
	// version is the one that was given, or else found.
	version argocd.Version
}

// Ask asks a cluster. What is absent or forbidden leads to a note of what was
// assumed, except that argocd-cm must be there. Any other failure is an error.
func Ask(ctx context.Context, o Options) (Result, error) {
	d := &detector{Options: o}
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

// choose takes a value, unless the user gave one. The evidence is a clause that can follow "since".
func (d *detector) choose(s Setting, value, evidence string) {
	switch {
	case !s.IsGiven:
		d.Chosen = append(d.Chosen, Setting{Name: s.Name, Value: value})
		d.notef("chose --%s=%s, since %s", s.Name, value, evidence)
	case s.Value != value:
		d.notef("kept your --%s=%s, although %s", s.Name, s.Value, evidence)
	}
}

// assume leaves a setting at its default, and says what that means.
func (d *detector) assume(s Setting, assumption, because string) {
	if !s.IsGiven {
		d.notef("assumed %s, since %s; pass --%s to settle it", assumption, because, s.Name)
	}
}

func (d *detector) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}
