package controller

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// others are the kinds that are opted in, besides Jobs and Workflows.
type others map[health.GroupKind]other

type other struct {
	*tend.Kind
	namespaced bool
}

func otherKinds(mapper meta.RESTMapper, kinds []health.GroupKind) (others, error) {
	found := others{}
	for _, gk := range kinds {
		group, kind := gk.Split()
		mapping, err := mapper.RESTMapping(schema.GroupKind{Group: group, Kind: kind})
		if err != nil {
			return nil, fmt.Errorf("find the kind %s: %w", gk, err)
		}
		found[gk] = other{&tend.Kind{Name: kind, Resource: mapping.Resource}, mapping.Scope.Name() == meta.RESTScopeNameNamespace}
	}
	return found, nil
}

// hooksOf returns the hooks of these kinds in an Application's last sync.
func (o others) hooksOf(app *tend.App) (keys []tend.Key) {
	for _, hook := range app.OtherHooks {
		if kind, ok := o[hook.GroupKind]; ok {
			key := tend.Key{Kind: kind.Kind, Name: hook.Name}
			if kind.namespaced { // Argo CD gives every result a namespace
				key.Namespace = hook.Namespace
			}
			keys = append(keys, key)
		}
	}
	return keys
}
