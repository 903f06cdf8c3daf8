package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/applicationset/controllers/template"
	"github.com/argoproj/argo-cd/v3/applicationset/generators"
	"github.com/argoproj/argo-cd/v3/applicationset/services"
	"github.com/argoproj/argo-cd/v3/applicationset/utils"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/appset"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// servedRepos gives the generators what Argo CD's repo server answers.
type servedRepos struct {
	services.Repos
	service *repository.Service
}

func (r servedRepos) GetFiles(
	ctx context.Context, url, revision, _, pattern string, _ bool, _ *v1alpha1.SourceIntegrity,
) (map[string][]byte, error) {
	response, err := r.service.GetGitFiles(ctx, &apiclient.GitFilesRequest{Repo: &v1alpha1.Repository{Repo: url}, Revision: revision, Path: pattern})
	return response.GetMap(), err
}

func (r servedRepos) GetDirectories(ctx context.Context, url, revision, _ string, _ bool, _ *v1alpha1.SourceIntegrity) ([]string, error) {
	response, err := r.service.GetGitDirectories(ctx, &apiclient.GitDirectoriesRequest{Repo: &v1alpha1.Repository{Repo: url}, Revision: revision})
	return response.GetPaths(), err
}

// expanders are Argo CD's generators and ours, over the same repository and clusters.
type expanders struct {
	*remotes
	theirs map[string]generators.Generator
	client client.Client
	ours   appset.World
}

func newExpanders(t *testing.T) expanders {
	withTools(t, "HELM4_BIN")
	e := expanders{remotes: serveRemotes(t)}
	e.write(t, string(content(t, "testdata/appset/repository.txtar")))
	e.commit(t, "fleet")
	store, err := source.Open(t.Context(), source.Options{Root: e.clone(t, "fleet")})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	e.ours.Tree = func(url, revision string) (*source.Tree, error) { return store.Tree(t.Context(), url, revision) }
	e.ours.Clusters = []argocd.Cluster{
		{Name: "Prod_EU", Server: "https://eu.example.com", Labels: map[string]string{"env": "prod", "a.com/zone": "eu"}},
		{Name: "dev", Server: "https://dev.example.com", Project: "team", Labels: map[string]string{"env": "dev"}},
		{Name: "b", Server: "https://b.example.com", Annotations: map[string]string{"owner": "blue"}},
	}

	scheme := runtime.NewScheme()
	require.NoError(t, corev1.AddToScheme(scheme))
	require.NoError(t, v1alpha1.AddToScheme(scheme))
	objects := []client.Object{&v1alpha1.AppProject{Name: "default", Namespace: "argocd"}}
	for i, c := range e.ours.Clusters {
		secret := &corev1.Secret{
			Name: fmt.Sprint("cluster-", i), Namespace: "argocd", Annotations: c.Annotations,
			Labels: map[string]string{argocd.SecretTypeLabel: "cluster"},
			Data:   map[string][]byte{"name": []byte(c.Name), "server": []byte(c.Server), "project": []byte(c.Project)},
		}
		maps.Copy(secret.Labels, c.Labels)
		objects = append(objects, secret)
	}
	e.client = fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
	e.theirs = generators.GetGenerators(t.Context(), e.client, nil, "argocd", servedRepos{service: repoServer(t)}, nil, generators.SCMConfig{}, nil)
	return e
}

func (e expanders) argoExpand(set v1alpha1.ApplicationSet) (apps []v1alpha1.Application, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("Argo CD panicked: %v", cause)
		}
	}()
	apps, _, err = template.GenerateApplications(logrus.NewEntry(logrus.StandardLogger()), set, e.theirs, &utils.Render{}, e.client)
	return apps, err
}

// agree returns how many Applications both give for the spec of a set, or -1 if both refuse it.
func (e expanders) agree(t *testing.T, spec string) int {
	t.Helper()
	text := e.fill(`{"metadata": {"name": "set", "namespace": "argocd"}, "spec": ` + spec + `}`)
	var set v1alpha1.ApplicationSet
	require.NoError(t, json.Unmarshal([]byte(text), &set), text)
	want, wantErr := e.argoExpand(set)

	file, err := yamlfile.Parse("set.yaml", []byte(text))
	require.NoError(t, err)
	expansion, err := appset.Expand(file.Roots()[0].Exact().(map[string]any), e.ours)
	if wantErr != nil {
		assert.Error(t, err, "Argo CD says %v of %s", wantErr, text)
		return -1
	}
	require.NoError(t, err, text)
	require.NoError(t, expansion.Unknown, text)
	var got []v1alpha1.Application
	require.NoError(t, kube.Convert(expansion.Applications, &got))
	// Argo CD's clusters and merges come in no order.
	describe := func(apps []v1alpha1.Application) (texts []string) {
		for _, app := range apps {
			text, err := yaml.Marshal([]any{app.ObjectMeta, app.Spec})
			require.NoError(t, err)
			texts = append(texts, string(text))
		}
		return slices.Sorted(slices.Values(texts))
	}
	require.Equal(t, describe(want), describe(got), text)
	return len(got)
}

func TestSetsExpandAsInArgoCD(t *testing.T) {
	e := newExpanders(t)
	var cases map[string]json.RawMessage
	require.NoError(t, yaml.Unmarshal(content(t, "testdata/appset/cases.yaml"), &cases))
	for name, spec := range cases {
		t.Run(name, func(t *testing.T) {
			if count := e.agree(t, string(spec)); strings.HasPrefix(name, "fails") {
				assert.Equal(t, -1, count)
			} else {
				assert.Positive(t, count)
			}
		})
	}
	t.Run("random", func(t *testing.T) {
		const sets = 1500
		random, generating, refused := randomSets{Rand: rand.New(rand.NewPCG(*faultSeed, 0))}, 0, 0
		for range sets {
			if count := e.agree(t, random.set()); count > 0 {
				generating++
			} else if count < 0 {
				refused++
			}
		}
		t.Logf("of %d sets, %d generate something and %d are refused", sets, generating, refused)
		assert.Greater(t, generating, sets/3)
		assert.Greater(t, refused, sets/20)
	})
}

type (
	randomSets struct {
		*rand.Rand
		isGo bool
	}
	fields = map[string]any
)

func someOf[T any](random *rand.Rand, most int, one func() T) []T {
	all := make([]T, random.IntN(most+1))
	for i := range all {
		all[i] = one()
	}
	return all
}

func (r randomSets) set() string {
	r.isGo = r.IntN(2) == 0
	spec := fields{
		"goTemplate": r.isGo,
		"generators": append(someOf(r.Rand, 1, func() fields { return r.generator(0) }), r.generator(0)),
		"template": fields{
			"metadata": fields{"name": r.text(), "labels": fields{"key-" + r.tag(): r.text()}},
			"spec": fields{
				"project": "default", "destination": fields{"server": r.text(), "namespace": r.text()},
				"source": fields{"path": r.text(), "helm": fields{"valuesObject": fields{"a": []any{r.text(), 1, true}, "b": nil}}},
			},
		},
		"syncPolicy": fields{"preserveResourcesOnDeletion": r.IntN(4) == 0},
	}
	if r.isGo && r.IntN(8) == 0 {
		spec["goTemplateOptions"] = []string{pick(r.Rand, "missingkey=error", "missingkey=zero")}
	}
	if r.IntN(4) == 0 {
		spec["templatePatch"] = fmt.Sprintf("metadata: {finalizers: [a]}\nspec: {project: lost, source: {targetRevision: '%s'}}", r.tag())
	}
	text, _ := json.Marshal(spec)
	return string(text)
}

func (r randomSets) text() string { return strings.Join(someOf(r.Rand, 3, r.tag), "-") }

func (r randomSets) tag() string {
	name := pick(r.Rand, "name", "env", "server", "nameNormalized", "project", "size", "missing", "values.a", "values.b", "limits.cpu",
		"metadata.labels.env", "metadata.annotations.owner", "path.basename", "path.basenameNormalized", "path.filename", "in.path.basename")
	if r.isGo {
		return "{{ ." + pick(r.Rand, name, name, name, "path.path", "path.segments", "name | toYaml | slugify 4", "limits | toJson") + " }}"
	}
	return "{{" + pick(r.Rand, name, " "+name+" ", name, "path", "path[1]", "ports.0") + "}}"
}

func (r randomSets) generator(depth int) fields {
	child := func() fields { return r.generator(depth + 1) }
	kind, settings := pick(r.Rand, []string{"list", "list", "clusters", "git", "git", "matrix", "merge"}[:7-depth/2*2]...), fields{}
	switch kind {
	case "list":
		settings["elements"] = someOf(r.Rand, 3, r.element)
		if r.IntN(5) == 0 {
			settings["elementsYaml"] = "[{name: yaml, size: 2}]"
		}
	case "clusters":
		settings["selector"] = r.selector("env", "a.com/zone", argocd.SecretTypeLabel)
	case "git":
		key, paths := "directories", []string{"apps/*", "apps/*/*", "*", "apps/b*", "envs/*"}
		if r.IntN(2) == 0 {
			key, paths = "files", []string{"envs/*.yaml", "envs/**/config.json", "envs/*/config.*", "envs/dev", "*/list.yaml", "envs/[dp]*.yaml"}
		}
		exclusions := someOf(r.Rand, 1, func() fields { return fields{"path": pick(r.Rand, paths...), "exclude": true} })
		settings = fields{"repoURL": "GIT/fleet", "revision": "HEAD", key: append(exclusions, fields{"path": pick(r.Rand, paths...)})}
		settings["pathParamPrefix"] = pick(r.Rand, "", "", "in")
	case "matrix":
		settings["generators"] = []fields{child(), child()}
	case "merge":
		settings["generators"] = append(someOf(r.Rand, 1, child), child(), child())
		settings["mergeKeys"] = pick(r.Rand, []string{"name"}, []string{"name", "env"}, []string{"name", "path", "server"})
	}
	if (kind == "git" || kind == "clusters") && r.IntN(2) == 0 {
		settings["values"] = fields{pick(r.Rand, "a", "b"): r.text()}
	}
	if depth == 0 && r.IntN(4) == 0 {
		settings["template"] = fields{"metadata": fields{"labels": fields{"own": r.text()}}, "spec": fields{"source": fields{"path": r.text()}}}
	}
	g := fields{kind: settings}
	if r.IntN(5) == 0 {
		g["selector"] = r.selector("env", "name", "path.basename", "metadata.labels.env", "values.a")
	}
	return g
}

func (r randomSets) element() fields {
	element := fields{"name": pick(r.Rand, "a", "b", "dev", "Prod_EU", r.tag())}
	if r.IntN(2) == 0 {
		element["env"] = pick(r.Rand, "dev", "prod", "")
	}
	if r.IntN(3) == 0 {
		element["values"] = fields{"a": pick(r.Rand, "dev", "x")}
	}
	if r.isGo && r.IntN(3) == 0 || r.IntN(30) == 0 {
		element["size"], element["limits"] = pick(r.Rand, 0, 3, 10_000_000), fields{pick(r.Rand, "cpu", "memory"): "1"}
	}
	return element
}

func (r randomSets) selector(keys ...string) fields {
	key, value := pick(r.Rand, keys...), pick(r.Rand, "dev", "prod", "cluster")
	return pick(r.Rand, fields{}, fields{}, fields{"matchLabels": fields{key: value}},
		fields{"matchExpressions": []fields{{"key": key, "operator": pick(r.Rand, "In", "NotIn"), "values": []string{value, "b"}}}},
		fields{"matchExpressions": []fields{{"key": key, "operator": pick(r.Rand, "Exists", "DoesNotExist")}}})
}

func TestProjectsPermitWhatTheyDoInArgoCD(t *testing.T) {
	random, permitted := rand.New(rand.NewPCG(*faultSeed, 0)), 0
	const cases = 5000
	pattern := func(choices ...string) string {
		return pick(random, "", "", "", "!") + pick(random, append(choices, "*")...)
	}
	kinds := func() []fields {
		list := someOf(random, 2, func() fields {
			return fields{"group": pick(random, "", "*", "apps"), "kind": pick(random, "*", "Job", "Name*"), "name": pick(random, "", "", "a*")}
		})
		return pick(random, list, list, nil)
	}
	urls := []string{"https://a.com/x/y", "https://A.com/x/y.git", "git@a.com:x/y.git", "ssh://git@a.com/x/y", "a.com/charts", "https://a.com/x/y/"}
	for range cases {
		spec := fields{
			"sourceRepos": someOf(random, 2, func() string { return pattern(append(urls, "https://a.com/*", "https://a.com/**")...) }),
			"destinations": someOf(random, 3, func() fields {
				return fields{pick(random, "name", "server"): pattern("dev", "prod", "https://dev", "https://*"), "namespace": pattern("a", "b*")}
			}),
			"clusterResourceWhitelist": kinds(), "clusterResourceBlacklist": kinds(),
			"namespaceResourceWhitelist": kinds(), "namespaceResourceBlacklist": kinds(),
		}
		var ours argocd.Project
		var theirs v1alpha1.AppProject
		require.NoError(t, kube.Convert(spec, &ours))
		require.NoError(t, kube.Convert(spec, &theirs.Spec))

		url := pick(random, urls...)
		require.Equal(t, theirs.IsSourcePermitted(v1alpha1.ApplicationSource{RepoURL: url}), ours.PermitsSource(url), "%s in %v", url, spec)
		to := argocd.Destination{Name: pick(random, "dev", "prod", ""), Server: pick(random, "https://dev", "https://prod")}
		to.Namespace = pick(random, "a", "b1", "")
		want, err := theirs.IsDestinationPermitted(&v1alpha1.Cluster{Name: to.Name, Server: to.Server}, to.Namespace, nil)
		require.NoError(t, err)
		require.Equal(t, want, ours.PermitsDestination(to), "%v in %v", to, spec)
		gk, name := schema.GroupKind{Group: pick(random, "", "apps"), Kind: pick(random, "Job", "Namespace")}, pick(random, "a1", "b")
		hasNamespace := random.IntN(2) == 0
		require.Equal(t, theirs.IsGroupKindNamePermitted(gk, name, hasNamespace),
			ours.PermitsKind(health.NewGroupKind(gk.Group, gk.Kind), name, !hasNamespace), "%v in %v", gk, spec)
		if want {
			permitted++
		}
	}
	assert.InDelta(t, cases/2, permitted, cases*0.4)
}
