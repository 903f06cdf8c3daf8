package cli_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

// This file is about check with no project file, and the one that init writes.

func typed(command string) outcome { return runOnline(strings.Fields(command)...) }

// sourced is an Application with other fields in place of its path.
func sourced(name, fields string) string {
	return strings.Replace(app(name, prunes, ""), "path: "+name, fields, 1)
}

// inPlatform moves the test into a repository with a root, an Application and Argo CD's values, and some more files.
func inPlatform(t *testing.T, more files) gitrepo.Repo {
	repo := shop(t, files{
		".hookhealth.yaml": "", "web/data.yaml": claim("data", ""),
		"argocd/Chart.yaml":  "dependencies: [{name: argo-cd, version: 9.1.0, repository: https://charts.example.com}]",
		"argocd/values.yaml": "argo-cd:\n  configs:\n    cm:\n      url: https://cd.example.com\n",
	})
	repo.Commit("Add more", more)
	repo.Git("branch", "--force", "main")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return repo
}

var lackingStep = regexp.MustCompile(`(?m)skipped: (no|\S+ lists no) .*$`)

// checkThenInit requires that check gives the same before and after init. It returns that, and the file.
func checkThenInit(t *testing.T) (outcome, string) {
	t.Helper()
	before := typed("check --offline")
	require.NoFileExists(t, ".hookhealth.yaml")
	written := typed("init --offline")
	require.Zero(t, written.code, written)
	after := typed("check --offline")
	assert.Equal(t, before.code, after.code, after)
	assert.Equal(t, lackingStep.ReplaceAllString(before.stdout, ""), lackingStep.ReplaceAllString(after.stdout, ""))
	assert.NotContains(t, after.stderr, "names no Application")
	file, err := os.ReadFile(".hookhealth.yaml")
	require.NoError(t, err)
	return before, string(file)
}

func TestCheckNeedsNeitherAProjectFileNorTheBundle(t *testing.T) {
	inPlatform(t, nil)
	got, file := checkThenInit(t)
	assert.Zero(t, got.code, got)
	assert.Regexp(t, `^hookhealth: found Argo CD 3.2 .*\n.* argocd-cm in argocd/values.yaml\n.* the root root.yaml\n`, got.stderr)
	assert.Contains(t, got.stdout, "apps passed: 2 rendered, 0 skipped, 0 failed")
	assert.Contains(t, file, "\n  roots: [root.yaml]\n")

	assert.Contains(t, typed("init").stderr, ".hookhealth.yaml exists")
	require.Zero(t, typed("init --force --argocd-version 2.14").code)
	assert.Contains(t, typed("apps -o json").stdout, `"web"`)

	// The file says how to adopt the bundle.
	require.NoError(t, os.WriteFile(".hookhealth.yaml", []byte(strings.Replace(file, "exclude: all\nmerge: false\n", "", 1)), 0o600))
	assert.Equal(t, 1, typed("check").code)
	require.Zero(t, typed("merge --prune --write").code)
	require.NoError(t, os.Remove(".hookhealth.yaml"))
	assert.Contains(t, typed("check").stdout, "merge passed")
}

func TestTheAdviceForAStaleBundleWorksWithNoProjectFile(t *testing.T) {
	repo := inPlatform(t, nil)
	require.Zero(t, typed("merge argocd/values.yaml --write").code)
	repo.Write(files{"rules/a.yaml": "group: a.com\nkind: Queue\nrules: [{status: Progressing}]\n"})
	assert.Contains(t, typed("check").stdout, "is out of date; run: hookhealth init && hookhealth merge --prune --write\n")
	require.Zero(t, typed("init").code)
	require.Zero(t, typed("merge --prune --write").code)
	assert.Zero(t, typed("check").code)
}

func TestInitExcusesOnlyWhatCannotBeKnown(t *testing.T) {
	const set = `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: previews}, spec: {
  generators: [{list: {elements: [{name: main}]}}, {pullRequest: {github: {owner: a, repo: b}}}],
  template: {metadata: {name: "preview-{{name}}"}, spec: {project: default, destination: {name: in-cluster, namespace: preview},
    source: {repoURL: "` + gitrepo.URL + `", path: web}}}}}`
	repo := inPlatform(t, files{
		"apps/plugin.yaml": sourced("plugin", "path: web, plugin: {name: a}"), "apps/previews.yaml": set,
		"apps/far.yaml": strings.Replace(sourced("far", "path: a"), "shop.git", "far.git", 1),
	})
	got, file := checkThenInit(t)
	assert.Zero(t, got.code, got)
	assert.Contains(t, got.stdout, "apps passed: 3 rendered, 3 skipped, 0 failed")
	assert.True(t, strings.HasSuffix(file, "  skip:\n    - Application/plugin # a plugin renders it\n"+
		"    - ApplicationSet/previews # the pullRequest generator asks a service\n"), file)

	// An excuse does not outlive its reason.
	repo.Write(files{"apps/plugin.yaml": sourced("plugin", "path: gone")})
	assert.Contains(t, typed("check --offline").stdout, "Application/plugin cannot be rendered")
	require.NoError(t, os.Remove(".hookhealth.yaml"))
	got, _ = checkThenInit(t)
	assert.Equal(t, 1, got.code)
}

func TestASourceThatCannotBeFetchedIsNotExcusedUnasked(t *testing.T) {
	// Git is not let use this protocol, so it fails with no network.
	repo := inPlatform(t, files{"apps/far.yaml": strings.Replace(sourced("far", "path: a"), gitrepo.URL, "file:///nowhere.git", 1)})
	got := typed("check")
	assert.Equal(t, 1, got.code)
	assert.Regexp(t, "skipped far: .* cannot be fetched", got.stdout)
	assert.Contains(t, got.stderr, `run "hookhealth init"`)
	require.Zero(t, typed("init").code)
	assert.Equal(t, 1, typed("check").code)

	file, err := os.ReadFile(".hookhealth.yaml")
	require.NoError(t, err)
	repo.Write(files{".hookhealth.yaml": strings.Replace(string(file), "# - Application/far", "- Application/far", 1)})
	assert.Zero(t, typed("check").code)
}

func TestAChangeCannotExcuseItself(t *testing.T) {
	const check = "checks/a.com/Queue/"
	base := files{
		"apps/old.yaml": sourced("old", "path: old, plugin: {name: a}"), "old/a.txt": "1",
		"rules/a.yaml":             "group: a.com\nkind: Queue\nrules: [{status: Progressing}]\n",
		check + "health_test.yaml": "tests: [{inputPath: testdata/a.yaml, healthStatus: {status: Progressing}}]",
		check + "testdata/a.yaml":  "{apiVersion: a.com/v1, kind: Queue, metadata: {name: a}}",
	}
	for name, c := range map[string]struct {
		change files
		fails  string
	}{
		"what was skipped in the base":  {files{"old/a.txt": "2"}, ""},
		"Jsonnet beside a lost claim":   {files{"web/data.yaml": "", "web/a.jsonnet": "[]"}, "apps"},
		"a new plugin":                  {files{"apps/new.yaml": sourced("new", "path: old, plugin: {name: a}")}, "apps"},
		"a second config":               {files{"other/values.yaml": "configs: {cm: {resource.exclusions: '[]'}}"}, "merge"},
		"no config":                     {files{"argocd": ""}, "merge"},
		"the scripts of deleted rules":  {files{"rules": ""}, "merge"},
		"tests that are no longer seen": {files{check + "health_test.yaml": ""}, "test"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := inPlatform(t, base)
			require.Zero(t, typed("merge argocd/values.yaml --rules rules --write").code)
			repo.Commit("Merge the checks", nil)
			repo.Git("branch", "--force", "main")
			repo.Write(c.change)
			got := typed("check --base main")
			if c.fails == "" {
				assert.Zero(t, got.code, got)
				return
			}
			assert.Equal(t, 1, got.code)
			assert.Contains(t, got.stdout, c.fails+" failed: ")

			require.Zero(t, typed("init").code)
			assert.Zero(t, typed("check --base main").code, "the advice is to write it down")
		})
	}
}

func TestAChangeUnderASetThatCannotBeExpandedIsNotTakenForNone(t *testing.T) {
	for _, path := range []string{"fleet/prod", "fleet/{{name}}"} {
		repo := shop(t, files{"fleet/prod/data.yaml": claim("data", ""), "apps/fleet.yaml": `{apiVersion: argoproj.io/v1alpha1,
  kind: ApplicationSet, metadata: {name: fleet}, spec: {generators: [{clusters: {selector: {matchLabels: {env: prod}}}}],
  template: {metadata: {name: "{{name}}"}, spec: {project: default, destination: {server: "{{server}}"},
    source: {repoURL: "` + gitrepo.URL + `", path: "` + path + `"}}}}}`})
		repo.Write(files{"web/settings.yaml": configMap("settings", "2")})
		require.Zero(t, typed("check --base main").code)

		repo.Write(files{"web/settings.yaml": configMap("settings", "1"), "fleet/prod/data.yaml": ""})
		got := typed("check --base main")
		assert.Equal(t, 1, got.code)
		assert.Regexp(t, "fleet +is not checked: .*apps.clusters", got.stdout)

		repo.Write(files{".hookhealth.yaml": ""})
		assert.Contains(t, typed("check --base main").stdout, "apps skipped: nothing that the change touches could be checked")
	}
}

func TestCheckSaysWhenTheProjectFileHasFallenBehind(t *testing.T) {
	repo := inPlatform(t, nil)
	require.Zero(t, typed("init").code)
	repo.Commit("Write it down", nil)
	repo.Git("branch", "--force", "main")
	repo.Write(files{"apps/child.yaml": sourced("child", "path: web")})
	assert.NotRegexp(t, "argocdVersion|no root", typed("check --base main").stderr)

	repo.Write(files{
		"second.yaml":       sourced("second", "path: gone"),
		"argocd/Chart.yaml": "dependencies: [{name: argo-cd, version: 10.4.0, repository: https://charts.example.com}]",
	})
	got := typed("check --base main").stderr
	assert.Contains(t, got, "argocdVersion is 3.2, and the repository pins Argo CD 3.5 (the chart argo-cd 10.4.0 in argocd/Chart.yaml)")
	assert.Contains(t, got, "no root is known to lead to, in second.yaml;")
}

func TestASampleIsNoRoot(t *testing.T) {
	inPlatform(t, files{"docs/app.yaml": sourced("yours", "path: YOUR-APP")})
	got, _ := checkThenInit(t)
	assert.Zero(t, got.code, got)
	assert.Contains(t, got.stderr, "taken for samples, and not for roots, unless apps.roots lists them: docs/app.yaml")
}

func TestInitLeavesTheChoiceOfAnOverlayInComments(t *testing.T) {
	repo := inPlatform(t, files{
		"root.yaml": "", "apps/web.yaml": "",
		"prod/web.yaml": sourced("web", "path: web"), "staging/web.yaml": sourced("web", "path: web/"),
	})
	got, file := checkThenInit(t)
	assert.Contains(t, got.stderr, "apps: {roots: [prod/web.yaml]}")
	assert.Contains(t, typed("check --base main -o markdown").stdout, " `apps: {roots: [prod/web.yaml]}`\n")
	assert.Contains(t, file, "  # roots: [prod/web.yaml]\n  # roots: [staging/web.yaml]\n")

	repo.Write(files{".hookhealth.yaml": strings.Replace(file, "# roots: [staging", "roots: [staging", 1)})
	assert.Contains(t, typed("check").stdout, "apps passed: 1 rendered")
}

func TestARepositoryWithNoApplicationIsStillLinted(t *testing.T) {
	repo := inPlatform(t, files{"root.yaml": "", "apps": ""})
	assert.Zero(t, typed("check --base main").code)
	repo.Write(files{"web/job.yaml": "{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {argocd.argoproj.io/hook: Presync}}}"})
	got, _ := checkThenInit(t)
	assert.Equal(t, 1, got.code)
	assert.Regexp(t, "lint failed: .*\napps skipped: ", got.stdout)

	t.Chdir(gitrepo.New(t, files{"ci.yaml": "steps: [build]"}).Dir)
	assert.Equal(t, 2, typed("check").code, "there is nothing to check")
	assert.Equal(t, 2, typed("check --base main").code)
}

func TestAChangeIsCheckedWithNoProjectFileFromAnyFolder(t *testing.T) {
	repo := inPlatform(t, files{"apps/old.yaml": sourced("old", "path: gone"), "other/.hookhealth.yaml": "# Empty."})
	t.Chdir("web")
	got := typed("check --base main")
	assert.Zero(t, got.code, got)
	assert.Contains(t, got.stderr, "--project-file ../other/.hookhealth.yaml")

	repo.Write(files{"web/data.yaml": ""})
	got = typed("check --base main")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.stdout, "1 of 1 changed Application will delete data.")

	require.Zero(t, typed("init").code)
	assert.FileExists(t, "../.hookhealth.yaml")
	assert.Contains(t, typed("check --base main").stdout, "1 of 1 changed Application will delete data.")
}
