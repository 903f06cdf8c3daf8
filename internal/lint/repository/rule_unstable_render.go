package repository

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube"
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
	ignored := u.ignoredFields(first)
	pointers := slices.DeleteFunc(differences("", first, asApplied(u.Again)), func(pointer string) bool {
		return slices.ContainsFunc(ignored, func(above string) bool { return strings.HasPrefix(pointer+"/", above+"/") })
	})
	if len(pointers) == 0 {
		return nil
	}
	group, kind := u.Kind.Split()
	field := u.Node
	for _, step := range ignore.Steps(pointers[0]) {
		if i, err := strconv.Atoi(step); err == nil && field.IsList() {
			field = field.Items()[i]
		} else if step == "data" && field.Get("stringData").Exists() {
			field = field.Get("stringData")
		} else {
			field = field.Get(step)
		}
	}
	return []rule.Problem{{
		At:      u.AtPos(field.Pos()),
		Message: fmt.Sprintf("%s has a new value in %s at each render%s", u.Subject(), suggest.Some(pointers, 3), consequence),
		Fix: fmt.Sprintf("give the chart a fixed value, or add {group: %q, kind: %s, name: %s, jsonPointers: [%s]} to the Application's "+
			"ignoreDifferences, and RespectIgnoreDifferences=true to its syncOptions", group, kind, u.Name, strings.Join(pointers, ", ")),
	}}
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

// ignoredFields has what argocd-cm or the Application leaves out of a comparison.
func (u Unstable) ignoredFields(object map[string]any) (pointers []string) {
	configs := []argocd.Customizations{u.Config}
	for _, entry := range u.Owner.Spec.IgnoreDifferences {
		inNamespace := entry.Namespace == "" || entry.Namespace == u.Namespace ||
			u.Namespace == "" && entry.Namespace == u.Owner.Spec.Destination.Namespace
		if inNamespace && (entry.Name == "" || entry.Name == u.Name) {
			configs = append(configs, argocd.Customizations{entry.GroupKind(): {IgnoreDifferences: entry.Ignore}})
		}
	}
	for _, config := range configs {
		rules, _ := ignore.New(config, u.Version) // Another rule reports an expression that does not compile.
		pointers = append(pointers, rules.Find(object).Fields...)
	}
	return pointers
}

// differences returns a JSON pointer to each smallest part of a that b does not have alike.
func differences(at string, a, b any) (pointers []string) {
	switch a := a.(type) {
	case map[string]any:
		if b, isMap := b.(map[string]any); isMap {
			for _, key := range slices.Sorted(maps.Keys(a)) {
				pointers = append(pointers, differences(at+"/"+ignore.Step(key), a[key], b[key])...)
			}
			return pointers
		}
	case []any:
		if b, isList := b.([]any); isList && len(a) == len(b) {
			for i := range a {
				pointers = append(pointers, differences(at+"/"+strconv.Itoa(i), a[i], b[i])...)
			}
			return pointers
		}
	}
	if reflect.DeepEqual(a, b) {
		return nil
	}
	return []string{at}
}
