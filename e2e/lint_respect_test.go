package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// The list of a Fleet has keys for server-side apply, which is the nearest that a CRD comes to a merge key.
const fleetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fleets.lists.example.com}
spec:
  group: lists.example.com
  names: {kind: Fleet, plural: fleets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                members:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      image: {type: string}
                      size: {type: string}
                      pullPolicy: {type: string, default: Always}`

// A listExample has the word "first" in a list, beside a field that is ignored.
type listExample struct {
	manifest, ignored, option string
	// found is the severity of frozen-list, if there is that finding. Only a warning is for a list that freezes.
	found finding.Severity
}

func listExamples(version argocd.Version) map[string]listExample {
	const (
		fleet      = "{apiVersion: lists.example.com/v1, kind: Fleet, metadata: {name: a}, spec: {members: [{name: a, image: b, size: first}]}}"
		deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 0, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b, args: [c, first]}]}}}}`
		role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a},
  rules: [{apiGroups: [""], resources: [first], verbs: [get]}]}`
	)
	leftOut := finding.Warning
	if version.Has(argocd.ListsRestored) {
		leftOut = finding.Note
	}
	return map[string]listExample{
		"a custom kind":           {fleet, `jqPathExpressions: [".spec.members[].image"]`, "", finding.Warning},
		"server-side apply":       {fleet, "jsonPointers: [/spec/members/0/image]", argocd.SyncOptionServerSide, finding.Warning},
		"a default":               {fleet, `jqPathExpressions: [".spec.members[].pullPolicy"]`, "", leftOut},
		"a list with a merge key": {deployment, `jqPathExpressions: [".spec.template.spec.containers[].image"]`, "", ""},
		"a list inside that":      {deployment, "jsonPointers: [/spec/template/spec/containers/0/args/0]", "", finding.Warning},
		"a Role's rules":          {role, `jqPathExpressions: [".rules[].verbs"]`, "", finding.Warning},
	}
}

func listsFreezeAsLintSays(t *testing.T, argo *cluster.ArgoCD) {
	argo.InstallCRD(t, fleetCRD)
	for name, example := range listExamples(argo.Version) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			example.try(t, argo)
		})
	}
}

func (e listExample) try(t *testing.T, argo *cluster.ArgoCD) {
	object := cluster.Parse(t, e.manifest)
	spec := fmt.Sprintf("spec: {syncPolicy: {syncOptions: [%q, %s]}, ignoreDifferences: [{group: %s, kind: %s, %s}]}",
		e.option, argocd.SyncOptionRespectIgnored, object.GroupVersionKind().Group, object.GetKind(), e.ignored)
	lintSpec := func(spec string) []finding.Finding {
		return lintFor(t, argo, "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n"+spec)
	}
	app := argo.NewApp(t, spec, e.manifest)
	live := argo.Object(t, object.GetAPIVersion(), object.GetKind(), app.Destination, "a")
	isApplied := func(word string) bool {
		app.Commit(strings.Replace(e.manifest, "first", word, 1))
		app.Sync()
		// The annotation of a client-side apply repeats the manifest.
		return strings.Contains(fmt.Sprint(live.Field("spec"), live.Field("rules")), word)
	}
	require.True(t, isApplied("first"))
	// The option does nothing for an object that is not in Argo CD's cache yet.
	cluster.Await(t, app.Synced, "Argo CD to see the object")

	findings := lintSpec(spec)
	assert.Equal(t, e.found != finding.Warning, isApplied("second"))
	if e.found == "" {
		assert.Empty(t, findings)
		return
	}
	require.Len(t, findings, 1)
	require.Equal(t, "frozen-list", findings[0].Rule)
	require.Equal(t, e.found, findings[0].Severity)

	_, path, _ := strings.Cut(findings[0].Fix, "remove `")
	path, _, _ = strings.Cut(path, "`")
	require.Contains(t, findings[0].Fix, "or write RespectIgnoreDifferences=false")
	for word, advised := range map[string]string{
		"third":  strings.NewReplacer(`"`+path+`"`, "", path, "").Replace(spec),
		"fourth": strings.Replace(spec, argocd.SyncOptionRespectIgnored, "RespectIgnoreDifferences=false", 1),
	} {
		assert.Empty(t, lintSpec(advised))
		app.Patch(advised)
		assert.True(t, isApplied(word), advised)
	}
}
