// Package tend connects package lifecycle to a cluster. It turns Jobs, Workflows
// and Applications into the facts that a decision needs, and a decision into a
// conditional write. It keeps no cache and runs no loop: that is the
// controller's part.
package tend

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
)

// A Kind is a kind that runs to completion and has a TTL.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
	// TTLFields is the one table of what is parked, each field as its path.
	TTLFields [][]string
	// ParkOrdinary is set if an object that is no hook is parked too. A sync would
	// update a kept Workflow in place, and the new spec would not run.
	ParkOrdinary bool
}

// The kinds.
var (
	Job = &Kind{
		Name:         "Job",
		Resource:     schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"},
		TTLFields:    [][]string{{"spec", "ttlSecondsAfterFinished"}},
		ParkOrdinary: true,
	}
	Workflow = &Kind{
		Name:      "Workflow",
		Resource:  schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "workflows"},
		TTLFields: [][]string{afterCompletion, afterSuccess, afterFailure},
	}
	Kinds = []*Kind{Job, Workflow}

	afterCompletion = []string{"spec", "ttlStrategy", "secondsAfterCompletion"}
	afterSuccess    = []string{"spec", "ttlStrategy", "secondsAfterSuccess"}
	afterFailure    = []string{"spec", "ttlStrategy", "secondsAfterFailure"}
)

// The other resources that are read.
var (
	Applications = schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}
	ConfigMaps   = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	Namespaces   = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	pods         = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
)

// IsOther reports whether the kind is none of [Kinds]. Such a kind is not
// watched, and only its leaked finalizers are dealt with.
func (k *Kind) IsOther() bool { return k.TTLFields == nil }

// GroupKind returns the kind as Argo CD names it.
func (k *Kind) GroupKind() health.GroupKind { return health.NewGroupKind(k.Resource.Group, k.Name) }

// A Key names a Job or Workflow.
type Key struct {
	Kind            *Kind
	Namespace, Name string
}

func (k Key) String() string { return k.Kind.Name + "/" + k.Namespace + "/" + k.Name }
