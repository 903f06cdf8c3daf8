package scaffold_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/project/scaffold"
	"github.com/hookhealth/hookhealth/testcases"
)

func TestTheMadeUpFixturesPassAndReachEveryRule(t *testing.T) {
	files, _, err := scaffold.Files("a.com/Queue", scaffold.Input{})
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	for _, file := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(file.Path), 0o755))
		require.NoError(t, os.WriteFile(file.Path, file.Content, 0o644))
	}

	bundle, _, err := generator.Load(generator.Selection{Rules: []string{scaffold.RulesDir}})
	require.NoError(t, err)
	report, err := testcases.Run(testcases.Options{Bundle: bundle}, scaffold.ChecksDir)
	require.NoError(t, err)
	assert.Zero(t, report.Failed)

	got := map[string]health.Result{}
	for _, c := range report.Cases {
		got[filepath.Base(c.Input)] = c.Got
	}
	assert.Equal(t, map[string]health.Result{
		"changed.yaml": {Status: health.Progressing, Message: "Waiting for the controller to see this change"},
		"failed.yaml":  {Status: health.Degraded, Message: "Out of quota"},
		"ready.yaml":   {Status: health.Healthy, Message: "Up to date"},
		"new.yaml":     {Status: health.Progressing, Message: "Waiting to be Ready"},
	}, got)
}

func TestObjectsBecomeFixtures(t *testing.T) {
	in, err := scaffold.Read(kube.Stream("in", strings.NewReader(`
- apiVersion: v1
  kind: Pod
  metadata:
    name: ../Web
    managedFields: [{manager: kubectl}]
    annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", team: shop}
- {apiVersion: v1, kind: Pod}
---
{apiVersion: v1, kind: Pod}
`)), "Pod")
	require.NoError(t, err)
	files, _, err := scaffold.Files("Pod", in)
	require.NoError(t, err)

	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	require.Equal(t, []string{
		"rules/Pod.yaml",
		"checks/Pod/testdata/-web.yaml",
		"checks/Pod/testdata/object.yaml",
		"checks/Pod/testdata/object-2.yaml",
		"checks/Pod/health_test.yaml",
	}, paths)
	const want = "{apiVersion: v1, kind: Pod, metadata: {name: ../Web, annotations: {team: REDACTED-1}}}"
	assert.YAMLEq(t, want, string(files[1].Content))
}

func TestLargeIntegersAreKept(t *testing.T) {
	const fields = `"status": {"id": 9007199254740993, "all": [-9223372036854775807, 18446744073709551615, 1000000000, 1.5]}`
	const pod = `{"apiVersion": "v1", "kind": "Pod", ` + fields + `}`
	for _, text := range []string{
		pod,
		"- " + pod,
		`{"apiVersion": "v1", "kind": "PodList", "items": [{` + fields + `}]}`,
		"kind: List\napiVersion: v1\nitems:\n- {apiVersion: v1, kind: List, items: null}\n- " + pod,
	} {
		in, err := scaffold.Read(kube.Stream("in", strings.NewReader(text)), "Pod")
		require.NoError(t, err)
		files, _, err := scaffold.Files("Pod", in)
		require.NoError(t, err)
		const want = "  all:\n  - -9223372036854775807\n  - 18446744073709551615\n  - 1000000000\n  - 1.5\n  id: 9007199254740993\n"
		assert.Contains(t, string(files[1].Content), want, text)
	}
}

func TestEveryObjectGetsAFileOfItsOwn(t *testing.T) {
	long := strings.Repeat("a", 252)
	var objects []map[string]any
	for _, name := range []string{"a", "a", "a-2", "a", long + "b", long + "c"} {
		objects = append(objects, map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": name}})
	}
	files, _, err := scaffold.Files("Pod", scaffold.Input{Objects: objects})
	require.NoError(t, err)
	saved := map[string]bool{}
	for _, file := range files {
		folder, name := path.Split(file.Path)
		if folder == "checks/Pod/testdata/" {
			saved[name] = true
			assert.LessOrEqual(t, len(name), 255, "too long for a file system")
		}
	}
	assert.Len(t, saved, len(objects))
}

func TestReadRefusesAnythingElse(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: batch/v1, kind: Job}": "in has no object of kind Pod and no CRD for it; the nearest kind there is batch/Job",
		"just words":                        "in:1",
	} {
		_, err := scaffold.Read(kube.Stream("in", strings.NewReader(text)), "Pod")
		require.ErrorContains(t, err, want)
	}
}
