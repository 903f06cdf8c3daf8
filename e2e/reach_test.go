package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

// A platform is a repository with each way in which a file can bear on an Application. Its knobs are the words in
// angle brackets, of which a state takes one of the choices. A file that starts with a dash is absent.
var platform = gitrepo.Files{
	"root.yaml":          platformApp("root", "argocd", "path: apps"),
	"apps/project.yaml":  "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {sourceRepos: ['*'], " + "destinations: [{name: '*', namespace: '*'}], clusterResourceWhitelist: [{group: '*', kind: '*'}], " + "namespaceResourceBlacklist: [{group: '', kind: <Pod|ConfigMap>}]}}",
	"apps/helm-a.yaml":   platformApp("helm-a", "<alpha|beta>", "path: charts/web, helm: {valueFiles: [/values/a.yaml]}"),
	"apps/helm-b.yaml":   "<|->" + platformApp("helm-b", "beta", "path: charts/web, helm: {valueFiles: ['/values/b*.yaml'], ignoreMissingValueFiles: true}"),
	"apps/overlay.yaml":  platformApp("overlay", "gamma", "path: overlays/<one|two>"),
	"apps/plain.yaml":    platformApp("plain", "beta", "path: plain, directory: {recurse: <false|true>}"),
	"apps/operator.yaml": platformApp("operator", "system", "path: operator"),
	"apps/parent.yaml":   platformApp("parent", "argocd", "path: charts/parent"),
	"apps/set.yaml": `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: teams}, spec: {
  generators: [{git: {repoURL: "` + gitrepo.URL + `", revision: main, directories: [{path: teams/*}]}}],
  template: ` + platformApp("'{{path.basename}}'", "'{{path.basename}}'", "path: '{{path}}'") + "}}",

	"charts/web/Chart.yaml":          "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]}",
	"charts/web/values.yaml":         "{label: <a|b>, extra: <spare|shared>}",
	"charts/web/templates/web.yaml":  platformDeployment("{{ .Release.Name }}", `{{ .Values.label }}{{ include "suffix" . }}`),
	"charts/web/templates/more.yaml": "<-|>{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.extra }}}}",
	"charts/web/README.md":           "<One.|Two.>",
	"charts/web/.argocd-source.yaml": "<-|>helm: {parameters: [{name: label, value: z}]}",
	"charts/lib/Chart.yaml":          "{apiVersion: v2, name: lib, version: 1.0.0, type: library}",
	"charts/lib/templates/_a.tpl":    `{{ define "suffix" }}<x|y>{{ end }}`,
	"values/a.yaml":                  "<label: c|label: d|label: [>",
	"values/b1.yaml":                 "<-|>label: e",

	"charts/parent/Chart.yaml":         "{apiVersion: v2, name: parent, version: 1.0.0}",
	"charts/parent/values.yaml":        "child: <child|heir>",
	"charts/parent/templates/app.yaml": platformApp("{{ .Values.child }}", "delta", "path: child"),
	"child/data.yaml":                  platformClaim("<1|2>Gi"),
	"child/queue.yaml":                 "{apiVersion: example.com/v1, kind: Queue, metadata: {name: jobs}, spec: {zone: <east|west>}}",

	"base/kustomization.yaml":         "{resources: [web.yaml], configMapGenerator: [{name: files, files: [text.txt]}]}",
	"base/web.yaml":                   platformDeployment("web", "<a|b>"),
	"base/text.txt":                   "<1|2>",
	"overlays/one/kustomization.yaml": "{resources: [../../base], namespace: <gamma|beta>}",
	"overlays/two/kustomization.yaml": "{resources: [../../base], namePrefix: two-}",

	"plain/shared.yaml":   "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {a: <x|y>}}",
	"plain/below/a.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: <a|b>}}",
	"plain/role.yaml":     "<-|>{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}",
	"teams/red/data.yaml": "<|->" + platformClaim("1Gi"),
	"teams/blue/a.yaml":   "{apiVersion: v1, kind: ConfigMap, metadata: {name: <a|b>}}",
	"operator/role.yaml":  "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}",
	"operator/class.yaml": "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: a, reclaimPolicy: Retain}",
	"operator/queues.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: queues.example.com}, spec: {
  group: example.com, scope: Cluster, names: {kind: Queue, plural: queues}, versions: [{name: v1, served: true, storage: true, schema: {
  openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {zone: {type: string}},
    x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}]}}`,
}

func platformApp(name, namespace, source string) string {
	return `{apiVersion: argoproj.io/v1alpha1, kind: Application,
  metadata: {name: ` + name + `, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default,
  source: {repoURL: "` + gitrepo.URL + `", ` + source + `},
  destination: {name: in-cluster, namespace: ` + namespace + `}, syncPolicy: {automated: {prune: true}}}}`
}

func platformDeployment(name, label string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: " + name + "\nspec:\n  selector:\n    matchLabels:\n      app: " + label
}

func platformClaim(size string) string {
	return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, " +
		"spec: {storageClassName: disk, resources: {requests: {storage: " + size + "}}}}"
}

var knob = regexp.MustCompile(`<[^<>]*>`)

// turned returns some of the platform's files, with each knob at the choice that choose gives for its count.
func turned(names []string, choose func(count int) int) gitrepo.Files {
	files := gitrepo.Files{}
	for _, name := range names {
		files[name] = knob.ReplaceAllStringFunc(platform[name], func(written string) string {
			choices := strings.Split(strings.Trim(written, "<>"), "|")
			return choices[choose(len(choices))]
		})
		if strings.HasPrefix(files[name], "-") {
			files[name] = ""
		}
	}
	return files
}

// compared returns the change since HEAD as JSON, and how often Helm has rendered a chart for it.
func compared(t *testing.T, rendersAll bool) (answer string, renders int) {
	require.NoError(t, os.WriteFile(os.Getenv("HELM_CALLS"), nil, 0o600))
	options := gitops.Options{
		Sources: source.Options{Root: ".", Base: "HEAD", Offline: true}, Roots: []string{"root.yaml"}, Progress: func(int, int) {},
	}
	reader, err := gitops.Open(t.Context(), options)
	require.NoError(t, err)
	defer func() { require.NoError(t, reader.Close()) }()
	base, err := reader.OpenBase()
	require.NoError(t, err)
	change, err := reader.Compare(gitops.Base{Base: base, Options: options}, gitops.CompareOptions{RendersAll: rendersAll})
	require.NoError(t, err)
	encoded, err := json.MarshalIndent(change, "", " ")
	require.NoError(t, err)
	calls, err := os.ReadFile(os.Getenv("HELM_CALLS"))
	require.NoError(t, err)
	return string(encoded), strings.Count(string(calls), "template")
}

// checkReach makes changes to a few files at a time, and returns every answer.
func checkReach(t *testing.T, changes, filesInEach int) (answers string) {
	withTools(t, "HELM4_BIN")
	bin := t.TempDir()
	t.Setenv("HELM_CALLS", filepath.Join(bin, "calls"))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	require.NoError(t, os.WriteFile(filepath.Join(bin, "helm"), []byte("#!/bin/sh\necho $1 >>$HELM_CALLS\nexec $HELM4_BIN \"$@\"\n"), 0o700))

	random, names := rand.New(rand.NewPCG(*faultSeed, 0)), slices.Sorted(maps.Keys(platform))
	repo := gitrepo.New(t, turned(names, func(int) int { return 0 }))
	t.Chdir(repo.Dir)
	names = slices.DeleteFunc(names, func(name string) bool { return !knob.MatchString(platform[name]) })
	saved := 0
	for range changes {
		for repo.Git("status", "--short") == "" {
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			repo.Write(turned(names[:filesInEach], random.IntN))
		}
		whole, all := compared(t, true)
		reached, some := compared(t, false)
		require.Equal(t, whole, reached, repo.Git("status", "--short"))
		answers, saved = answers+whole, saved+all-some
		repo.Commit("Change", nil)
	}
	assert.Greater(t, saved, changes, "renders that were saved")
	return answers
}

func TestRenderingWhatAChangeReachesGivesTheSameAnswer(t *testing.T) {
	assert.Contains(t, checkReach(t, 8, 4), "refused-update")
}

func TestLongRenderingWhatAChangeReachesGivesTheSameAnswer(t *testing.T) {
	answers := checkReach(t, 150, 2)
	for _, rule := range []string{"refused-update", "data-loss", "shared-object", "project-forbids", "render-failed"} {
		assert.Positive(t, strings.Count(answers, rule), "changes that have given %s", rule)
	}
}

func TestChanceAndTheClockMakeNoChange(t *testing.T) {
	withTools(t, "HELM4_BIN")
	repo := gitrepo.New(t, gitrepo.Files{
		"app.yaml":         platformApp("shop", "shop", "path: chart"),
		"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
		"chart/templates/all.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: key}, immutable: true, stringData: {key: {{ randAlpha 20 }}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: stamp}, data: {time: "{{ now | unixEpoch }}", mode: "{{ .Values.mode }}"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: x{{ randAlpha 20 | lower }}}}`,
	})
	repo.Write(gitrepo.Files{"chart/values.yaml": "unused: 1"})
	assert.Regexp(t, "^No Application changes.\n\n1 is unchanged", hookhealthIn(repo.Dir, "plan", "--base", "main").stdout)
	repo.Write(gitrepo.Files{"chart/values.yaml": "mode: fast"})
	got := hookhealthIn(repo.Dir, "plan", "--base", "main")
	assert.Regexp(t, "shop  syncs: updates ConfigMap/shop/stamp\n(?s:.*)update: data.mode\n", got.stdout)
	assert.Zero(t, got.code, got)
}

func TestAConfigThatIsFirstWrittenDownHoldsForTheBaseToo(t *testing.T) {
	withTools(t, "HELM4_BIN")
	repo := gitrepo.New(t, gitrepo.Files{
		"app.yaml": platformApp("shop", "shop", "path: shop"), "shop/kustomization.yaml": "resources: [../web.yaml]",
		"web.yaml": platformDeployment("web", "a"),
	})
	repo.Write(gitrepo.Files{
		"web.yaml": platformDeployment("web", "b"), ".hookhealth.yaml": "config: cm.yaml",
		"cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, " +
			"data: {kustomize.buildOptions: --load-restrictor LoadRestrictionsNone}}",
	})
	assert.Contains(t, hookhealthIn(repo.Dir, "plan", "--base", "main").stdout, "[refused-update]")
}

// BenchmarkAChangeToAFleet compares check of a change to one of 200 Helm Applications with check of them all.
func BenchmarkAChangeToAFleet(b *testing.B) {
	const size = 200
	checkout := fleet(b, size)
	git(b, checkout, "add", "--all")
	git(b, checkout, "commit", "--message=Add the charts")
	values := []byte("{replicaCount: 3, ingress: {enabled: true}, autoscaling: {enabled: true}}")
	require.NoError(b, os.WriteFile(filepath.Join(checkout, "values", "app-7.yaml"), values, 0o600))
	var all, one float64
	for b.Loop() {
		took, _ := timeCheck(b, checkout, size)
		cmd, start := exec.Command(binary, "check", "--base", "HEAD"), time.Now()
		cmd.Dir = checkout
		require.Contains(b, cluster.Output(b, cmd), fmt.Sprintf("Checked 1 of 1. %d others are unchanged.", size))
		all, one = all+took, one+time.Since(start).Seconds()
	}
	b.ReportMetric(one/all, "x-check")
}
