package ignore

import (
	"maps"
	"reflect"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A Freeze is an ignored path inside a list that has no merge key. RespectIgnoreDifferences=true
// copies the live value with a patch, which can only replace such a list whole. A sync then applies
// the live list, and no change to it in Git. See also [argocd.ListsRestored].
type Freeze struct {
	// Written is the pointer or the jq expression, and Path starts with List.
	Written    string
	Path, List []string
}

// Freezes returns those among the pointers and expressions for a kind or a glob.
func Freezes(gk health.GroupKind, lists argocd.Ignore) []Freeze {
	var all []Freeze
	for _, pointer := range lists.JSONPointers {
		all = append(all, Freeze{Written: pointer, Path: Steps(pointer)})
	}
	for _, expression := range lists.JQPathExpressions {
		for _, path := range QueryPaths(expression) {
			all = append(all, Freeze{Written: expression, Path: path})
		}
	}
	var freezes []Freeze
	for _, f := range all {
		f.List = unmergedList(gk, f.Path)
		ignoresWholeList := func(other Freeze) bool { return len(other.Path) > 0 && fieldpath.StartsWith(f.List, other.Path) }
		if f.List != nil && !slices.ContainsFunc(all, ignoresWholeList) {
			freezes = append(freezes, f)
		}
	}
	return freezes
}

// ListName spells the list for a message.
func (f Freeze) ListName() string {
	steps := slices.Clone(f.List)
	for i, step := range steps {
		if isItem(step) {
			steps[i] = fieldpath.Item
		}
	}
	return fieldpath.Spell(steps)
}

// Caveat returns what must follow any advice to add RespectIgnoreDifferences=true, which also
// respects the ignoreDifferences of argocd-cm. It is "" if those can freeze no list.
func Caveat(config argocd.Customizations) string {
	var atRisk []health.GroupKind
	for _, gk := range slices.Sorted(maps.Keys(config)) {
		if Freezes(gk, config[gk].IgnoreDifferences) != nil {
			atRisk = append(atRisk, gk)
		}
	}
	if atRisk == nil {
		return ""
	}
	return " unless it syncs " + suggest.Some(atRisk, len(atRisk)) + " (argocd-cm ignores a path in a list there, which would freeze)"
}

// A longer number is more likely the key of a map, such as a port.
var index = regexp.MustCompile(`^-?\d\d?$`)

func isItem(step string) bool { return step == fieldpath.Item || index.MatchString(step) }

// unmergedList returns the first list without a merge key that a path goes into, or nil.
func unmergedList(gk health.GroupKind, path []string) []string {
	first := slices.IndexFunc(path, isItem)
	group, kind := globsOf(gk)
	switch {
	// The option leaves the status alone, and the lists of any kind's metadata merge.
	case first < 1, group == nil, path[0] == "status", path[0] == "metadata":
		return nil
	// No sync could change these, so nothing is lost.
	case fieldpath.StartsWith(path, []string{"spec", "volumeClaimTemplates"}) && group.Match("apps") && kind.Match("StatefulSet"):
		return nil
	// This is no CRD, and its API server publishes merge keys that are not known here.
	case gk == "apps.openshift.io/DeploymentConfig":
		return nil
	}
	for _, builtin := range kinds.Builtin() {
		if g, k := builtin.Split(); !group.Match(g) || !kind.Match(k) {
			continue
		}
		for _, goType := range kinds.GoTypes(builtin) {
			if list, hasPath := unmergedIn(goType, path); hasPath {
				return list
			}
		}
	}
	if written, _ := gk.Split(); written == "" || kinds.IsBuiltinGroup(written) {
		return nil
	}
	// A CRD cannot give a merge key: x-kubernetes-list-map-keys is only for server-side apply.
	return path[:first]
}

// unmergedIn is unmergedList for one of Kubernetes' own types, and reports whether that has the path.
func unmergedIn(goType reflect.Type, path []string) (list []string, hasPath bool) {
	merges := false
	for i, step := range path {
		for goType.Kind() == reflect.Pointer {
			goType = goType.Elem()
		}
		if goType.Kind() == reflect.Slice && isItem(step) {
			if !merges {
				return path[:i], true
			}
			goType = goType.Elem()
			continue
		}
		field, meta, err := strategicpatch.PatchMetaFromStruct{T: goType}.LookupPatchMetadataForStruct(step)
		inner, ok := field.(strategicpatch.PatchMetaFromStruct)
		if err != nil || !ok {
			return nil, slices.ContainsFunc(path[:i], isItem)
		}
		goType, merges = inner.T, slices.Contains(meta.GetPatchStrategies(), "merge")
	}
	return nil, true
}
