package discover_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/discover"
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

type files = gitrepo.Files

// find returns the project that some files show, and the notes on it. It requires the same of them as Windows saves them.
func find(t *testing.T, clean files) (*project.Project, string) {
	t.Helper()
	saved := files{}
	for name, text := range clean {
		saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	var found [2]*discover.Found
	for i, content := range []files{clean, saved} {
		repo := gitrepo.New(t, nil)
		repo.Write(content)
		store, err := source.Open(t.Context(), source.Options{Root: repo.Dir})
		require.NoError(t, err)
		found[i] = discover.In(store.Checkout, discover.Given{})
		require.NoError(t, store.Close())
	}
	require.Equal(t, string(found[0].File(nil)), string(found[1].File(nil)))
	p, err := project.Parse(project.FileName, found[0].File(&discover.Apps{}))
	require.NoError(t, err)
	return p, strings.Join(found[0].Notes(), "\n")
}

func wrapper(version string) string {
	return "name: argo-cd\nversion: 1.0.0\ndependencies:\n- {name: argo-cd, version: '" + version + "', repository: https://charts.example.com}\n"
}

const (
	values  = "argo-cd:\n  configs:\n    cm:\n      kustomize.buildOptions: --enable-helm\n"
	install = "resources:\n- https://example.com/argoproj/argo-cd/v3.1.4/manifests/install.yaml\n"
)

func TestTheVersionIsThatWhichIsPinned(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a dependency":        {files{"a/Chart.yaml": wrapper("7.5.2")}, "2.12"},
		"a range of patches":  {files{"a/Chart.yaml": wrapper("9.5.x")}, "3.4"},
		"a patch that counts": {files{"a/Chart.yaml": wrapper("7.8.7")}, "2.14.3"},
		"a lock":              {files{"a/Chart.yaml": wrapper("~8.2.0"), "a/Chart.lock": wrapper("8.3.0")}, "3.1"},
		"an Application": {
			files{"a.yaml": "kind: Application\nspec: {sources: [{chart: argo-cd, targetRevision: 8.0.0, repoURL: charts.example.com}]}"}, "3.0",
		},
		"a HelmRelease":   {files{"a.yaml": "kind: HelmRelease\nspec: {chart: {spec: {chart: argo-cd, version: 9.1.0}}}"}, "3.2"},
		"a helmfile":      {files{"helmfile.yaml": "releases: [{name: cd, chart: argo/argo-cd, version: 9.1.0}]"}, "3.2"},
		"a kustomization": {files{"kustomization.yaml": "helmCharts: [{name: argo-cd, repo: oci://example.com, version: 10.4.0}]"}, "3.5"},
		"an install URL":  {files{"kustomization.yaml": install + "# - https://example.com/argoproj/argo-cd/v2.9.0/manifests/install.yaml"}, "3.1.4"},
		"a remote base":   {files{"kustomization.yaml": "resources: ['example.com/argoproj/argo-cd//manifests/ha?ref=v2.13.1']"}, "2.13.1"},
		"a script":        {files{"up.sh": "kubectl apply -f https://example.com/argoproj/argo-cd/v3.2.0/manifests/install.yaml"}, "3.2.0"},
		"an image over a URL": {
			files{"kustomization.yaml": install + "images: [{name: example.com/argoproj/argocd, newTag: v3.2.1}]"}, "3.2.1",
		},
		"an image over a chart": {
			files{"a/Chart.yaml": wrapper("8.0.0"), "a/values.yaml": values + "  global: {image: {tag: 'v3.3.1@sha256:00'}}"}, "3.3.1",
		},
		"the operator": {files{"a.yaml": "apiVersion: argoproj.io/v1beta1\nkind: ArgoCD\nspec: {version: v3.0.6}"}, "3.0.6"},
		"the manifests themselves": {files{"install.yaml": "kind: StatefulSet\nmetadata: {name: argocd-application-controller}\n" +
			"spec: {template: {spec: {containers: [{image: 'example.com/argoproj/argocd:v2.11.0'}]}}}"}, "2.11.0"},
		"the pin beside the config": {files{"a/Chart.yaml": wrapper("9.1.0"), "a/values.yaml": values, "first/kustomization.yaml": install}, "3.2"},

		"the image as a command line": {files{"job.yaml": "kind: Job\nmetadata: {name: wait}\n" +
			"spec: {template: {spec: {containers: [{image: 'example.com/argoproj/argocd:v2.11.0'}]}}}"}, ""},
		"Bitnami's chart": {files{"a/Chart.yaml": "dependencies: [{name: argo-cd, version: 9.1.0, repository: oci://example.com/bitnami}]"}, ""},
		"a tag of Git":    {files{"values.yaml": "apps: [{name: argo-cd, repoURL: example.com/a.git, targetRevision: 8.0.0}]"}, ""},
		"a wide range":    {files{"a/Chart.yaml": wrapper("^7.0.0")}, ""},
		"a later chart":   {files{"a/Chart.yaml": wrapper("11.0.0")}, ""},
		"an old chart":    {files{"a/Chart.yaml": wrapper("4.0.0")}, ""},
		"samples":         {files{"tests/Chart.yaml": wrapper("8.0.0"), ".github/a.yaml": install, "a/testdata/a.yaml": install}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, notes := find(t, c.files)
			if assert.Equal(t, c.want == "", p.Version.Value.IsAssumed(), notes) && c.want != "" {
				assert.Equal(t, c.want, p.Version.Value.Full())
			}
		})
	}
}

func TestAChoiceIsLeftToTheUser(t *testing.T) {
	p, notes := find(t, files{"a/Chart.yaml": wrapper("8.0.0"), "a/values.yaml": values, "b/Chart.yaml": wrapper("9.1.0"), "b/values.yaml": values})
	assert.True(t, p.Version.Value.IsAssumed())
	assert.Empty(t, p.Config.Value)
	assert.Regexp(t, `Argo CD 3.0 .*a/Chart.yaml.*Argo CD 3.2 .*b/Chart.yaml.* argocdVersion: "3.0"\n`, notes)
	assert.Regexp(t, `in a/values.yaml, b/values.yaml, so none is used.* config: \[a/values.yaml\]$`, notes)
}

func TestAChartThatCannotBeReadIsNamed(t *testing.T) {
	_, notes := find(t, files{"a/Chart.yaml": strings.Replace(wrapper("8.0.0"), "\n-", "\n\t-", 1)})
	assert.Regexp(t, `^no version of Argo CD is taken from \S*a/Chart.yaml:\d+: invalid YAML`, notes)
}

func TestTheConfigIsTheFileThatMatters(t *testing.T) {
	const url = "configs: {cm: {url: 'https://cd.example.com'}}\n"
	for want, content := range map[string]files{
		"argocd/values.yaml": {"argocd/values.yaml": values, "argocd/values-prod.yaml": url, "docs/values.yaml": values},
		"cd/prod.yaml":       {"cd/prod.yaml": url, "dashboards/values.yaml": "argocd: true\nrepoServer: {enabled: true}\n"},
		"argo/values.yaml":   {"argo/values.yaml": "# For argo-cd.\nrepoServer: {replicas: 2}\n"},
		"a b/#cm.yaml":       {"a b/#cm.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\n"},
		"":                   {"dashboards/values.yaml": "argocd: true\nrepoServer: {enabled: true}\n", "broken.yaml": "argocd-cm: ["},
	} {
		p, _ := find(t, content)
		assert.Equal(t, want, strings.Join(p.Config.Value, " "))
	}
}

const rule = "group: a.com\nkind: Queue\nrules: [{status: Healthy}]\n"

func TestRulesAndTestsAreListedByTheirFolders(t *testing.T) {
	p, _ := find(t, files{
		"cd/rules/a.com/Queue.yaml": rule, "cd/rules/README.md": "Ours.", "mixed/rule.yaml": rule, "mixed/web.yaml": "kind: Service",
		"tests/health/a.com/Queue/health_test.yaml": "tests: []", "tests/health/a.com/Queue/testdata/a.yaml": rule,
		"tests/other.yaml": "a: b", "rbac.yaml": "kind: Role\nrules: [{verbs: [get]}] # Healthy",
	})
	assert.Equal(t, []string{"cd/rules", "mixed/rule.yaml"}, p.Rules.Value)
	assert.Equal(t, []string{"tests/health"}, p.Tests.Value)
}

func TestTheBundleIsWhatTheConfigHolds(t *testing.T) {
	merged := func(s generator.Selection) string {
		s.Stdin = strings.NewReader(rule)
		bundle, _, err := generator.Load(s)
		require.NoError(t, err)
		result, err := bundle.Merge("values.yaml", []byte(values))
		require.NoError(t, err)
		return string(result.Content)
	}
	own := merged(generator.Selection{Rules: []string{"-"}})
	for name, c := range map[string]struct {
		files            files
		include, exclude []string
		isMerged         bool
	}{
		"none":            {files: files{"values.yaml": values}, exclude: []string{"all"}},
		"unmerged rules":  {files: files{"values.yaml": values, "rules/a.yaml": rule}, exclude: []string{"all"}},
		"all":             {files: files{"values.yaml": own, "rules/a.yaml": rule}, isMerged: true},
		"rules from afar": {files: files{"values.yaml": own}},
		"a choice of them": {
			files:   files{"values.yaml": merged(generator.Selection{Include: []string{"RayJob"}, Exclude: []string{"Job"}})},
			include: []string{"ray.io/RayJob"}, exclude: []string{"batch/Job"}, isMerged: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := find(t, c.files)
			assert.Equal(t, c.include, p.Include.Value)
			assert.Equal(t, c.exclude, p.Exclude.Value)
			assert.Equal(t, c.isMerged, !p.Merge.InProject())
		})
	}
}

func TestUsersTextStaysTextInTheFile(t *testing.T) {
	const odd = "a: [b] #c\nconfig: d\u2028e"
	skipped := []gitops.Skip{{Pattern: `Application/\[a], b`, Reason: odd}, {Pattern: "Application/" + odd, Reason: odd}}
	text := new(discover.Found).File(&discover.Apps{Roots: []string{odd}, Candidates: []string{odd}, Repository: odd, Skipped: skipped})
	p, err := project.Parse(project.FileName, text)
	require.NoError(t, err, "%s", text)
	assert.Empty(t, p.Config.Value)
	assert.Equal(t, []string{odd}, p.Apps.Roots.Value)
	assert.Equal(t, []string{skipped[0].Pattern, skipped[1].Pattern}, p.Apps.Skip)
}
