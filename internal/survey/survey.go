// Package survey asks a cluster what an install of hookhealth has to fit. Start
// with [Take].
//
// It only reads, and reads no Secret. Package manifests writes the objects.
package survey

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/manifests"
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
	Served *manifests.Served
	// Plurals has the resource of each of the ReleaseKinds that the cluster has.
	Plurals map[health.GroupKind]string
}

type survey struct {
	Options
	Result
	cluster, hub kubernetes.Interface
}

// Take surveys a cluster. What is absent or forbidden leads to a note of what was
// assumed, except that argocd-cm must be there. Any other failure is an error.
func Take(ctx context.Context, o Options) (Result, error) {
	s := &survey{Options: o, Result: Result{Flags: map[string]string{}}}
	var err error
	s.cluster, err = kubernetes.NewForConfig(o.Cluster)
	if err != nil {
		return Result{}, err
	}
	s.hub, err = kubernetes.NewForConfig(cmp.Or(o.Hub, o.Cluster))
	if err != nil {
		return Result{}, err
	}

	for _, step := range []func(context.Context) error{s.findKubernetes, s.findPlurals, s.findArgoCD} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	return s.Result, nil
}

func (s *survey) isGiven(flag string) bool {
	_, given := s.Given[flag]
	return given
}

// choose takes a value for a flag, unless the user gave one. The evidence is a
// clause that can follow "since".
func (s *survey) choose(flag, value, evidence string) {
	switch {
	case !s.isGiven(flag):
		s.Flags[flag] = value
		s.notef("chose --%s=%s, since %s", flag, value, evidence)
	case s.Given[flag] != value:
		s.notef("kept your --%s=%s, although %s", flag, s.Given[flag], evidence)
	}
}

// assume leaves a flag at its default, and says what that means.
func (s *survey) assume(flag, assumption, because string) {
	if !s.isGiven(flag) {
		s.notef("assumed %s, since %s; pass --%s to settle it", assumption, because, flag)
	}
}

func (s *survey) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
