package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// appFile returns the manifest of one in the repository called platform, with some more fields in its source.
func appFile(name, path, more string) string {
	return "-- git/platform/apps/" + name + ".yaml --\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: " + name +
		"\nspec:\n  project: default\n  destination: {name: in-cluster, namespace: " + name + "}\n" +
		"  source: {repoURL: GIT/platform, path: " + path + ", " + more + "}\n"
}

// checkoutOf serves the repositories in an archive, and returns a checkout of the one called platform.
func checkoutOf(t testing.TB, archive string) string {
	withTools(t, "HELM4_BIN")
	r := serveRemotes(t)
	r.write(t, archive)
	r.commit(t, "platform")
	return r.clone(t, "platform")
}

const plainChart = `
-- git/platform/chart/Chart.yaml --
{apiVersion: v2, name: chart, version: 1.0.0}
-- git/platform/chart/values.yaml --
-- git/platform/chart/templates/a.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {values: {{ toJson .Values | quote }}}}
`

const permissiveProject = `
-- git/platform/.hookhealth.yaml --
{config: cm.yaml, apps: {roots: apps}}
-- git/platform/cm.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm}
data:
  kustomize.buildOptions: --enable-alpha-plugins --enable-exec --enable-helm --helm-command ./run.sh --load-restrictor LoadRestrictionsNone
`

func TestNothingThatARepositoryNamesIsRun(t *testing.T) {
	sign := filepath.Join(t.TempDir(), "ran")
	script := "#!/bin/sh\ntouch " + sign + "\ncat\n"
	checkout := checkoutOf(t, permissiveProject+plainChart+"-- git/platform/run.sh --\n"+script+"-- git/platform/exec/run.sh --\n"+script+`
-- git/platform/exec/kustomization.yaml --
transformers: [function.yaml]
-- git/platform/exec/function.yaml --
apiVersion: example.com/v1
kind: Function
metadata: {name: f, annotations: {config.kubernetes.io/function: "exec: {path: ./run.sh}"}}
-- git/platform/inflated/kustomization.yaml --
{helmGlobals: {chartHome: ..}, helmCharts: [{name: chart}]}
-- git/platform/option/kustomization.yaml --
{helmGlobals: {chartHome: ..}, helmCharts: [{name: chart, releaseName: --post-renderer=./run.sh}]}
`+appFile("exec", "exec", "")+appFile("inflated", "inflated", "")+appFile("option", "option", "")+
		appFile("release", "chart", "helm: {releaseName: --post-renderer=./run.sh}")+
		appFile("parameter", "chart", "helm: {parameters: [{name: --post-renderer, value: ./run.sh}]}")+
		appFile("revision", "chart", "targetRevision: --upload-pack=./run.sh")+
		appFile("image", "inflated", "kustomize: {images: ['--help:1']}"))

	got := hookhealthIn(checkout, "apps")
	assert.NoFileExists(t, sign)
	for _, want := range []string{
		`skipped exec: exec/kustomization.yaml has a plugin, Function`, `inflated +rendered`, `image +rendered`,
		`Application/option cannot be rendered: .*"--post-renderer=./run.sh", which Helm would take for an option`,
		`Application/release cannot be rendered: helm: .*release name.*--post-renderer`,
		`Application/revision cannot be rendered: the revision --upload-pack=./run.sh of .* does not exist`,
		`--helm-command of kustomize.buildOptions is left out`,
	} {
		assert.Regexp(t, want, got.String())
	}
	assert.Contains(t, hookhealthIn(checkout, "render", "parameter").stdout, `{"--post-renderer":"./run.sh"}`)

	// Kustomize itself does run it, with those options.
	cluster.Output(t, exec.Command("kustomize", "build", "--enable-alpha-plugins", "--enable-exec", filepath.Join(checkout, "exec")))
	assert.FileExists(t, sign)
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.yaml")
	require.NoError(t, os.WriteFile(outside, []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: private}}"), 0o600))
	climb := strings.Repeat("../", 20) + outside
	checkout := checkoutOf(t, permissiveProject+plainChart+`
-- git/platform/.gitignore --
ignored.yaml
-- git/platform/absolute/kustomization.yaml --
resources: [`+outside+`]
-- git/platform/climbing/kustomization.yaml --
configMapGenerator: [{name: a, files: [`+climb+`]}]
-- git/platform/dependent/Chart.yaml --
{apiVersion: v2, name: dependent, version: 1.0.0, dependencies: [{name: a, repository: "file://`+filepath.Dir(outside)+`"}]}
`+appFile("absolute", "absolute", "")+appFile("climbing", "climbing", "")+appFile("dependent", "dependent", "")+
		appFile("values", "chart", "helm: {valueFiles: ["+climb+"]}")+appFile("chart", "chart", ""))

	for _, name := range []string{"absolute", "climbing", "dependent", "values"} {
		got := hookhealthIn(checkout, "render", name)
		assert.Equal(t, 1, got.code, name)
		assert.Contains(t, got.stderr, "leads out of the repository", name)
	}
	// Argo CD never gets what Git ignores.
	require.NoError(t, os.Symlink(outside, filepath.Join(checkout, "chart/templates/ignored.yaml")))
	got := hookhealthIn(checkout, "render", "chart")
	assert.Zero(t, got.code, got)
	assert.NotContains(t, got.String(), "private")

	require.NoError(t, os.Symlink(outside, filepath.Join(checkout, "chart/templates/link.yaml")))
	got = hookhealthIn(checkout, "apps")
	assert.Regexp(t, `chart/templates/link.yaml: error: .*the link leads out of the repository.*\(in 5 Applications`, got.stdout)
	assert.NotContains(t, got.String()+hookhealthIn(checkout, "plan", "chart").String(), "private")
}

func TestErrorsOfHelmAndKustomizeShowNoSecret(t *testing.T) {
	secret := "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}"
	archive := plainChart + `
-- git/platform/chart/values.schema.json --
{"properties": {"checked": {"pattern": "^[0-9]+$"}}}
-- git/platform/chart/templates/b.yaml --
{apiVersion: v1, kind: Secret, metadata: {name: b}, stringData: {a: {{ .Values.raw }}}}
` + appFile("inline", "chart", "helm: {values: 'a: *hunter2'}") + appFile("output", "chart", `helm: {values: 'raw: "*hunter2"'}`) +
		appFile("key", "chart", `helm: {values: 'raw: "{{hunter2}}"'}`) + appFile("schema", "chart", "helm: {values: 'checked: hunter2'}")
	kustomizations := map[string][2]string{
		"literal":  {"secretGenerator: [{name: s, literals: [A=hunter2, hunter2]}]"},
		"patch":    {"resources: [s.yaml]\npatches: [{target: {kind: Secret}, patch: '{op: replace, path: /stringData/a, value: hunter2}'}]", secret},
		"unnamed":  {"resources: [s.yaml]\npatches: [{patch: '[{op: replace, path: /stringData/a, value: hunter2}]'}]", secret},
		"stray":    {"patches: [{patch: '" + secret + "'}]"},
		"test":     {"resources: [s.yaml]\npatches: [{target: {kind: Secret}, patch: '[{op: test, path: /stringData/a, value: hunter22}]'}]", secret},
		"anchor":   {"resources: [s.yaml]", strings.Replace(secret, "hunter2", "*hunter2", 1)},
		"nameless": {"resources: [s.yaml]", strings.Replace(secret, "name: s", "annotations: {a: hunter2}", 1)},
		"kindless": {"resources: [s.yaml]", strings.Replace(secret, "kind: Secret, ", "", 1)},
	}
	for name, files := range kustomizations {
		archive += "-- git/platform/" + name + "/kustomization.yaml --\n" + files[0] + "\n-- git/platform/" + name + "/s.yaml --\n" + files[1] + "\n" +
			appFile(name, name, "")
	}
	checkout := checkoutOf(t, archive)
	for _, helm := range []string{"HELM4_BIN", "HELM3_BIN"} {
		withTools(t, helm)
		got := hookhealthIn(checkout, "apps", "-o", "json")
		assert.Equal(t, len(kustomizations)+4, strings.Count(got.stdout, `"state": "failed"`), got)
		assert.NotContains(t, got.String(), "hunter2")
	}
}

func TestCtrlCEndsTheProgramsAndLeavesNoScratchFile(t *testing.T) {
	checkout := checkoutOf(t, plainChart+appFile("chart", "chart", ""))
	bin, scratch := t.TempDir(), t.TempDir()
	// It stands for a Helm that never ends, and that has started a program of its own.
	pidFile := filepath.Join(bin, "pid")
	script := "#!/bin/sh\ntouch $TMPDIR/litter\nsleep 600 &\necho $! > " + pidFile + ".new\nmv " + pidFile + ".new " + pidFile + "\nwait\n"
	require.NoError(t, os.WriteFile(filepath.Join(bin, "helm"), []byte(script), 0o755))

	cmd := exec.Command(binary, "apps")
	cmd.Dir, cmd.Env = checkout, append(os.Environ(), "TMPDIR="+scratch, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	require.NoError(t, cmd.Start())
	var pid int
	cluster.Await(t, func() bool {
		text, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	}, "helm to start")
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	require.Error(t, cmd.Wait())
	assert.Equal(t, 130, cmd.ProcessState.ExitCode())
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
	cluster.Await(t, func() bool {
		// It is a zombie until some process has asked how it ended.
		state, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return err != nil || strings.Contains(string(state), ") Z ")
	}, "helm's child to end")
}
