// Package kinds knows Kubernetes' own kinds and those that hookhealth has checks for,
// and guesses which kind a misspelt name stands for. It needs no cluster, so of a
// custom kind it can only tell whether the name has a possible form.
//
// Start with [Misspelt].
package kinds

import (
	"reflect"
	"sync"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/hookhealth/hookhealth/health"
)

// builtin has each of Kubernetes' own kinds, and says whether it has a status.
var builtin = sync.OnceValue(func() map[health.GroupKind]bool {
	hasStatus := map[health.GroupKind]bool{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		// The scheme also holds lists and options, which are not objects.
		if _, isObject := goType.FieldByName("ObjectMeta"); !isObject {
			continue
		}
		status, ok := goType.FieldByName("Status")
		hasStatus[health.NewGroupKind(gvk.Group, gvk.Kind)] = ok && status.Type.Kind() == reflect.Struct
	}
	return hasStatus
})

// IsBuiltin reports whether a kind is one of Kubernetes' own.
func IsBuiltin(gk health.GroupKind) bool {
	_, ok := builtin()[gk]
	return ok
}

// StartsWithStatus reports whether the API server gives a new object of this
// kind an empty status. A custom resource has none until its controller writes it.
func StartsWithStatus(gk health.GroupKind) bool {
	return builtin()[gk]
}

func isBuiltinGroup(group string) bool {
	return group != "" && scheme.Scheme.IsGroupRegistered(group)
}
