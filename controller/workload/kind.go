// Package workload reads Jobs, Workflows and Applications into the facts that
// package lifecycle decides on. Start with [Read], and then
// [Settings.ApplicationOf].
//
// It is pure: package live fetches the objects, and the controller caches what
// this package keeps of them. It is exported for hookhealth's own commands.
package workload

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A Kind is a kind of object that Argo CD can run as a hook.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
	// TTLFields are the fields that are parked.
	TTLFields []Path
	// ParkOrdinary is set if an object that is not a hook is parked too.
	ParkOrdinary bool
}

// A Path leads to a field of an object.
type Path []string

// String returns the path with dots.
func (p Path) String() string { return strings.Join(p, ".") }

// Pointer returns the path as a JSON pointer.
func (p Path) Pointer() string { return "/" + strings.Join(p, "/") }

// Field returns the name of the field itself.
func (p Path) Field() string { return p[len(p)-1] }

// JobTTL is the field that holds a Job's TTL.
var JobTTL = Path{"spec", "ttlSecondsAfterFinished"}

var (
	afterCompletion = Path{"spec", "ttlStrategy", "secondsAfterCompletion"}
	afterSuccess    = Path{"spec", "ttlStrategy", "secondsAfterSuccess"}
	afterFailure    = Path{"spec", "ttlStrategy", "secondsAfterFailure"}
)

// The kinds that run to completion and have a TTL.
var (
	Job = &Kind{
		Name:         "Job",
		Resource:     schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"},
		TTLFields:    []Path{JobTTL},
		ParkOrdinary: true,
	}
	// An ordinary Workflow is not parked, because a sync would update a kept one
	// in place, and the new spec would not run.
	Workflow = &Kind{
		Name:      "Workflow",
		Resource:  schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "workflows"},
		TTLFields: []Path{afterCompletion, afterSuccess, afterFailure},
	}
	Kinds = []*Kind{Job, Workflow}
)

// KindOf returns the one of [Kinds] that a resource serves, or nil.
func KindOf(resource schema.GroupResource) *Kind {
	for _, kind := range Kinds {
		if kind.Resource.GroupResource() == resource {
			return kind
		}
	}
	return nil
}

// IsOther reports whether the kind is none of [Kinds]. Such a kind is not
// watched, and only its leaked finalizers are dealt with.
func (k *Kind) IsOther() bool { return k.TTLFields == nil }

// GroupKind returns the kind as Argo CD names it.
func (k *Kind) GroupKind() health.GroupKind { return health.NewGroupKind(k.Resource.Group, k.Name) }

// A Key names one object.
type Key struct {
	Kind            *Kind
	Namespace, Name string
}

// String returns Kind/namespace/name.
func (k Key) String() string { return k.Kind.Name + "/" + k.Namespace + "/" + k.Name }

// Resource returns the object as an Application names it.
func (k Key) Resource() argocd.Resource {
	group, kind := k.Kind.GroupKind().Split()
	return argocd.Resource{Group: group, Kind: kind, Namespace: k.Namespace, Name: k.Name}
}
