package e2e

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	argoutil "github.com/argoproj/argo-cd/v3/util/argo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// jsonFields returns the type of each field of a struct, or of the struct that a pointer or a list holds.
func jsonFields(of reflect.Type) map[string]reflect.Type {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
		of = of.Elem()
	}
	fields := map[string]reflect.Type{}
	if of.Kind() != reflect.Struct {
		return fields
	}
	for field := range of.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(fields, jsonFields(field.Type))
		}
	}
	return fields
}

// Lint judges the keys of a mapping only if the model has some, and then it must have all.
func TestTheModelOfAnApplicationHasArgoCDsFields(t *testing.T) {
	var compared []string
	var compare func(path string, ours, theirs reflect.Type)
	compare = func(path string, ours, theirs reflect.Type) {
		model, actual := jsonFields(ours), jsonFields(theirs)
		if len(model) == 0 {
			return
		}
		compared = append(compared, path)
		// The model takes a dry source for a source, which has more.
		if path != "spec.sourceHydrator.drySource" {
			assert.Len(t, model, len(actual), path)
		}
		for name := range actual {
			if assert.Contains(t, model, name, path) {
				compare(path+"."+name, model[name], actual[name])
			}
		}
	}
	compare("spec", reflect.TypeFor[argocd.ApplicationSpec](), reflect.TypeFor[v1alpha1.ApplicationSpec]())
	assert.Subset(t, compared, []string{"spec.sources.helm.parameters", "spec.syncPolicy.retry.backoff"})
}

func TestNoFieldOfASetIsTakenForOneOfItsTemplate(t *testing.T) {
	spec, policy := map[string]any{}, map[string]any{}
	for name := range jsonFields(reflect.TypeFor[v1alpha1.ApplicationSetSyncPolicy]()) {
		policy[name] = nil
	}
	for name := range jsonFields(reflect.TypeFor[v1alpha1.ApplicationSetSpec]()) {
		spec[name] = nil
	}
	spec["syncPolicy"], spec["template"] = policy, map[string]any{"spec": map[string]any{"source": nil}}
	text, err := yaml.Marshal(spec)
	require.NoError(t, err)
	const head = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: a}\nspec:"
	assert.Empty(t, linttest.Findings(t, lint.Options{}, "set.yaml", head+strings.ReplaceAll("\n"+string(text), "\n", "\n  ")))
}

func hasRule(findings []finding.Finding, id string) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == id })
}

// Each field of each of those mappings is tried alone, empty and with a value.
func TestLintKnowsWhichFieldsArgoCDDrops(t *testing.T) {
	values := map[reflect.Kind][]string{
		reflect.Bool: {"false", "true"}, reflect.String: {`""`, "a"}, reflect.Slice: {"[]", "[a]", "[{name: a}]"},
		reflect.Map: {"{}", "{a: b}"}, reflect.Struct: {"{}"}, reflect.Pointer: {"{}"},
	}
	tried := map[bool]int{}
	for form, of := range map[string]reflect.Type{
		"source: {helm: {%s: %s}}":         reflect.TypeFor[v1alpha1.ApplicationSourceHelm](),
		"sources: [{kustomize: {%s: %s}}]": reflect.TypeFor[v1alpha1.ApplicationSourceKustomize](),
		"source: {directory: {%s: %s}}":    reflect.TypeFor[v1alpha1.ApplicationSourceDirectory](),
		"source: {plugin: {%s: %s}}":       reflect.TypeFor[v1alpha1.ApplicationSourcePlugin](),
		"syncPolicy: {%s: %s}":             reflect.TypeFor[v1alpha1.SyncPolicy](),
	} {
		for name, field := range jsonFields(of) {
			for _, value := range values[field.Kind()] {
				text := "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  project: a\n  " +
					fmt.Sprintf(form, name, value)
				var app v1alpha1.Application
				if yaml.UnmarshalStrict([]byte(text), &app) != nil { // a list of the other type
					continue
				}
				isDropped := !reflect.DeepEqual(&app.Spec, argoutil.NormalizeApplicationSpec(&app.Spec))
				tried[isDropped]++
				assert.Equal(t, isDropped, hasRule(linttest.Findings(t, lint.Options{}, "app.yaml", text), "empty-field"), text)
			}
		}
	}
	assert.Greater(t, min(tried[true], tried[false]), 30, tried)
}

// One parent syncs many children, and must then find OutOfSync those that lint objects to.
func TestLongLintKnowsWhichChildrenStayOutOfSync(t *testing.T) {
	t.Parallel()
	argo := startArgoCD(t)
	child := newChild(t, argo, configMap("1"))
	var names, manifests []string
	for i, fields := range []struct{ source, spec string }{
		{},
		{source: "helm: {}"},
		{source: "helm: {valueFiles: []}"},
		{source: "helm: {valueFiles: null}"},
		{source: "helm: {valuesObject: {}}"},
		{source: "kustomize: {}"},
		{source: "directory: {recurse: false}"},
		{source: "directory: {recurse: false, include: all.yaml}"},
		{source: "directory: {recursive: true}"},
		{spec: "syncPolicy: {}"},
		{spec: "syncPolicy: {retry: {}}"},
		{spec: "syncPolicy: {prune: false}"},
		{spec: "syncOptions: [PruneLast=true]"},
		{spec: "syncPolicy: {syncOptions: [PruneLast=true]}"},
	} {
		name := fmt.Sprint(child.Name, "-", i)
		edit := strings.NewReplacer("{name: "+child.Name, "{name: "+name, "main}", "main, "+fields.source+"}")
		names, manifests = append(names, name), append(manifests, edit.Replace(inGit(child, 0, fields.spec)))
	}
	parent := argo.NewApp(t, "", manifests...)
	parent.Sync()
	for _, name := range names {
		live := argo.Object(t, "argoproj.io/v1alpha1", "Application", "argocd", name)
		cluster.Await(t, func() bool { return live.Field("status", "sync", "status") != nil }, "Argo CD to look at %s", name)
	}
	want := map[any]any{}
	for i, name := range names {
		want[name] = "Synced"
		if len(lintFor(t, argo, manifests[i])) > 0 {
			want[name] = "OutOfSync"
		}
	}
	cluster.Await(t, func() bool {
		parent.Refresh()
		got := map[any]any{}
		for _, resource := range parent.Field("status", "resources").([]any) {
			got[resource.(map[string]any)["name"]] = resource.(map[string]any)["status"]
		}
		return maps.Equal(want, got)
	}, "the parent to find %v", want)

	refused := inGit(child, 0, "syncPolicy: {syncOptions: [PruneLast: true]}")
	assert.True(t, hasRule(lintFor(t, argo, refused), "option-not-a-string"))
	assert.ErrorContains(t, argo.NewApp(t, "", refused).Try(cluster.Sync{}), "must be of type string")
}
