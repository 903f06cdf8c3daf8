package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	enginehealth "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/health"
	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/health"
)

func TestArgoCDAgreesWithEveryFixture(t *testing.T) {
	args := []string{"generate"}
	for _, check := range health.Optional() {
		args = append(args, "--include="+string(check.GroupKind))
	}
	overrides, err := argoLoad(t, configMapData(t, hookhealth(t, args...)))
	require.NoError(t, err)
	fixtures := slices.DeleteFunc(readFixtures(t, "../testcases"), func(f fixture) bool { return f.script != "" }) // the API's example
	for _, f := range fixtures {
		got, err := enginehealth.GetResourceHealth(&unstructured.Unstructured{Object: f.obj}, overrides)
		require.NoError(t, err, f.path)
		require.NotNil(t, got, f.path)
		assert.Equal(t, f.want, answerOf(got), f.path)
	}
	t.Logf("%d fixtures", len(fixtures))
}

func TestArgoCDIgnoresAJobsTTL(t *testing.T) {
	overrides, err := argoLoad(t, configMapData(t, hookhealth(t, "generate")))
	require.NoError(t, err)
	normalizer, err := normalizers.NewIgnoreNormalizer(nil, overrides, normalizers.IgnoreNormalizerOpts{})
	require.NoError(t, err)

	job := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "batch/v1", "kind": "Job", "spec": map[string]any{"ttlSecondsAfterFinished": int64(30), "suspend": true},
	}}
	require.NoError(t, normalizer.Normalize(job))
	assert.Equal(t, map[string]any{"suspend": true}, job.Object["spec"])
}

func TestKustomizeAppliesTheComponentAndThePatch(t *testing.T) {
	want := configMapData(t, hookhealth(t, "generate"))
	want["url"] = "https://argocd.example.com"
	for _, metadata := range []string{"{name: argocd-cm}", "{name: argocd-cm, namespace: gitops}"} {
		for _, use := range []string{
			"components: [bundle]",
			"namespace: other\ncomponents: [bundle]",
			"patches: [{path: argocd-cm.patch.yaml, target: {kind: ConfigMap, name: argocd-cm}}]",
		} {
			dir := t.TempDir()
			hookhealth(t, "generate", "--out", dir)
			hookhealth(t, "generate", "--format", "kustomize", "--out", filepath.Join(dir, "bundle"))
			base := "apiVersion: v1\nkind: ConfigMap\nmetadata: " + metadata + "\ndata: {url: 'https://argocd.example.com'}"
			require.NoError(t, os.WriteFile(filepath.Join(dir, "cm.yaml"), []byte(base), 0o600))
			require.NoError(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte("resources: [cm.yaml]\n"+use), 0o600))

			built := cluster.Output(t, exec.Command(cluster.Program(t, "kustomize"), "build", dir))
			got := configMapData(t, built)
			require.Len(t, got, len(want))
			for key, value := range want { // Kustomize trims the end of an inline patch
				assert.Equal(t, strings.TrimSpace(value), strings.TrimSpace(got[key]), "%s\n%s", metadata, use)
			}
		}
	}
}
