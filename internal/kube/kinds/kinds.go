// Package kinds knows Kubernetes' own kinds, and guesses which kind a misspelt name
// stands for. It needs no cluster, so of a
// custom kind it can only tell whether the name has a possible form.
//
// Start with [Misspelt].
package kinds

import (
	"reflect"
	"slices"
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

func isBuiltinGroup(group string) bool {
	return group != "" && scheme.Scheme.IsGroupRegistered(group)
}
