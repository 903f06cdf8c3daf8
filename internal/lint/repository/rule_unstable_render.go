package repository

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var unstableRenderRule = rule.Rule[Unstable]{
	ID:       "unstable-render",
	Severity: finding.Warning,
	Check:    checkUnstableRender,
	Doc: "A chart gives another value at each render, such as a random password, a new certificate or the time. " +
		"Hooks and ignored fields do not count.",
}

// An Unstable object is one of an Application that was rendered twice, with different results.
type Unstable struct {
	rule.Context
	kube.Object
	// Again is the object of the same name from the second render, or nil if there is none.
	Again map[string]any
}

func checkUnstableRender(u Unstable) []rule.Problem {
	if u.Version.Hook(u.Annotations()).IsHook {
		return nil
	}
	const consequence = ", so its Application is OutOfSync after every commit to its source"
	if u.Again == nil {
		return []rule.Problem{{
			At:      u.At(u.Node.Get("metadata", "name")),
			Message: "a " + u.Node.Get("kind").Text() + " gets a new name at each render" + consequence,
			Fix:     "give it a fixed name, or make it a hook",
		}}
	}
	first := asApplied(u.Unstructured())
	ignored := ignore.Scope{Instance: u.Instance, Application: u.Owner}.Paths(u.ID, first)
	paths := fieldpath.Outside(fieldpath.Differences(first, asApplied(u.Again)), ignored)
	var pointers []string
	for _, path := range paths {
		pointers = append(pointers, ignore.Pointer(path))
	}
	if len(pointers) == 0 {
		return nil
	}
	return []rule.Problem{{
		At:      u.AtPos(u.Field(paths[0]).Pos()),
		Message: fmt.Sprintf("%s has a new value in %s at each render%s", u.Subject(), suggest.Some(pointers, 3), consequence),
		Fix:     "give the chart a fixed value" + u.orIgnore(pointers),
	}}
}

// orIgnore returns the advice to ignore some fields, as far as following it freezes no list.
func (u Unstable) orIgnore(pointers []string) string {
	if ignore.Freezes(u.Kind, argocd.Ignore{JSONPointers: pointers}) != nil {
		return ""
	}
	group, kind := u.Kind.Split()
	advice := fmt.Sprintf(", or add {group: %q, kind: %s, name: %s, jsonPointers: [%s]} to the Application's ignoreDifferences",
		group, kind, u.Name, strings.Join(pointers, ", "))
	freezes := func(e argocd.IgnoredFields) bool { return ignore.Freezes(e.GroupKind(), e.Ignore) != nil }
	switch {
	case u.Owner.HasSyncOption(argocd.SyncOptionRespectIgnored):
		return advice
	case slices.ContainsFunc(u.Owner.Spec.IgnoreDifferences, freezes):
		return advice + ", though each sync then still writes a new value"
	}
	return advice + ", and " + argocd.SyncOptionRespectIgnored + " to its syncOptions" + ignore.Caveat(u.Config)
}

// asApplied moves a Secret's stringData to its data, as Argo CD does before it compares.
func asApplied(object kube.Fields) map[string]any {
	if health.GroupKindOf(object) == "Secret" {
		data := map[string]any{}
		maps.Copy(data, object.At("data"))
		maps.Copy(data, object.At("stringData"))
		object["data"] = data
		delete(object, "stringData")
	}
	return object
}
