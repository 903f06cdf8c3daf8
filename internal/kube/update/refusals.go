package update

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

const (
	claim         health.GroupKind = "PersistentVolumeClaim"
	pod           health.GroupKind = "Pod"
	secret        health.GroupKind = "Secret"
	service       health.GroupKind = "Service"
	deployment    health.GroupKind = "apps/Deployment"
	statefulSet   health.GroupKind = "apps/StatefulSet"
	job           health.GroupKind = "batch/Job"
	networkPolicy health.GroupKind = "networking.k8s.io/NetworkPolicy"
	storageClass  health.GroupKind = "storage.k8s.io/StorageClass"
	definition    health.GroupKind = "apiextensions.k8s.io/CustomResourceDefinition"
)

// fixedFields can never change.
var fixedFields = map[health.GroupKind][]string{
	deployment:        {"spec.selector"},
	"apps/DaemonSet":  {"spec.selector"},
	"apps/ReplicaSet": {"spec.selector"},
	statefulSet:       {"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
	job: {
		"spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy", "spec.backoffLimitPerIndex", "spec.managedBy",
	},
	secret:       {"type"},
	storageClass: {"provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"},

	"networking.k8s.io/IngressClass":               {"spec.controller"},
	"node.k8s.io/RuntimeClass":                     {"handler"},
	"rbac.authorization.k8s.io/ClusterRoleBinding": {"roleRef"},
	"rbac.authorization.k8s.io/RoleBinding":        {"roleRef"},
	"scheduling.k8s.io/PriorityClass":              {"value", "preemptionPolicy"},
	"storage.k8s.io/CSIDriver":                     {"spec.attachRequired", "spec.volumeLifecycleModes"},
}

// conditions has what depends on more than whether a field changes.
var conditions = map[health.GroupKind]func(change) []Refusal{
	deployment:         func(c change) []Refusal { return c.strategy("spec.strategy", "Recreate", "maxSurge: 1") },
	statefulSet:        func(c change) []Refusal { return c.strategy("spec.updateStrategy", "OnDelete", "partition: 1") },
	job:                change.job,
	pod:                change.pod,
	service:            change.service,
	claim:              change.claim,
	"PersistentVolume": change.volume,
	storageClass:       func(c change) []Refusal { return c.emptyMap("parameters") },
	secret:             change.immutableData,
	"ConfigMap":        change.immutableData,
	"ResourceQuota":    change.quota,
	definition:         change.definition,
}

// mayRefuseUnchanged reports whether the server can refuse the very manifest that made an object.
func mayRefuseUnchanged(kind health.GroupKind, u Update) bool {
	// The first two can have an empty map.
	return kind == storageClass || u.To["immutable"] == true || (u.Way == Replace && (kind == job || kind == pod || kind == claim))
}

// A change is an update as the API server judges it.
type change struct {
	Cluster
	Update
	kind health.GroupKind
	// to is the new manifest, with the old one's values where they are to count as equal.
	to kube.Fields
	// live and next are the object before and after.
	live, next kube.Fields
}

func (c change) refusals() []Refusal {
	if serverType(c.to) == nil {
		return c.custom()
	}
	refusals := c.fixed(fixedFields[c.kind]...)
	if more := conditions[c.kind]; more != nil {
		refusals = append(refusals, more(c)...)
	}
	return refusals
}

// at splits a path whose steps have no dots.
func at(field string) []string { return strings.Split(field, ".") }

func differ(a, b kube.Fields, path []string) bool {
	return len(fieldpath.Differences(fieldpath.At(object(a), path), fieldpath.At(object(b), path))) > 0
}

func (c change) changes(field string) bool { return differ(c.live, c.next, at(field)) }

// adds reports whether the old manifest left to the cluster a field that the new one has.
func (c change) adds(field string) bool {
	return c.live.Get(at(field)...) == nil && c.next.Get(at(field)...) != nil
}

// fixed refuses each of some fields that changes.
func (c change) fixed(fields ...string) (refusals []Refusal) {
	for _, field := range fields {
		verb := "changes "
		switch {
		case !c.changes(field):
			continue
		case c.adds(field):
			verb = "sets "
		case c.to.Get(at(field)...) == nil && c.From.Get(at(field)...) != nil:
			verb = "drops "
		}
		refusals = append(refusals, Refusal{Path: at(field), Does: verb + field})
	}
	return refusals
}

// fixedUnless is fixed for a field to which the cluster gives a value if the manifest has none.
func (c change) fixedUnless(field, unless string) []Refusal {
	refusals := c.fixed(field)
	if c.adds(field) {
		refusals[0].Unless = unless
	}
	return refusals
}

// specExcept returns the fields of the spec, other than some.
func (c change) specExcept(names ...string) (fields []string) {
	all := object{}
	maps.Copy(all, c.live.At("spec"))
	maps.Copy(all, c.next.At("spec"))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !slices.Contains(names, name) {
			fields = append(fields, "spec."+name)
		}
	}
	return fields
}

// ignoring returns the change without what it does to some fields.
func (c change) ignoring(fields ...string) change {
	paths := make([][]string, len(fields))
	for i, field := range fields {
		paths[i] = at(field)
	}
	c.next = alike(c.next, c.live, paths)
	return c
}

// cured gives some refusals a cure.
func cured(cure string, refusals []Refusal) []Refusal {
	for i := range refusals {
		refusals[i].Cure = cure
	}
	return refusals
}

func (c change) immutableData() []Refusal {
	if c.live["immutable"] != true {
		return nil
	}
	refusals := c.fixed("data", "binaryData")
	for i, refusal := range refusals {
		refusals[i].Does = "changes " + refusal.Path[0] + " while immutable is set"
	}
	field := "binaryData"
	if c.kind == secret {
		field = "data"
	}
	return slices.Concat(refusals, c.emptyMap(field), c.fixed("immutable"))
}

// emptyMap is for the few fields of which the server stores an empty map as none, and then finds that the two differ.
func (c change) emptyMap(field string) []Refusal {
	if c.to.At(field) == nil || len(c.to.At(field)) > 0 || c.live[field] != nil || c.next[field] != nil {
		return nil
	}
	return []Refusal{{Path: at(field), Does: "has " + field + ": {}, which counts as a change", Cure: "drop " + field + ": {}"}}
}

func (c change) quota() []Refusal {
	if slices.Equal(textSet(c.live.Get("spec", "scopes")), textSet(c.next.Get("spec", "scopes"))) {
		return nil
	}
	return c.fixed("spec.scopes")
}

func texts(list any) (all []string) {
	items, _ := list.([]any)
	for _, item := range items {
		text, _ := item.(string)
		all = append(all, text)
	}
	return all
}

func textSet(list any) []string { return slices.Compact(slices.Sorted(slices.Values(texts(list)))) }
