package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	enginekube "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/utils/kube"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/argoproj/argo-cd/v3/util/argo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

const buildOptions = "--enable-helm --load-restrictor LoadRestrictionsNone"

// renderCases are the Applications of testdata/render/cases.yaml, in a checkout of the repository that most of them name.
type renderCases struct {
	*remotes
	checkout string
	apps     map[string]v1alpha1.Application
}

func newRenderCases(t *testing.T) renderCases {
	c := renderCases{remotes: serveRemotes(t), apps: map[string]v1alpha1.Application{}}
	c.write(t, string(content(t, "testdata/render/sources.txtar")))
	charts := filepath.Join(c.dir, "web/charts")
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		cluster.Output(t, exec.Command("helm", "package", filepath.Join(c.dir, "remote-chart"), "--version", version, "--destination", charts))
	}
	cluster.Output(t, exec.Command("helm", "package", filepath.Join(c.dir, "git/platform/charts/shop"), "--destination", charts))
	cluster.Output(t, exec.Command("helm", "repo", "index", charts))
	cluster.Output(t, exec.Command("helm", "dependency", "update", filepath.Join(c.dir, "git/platform/charts/locked")))
	require.NoError(t, os.RemoveAll(filepath.Join(c.dir, "git/platform/charts/locked/charts")))
	// A version that comes out after the lock was written must not be used.
	cluster.Output(t, exec.Command("helm", "package", filepath.Join(c.dir, "remote-chart"), "--version", "1.2.0", "--destination", charts))
	cluster.Output(t, exec.Command("helm", "repo", "index", charts))

	var commits []string
	for _, name := range []string{"platform", "other"} {
		dir := filepath.Join(c.dir, "git", name)
		for _, version := range []string{"1.0.0", "1.1.0", "2.0.0", "latest"} {
			c.write(t, fmt.Sprintf("-- git/%s/pinned/version.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %[1]s-%s}}", name, version))
			if commit := c.commit(t, name); version == "1.0.0" {
				commits = append(commits, strings.ToUpper(name)+"_SHORT", commit[:8], strings.ToUpper(name)+"_COMMIT", commit)
				git(t, dir, "branch", "stable")
			}
			git(t, dir, "tag", "--annotate", "--message=Release", "v"+version)
		}
	}
	c.commit(t, "escaping")
	c.checkout = c.clone(t, "platform")

	var specs map[string]map[string]any
	text := strings.NewReplacer(commits...).Replace(c.fill(string(content(t, "testdata/render/cases.yaml"))))
	require.NoError(t, yaml.Unmarshal([]byte(text), &specs))
	var root []byte
	for name, spec := range specs {
		spec["project"], spec["destination"] = "default", map[string]any{"name": "in-cluster", "namespace": "shop"}
		manifest, err := json.Marshal(map[string]any{
			"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": map[string]any{"name": name}, "spec": spec,
		})
		require.NoError(t, err)
		var app v1alpha1.Application
		require.NoError(t, json.Unmarshal(manifest, &app))
		c.apps[name], root = app, fmt.Appendf(root, "---\n%s\n", manifest)
	}
	require.NoError(t, os.WriteFile(filepath.Join(c.checkout, "apps/cases.yaml"), root, 0o644))
	return c
}

// argoRender asks Argo CD's repo server for each source, as its controller does.
func argoRender(service *repository.Service, app v1alpha1.Application) (objects []*unstructured.Unstructured, err error) {
	spec := argo.NormalizeApplicationSpec(&app.Spec)
	getRepository := func(_ context.Context, url, _ string) (*v1alpha1.Repository, error) {
		return &v1alpha1.Repository{Repo: url, Insecure: true, EnableOCI: !strings.Contains(url, "://")}, nil
	}
	refs, err := argo.GetRefSources(context.Background(), spec.Sources, spec.Project, getRepository, nil)
	if err != nil {
		return nil, err
	}
	for _, source := range spec.GetSources() {
		repo, _ := getRepository(context.Background(), source.RepoURL, "")
		response, err := service.GenerateManifest(context.Background(), &apiclient.ManifestRequest{
			Repo: repo, Revision: source.TargetRevision, ApplicationSource: &source, NoCache: true,
			AppName: app.Name, Namespace: spec.Destination.Namespace, ProjectName: spec.Project, ProjectSourceRepos: []string{"*"},
			KubeVersion: "1.33.0", ApiVersions: append(kinds.APIVersions(), "example.com/v1"),
			HasMultipleSources: spec.HasMultipleSources(), RefSources: refs,
			KustomizeOptions: &v1alpha1.KustomizeOptions{BuildOptions: buildOptions},
			HelmOptions:      &v1alpha1.HelmOptions{ValuesFileSchemes: []string{"https", "http"}},
		})
		if err != nil {
			return nil, err
		}
		for _, manifest := range response.Manifests {
			object, err := v1alpha1.UnmarshalToUnstructured(manifest)
			if object == nil {
				return nil, errors.Join(err, errors.New("a manifest is no object"))
			}
			// Of two with one name, the controller keeps the last.
			objects = append(slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool {
				return enginekube.GetResourceKey(o) == enginekube.GetResourceKey(object)
			}), object)
		}
	}
	return objects, nil
}

func TestRenderGivesWhatArgoCDGenerates(t *testing.T) {
	for _, helm := range []string{"HELM4_BIN", "HELM3_BIN"} {
		t.Run(helm, func(t *testing.T) {
			withTools(t, helm)
			c, service := newRenderCases(t), repoServer(t)
			before := git(t, c.checkout, "status", "--ignored", "--short") + git(t, c.checkout, "show-ref")
			index := content(t, filepath.Join(c.checkout, ".git/index"))
			for _, name := range slices.Sorted(maps.Keys(c.apps)) {
				// The Helm that Argo CD's Kustomize runs is chosen once for the whole process.
				if helm == "HELM4_BIN" || strings.Contains(name, "helm") && !strings.HasPrefix(name, "kustomize") {
					t.Run(name, func(t *testing.T) { c.compare(t, service, name) })
				}
			}
			assert.Equal(t, index, content(t, filepath.Join(c.checkout, ".git/index")))
			assert.Equal(t, before, git(t, c.checkout, "status", "--ignored", "--short")+git(t, c.checkout, "show-ref"))
			if helm == "HELM4_BIN" {
				t.Run("offline", c.offline)
			}
		})
	}
}

func (c renderCases) compare(t *testing.T, service *repository.Service, name string) {
	want, err := argoRender(service, c.apps[name])
	got := hookhealthIn(c.checkout, "render", name)
	if strings.HasPrefix(name, "fails-") {
		require.Error(t, err, "Argo CD renders it")
		assert.Equal(t, 1, got.code, got)
		assert.Regexp(t, `: error: Application/`+name+` cannot be rendered`, got.stderr)
		assert.NotContains(t, got.stderr, "hookhealth-", "a scratch file is named")
		return
	}
	require.NoError(t, err)
	require.Equal(t, strings.HasPrefix(name, "nothing-"), want == nil)
	require.Zero(t, got.code, got)
	objects, err := enginekube.SplitYAML([]byte(got.stdout))
	require.NoError(t, err)
	assert.Equal(t, want, objects)
}

// offline goes through every case with the cache that they have filled, and then with none.
func (c renderCases) offline(t *testing.T) {
	skipped := func() (names []string) {
		var result struct {
			Applications []struct{ Name, State, Reason string }
		}
		got := hookhealthIn(c.checkout, "apps", "--offline", "-o", "json")
		require.NoError(t, json.Unmarshal([]byte(got.stdout), &result), got)
		for _, app := range result.Applications {
			if app.State == "skipped" && !strings.HasPrefix(app.Name, "fails-") {
				assert.Contains(t, app.Reason, "needs the network")
				names = append(names, app.Name)
			}
		}
		return names
	}
	named := func(words ...string) []string {
		return slices.DeleteFunc(slices.Collect(maps.Keys(c.apps)), func(name string) bool {
			return strings.HasPrefix(name, "fails-") || !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
		})
	}
	requests := c.requests.Load()
	assert.ElementsMatch(t, named("url"), skipped())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	assert.ElementsMatch(t, named("url", "remote"), skipped())
	assert.Equal(t, requests, c.requests.Load())
}

func TestTheUsersOwnCredentialsAndCheckoutsAreUsed(t *testing.T) {
	withTools(t, "HELM4_BIN")
	r := serveRemotes(t)
	private := r.web.URL + "/private"
	chart := strings.Replace(appFile("chart", "a", "targetRevision: 1.0.0"), "GIT/platform, path: a", private+", chart: chart", 1)
	nearby := strings.Replace(appFile("nearby", "draft", ""), "GIT/platform", "GIT/nearby", 1)
	r.write(t, plainChart+chart+nearby+"-- git/nearby/draft/a.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: draft}}\n")
	cluster.Output(t, exec.Command("helm", "package", filepath.Join(r.dir, "git/platform/chart"), "-d", filepath.Join(r.dir, "private")))
	cluster.Output(t, exec.Command("helm", "repo", "index", filepath.Join(r.dir, "private")))
	r.commit(t, "platform")
	checkout := r.clone(t, "platform")

	got := hookhealthIn(checkout, "apps")
	assert.Equal(t, 1, got.code, got)
	assert.Regexp(t, `skipped chart: .* cannot be fetched: .*401(?s:.*)skipped nearby: .* cannot be fetched`, got.stdout)

	cluster.Output(t, exec.Command("helm", "repo", "add", "ours", private, "--username", "a", "--password", "hunter2"))
	settings := r.fill("apps: {repositories: {GIT/nearby: " + filepath.Join(r.dir, "git/nearby") + "}}")
	require.NoError(t, os.WriteFile(filepath.Join(checkout, ".hookhealth.yaml"), []byte(settings), 0o644))
	got = hookhealthIn(checkout, "apps")
	assert.Zero(t, got.code, got)
	assert.Contains(t, got.stdout, "2 rendered")
}
