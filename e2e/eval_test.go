package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	enginehealth "github.com/argoproj/argo-cd/gitops-engine/v3/pkg/health"
	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/testcases"
)

// oneScript gives Argo CD's engine the same script for every object, or none.
type oneScript string

func (s oneScript) GetResourceHealth(obj *unstructured.Unstructured) (*enginehealth.HealthStatus, error) {
	if s == "" {
		return nil, nil
	}
	return argolua.VM{UseOpenLibs: true}.ExecuteHealthLua(obj, string(s))
}

// configWith returns an argocd-cm that has one script, with open libraries.
func configWith(t *testing.T, gk health.GroupKind, source string) []byte {
	config, err := yaml.Marshal(map[string]any{"kind": "ConfigMap", "data": map[string]string{
		argocd.Key{Field: argocd.Health, GroupKind: gk}.String():      source,
		argocd.Key{Field: argocd.UseOpenLibs, GroupKind: gk}.String(): "true",
	}})
	require.NoError(t, err)
	return config
}

// withDeletions returns an object as it is, and in each way of being deleted.
func withDeletions(obj map[string]any) []any {
	objects := []any{obj}
	for _, finalizers := range [][]any{{}, {"a.com/one", "a.com/two"}, {"a.com/one", argocd.HookFinalizer}} {
		metadata := map[string]any{}
		written, _ := obj["metadata"].(map[string]any)
		maps.Copy(metadata, written)
		metadata["deletionTimestamp"] = "2026-01-01T00:00:00Z"
		metadata["finalizers"] = finalizers
		deleted := maps.Clone(obj)
		deleted["metadata"] = metadata
		objects = append(objects, deleted)
	}
	return objects
}

// assertSameHealth compares eval with Argo CD's engine on an object and its
// deletions, and returns how many objects that was.
func assertSameHealth(t *testing.T, source string, obj map[string]any, label string) int {
	objects := withDeletions(obj)
	input, err := json.Marshal(objects)
	require.NoError(t, err)
	config := configWith(t, health.GroupKindOf(obj), source)
	file, err := yamlfile.Parse("cm.yaml", config)
	require.NoError(t, err, label)
	evaluator, err := eval.New(lua.Options{Version: linked}, nil, []*yamlfile.File{file}, nil)
	require.NoError(t, err, label)
	outcomes := slices.Collect(kube.Map(kube.Stream("objects", bytes.NewReader(input)).Files, evaluator.Object))
	require.Len(t, outcomes, 1, label)
	require.Len(t, outcomes[0].Results, len(objects), "%s: %v", label, outcomes[0].Err)

	for i, got := range outcomes[0].Results {
		label := fmt.Sprintf("%s, deletion %d", label, i)
		object := &unstructured.Unstructured{Object: objects[i].(map[string]any)}
		want, err := enginehealth.GetResourceHealth(object, oneScript(source))
		assertSameAnswer(t, want, err, got.Answer(), label)
	}
	return len(objects)
}

// assertSameAnswer compares an answer with the engine's. The messages of the Go
// checks are our own, so only their statuses count. In others, a credential is left out.
func assertSameAnswer(t *testing.T, want *enginehealth.HealthStatus, failure error, got eval.Answer, label string) {
	t.Helper()
	assert.Zero(t, got.Gap, label)
	assert.Equal(t, failure != nil, got.Error != "", label)
	assert.Equal(t, want == nil, got.NoHealth, label)
	assert.Equal(t, answerOf(want).Status, got.Status, label)
	if got.Source != eval.GoSource {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(got.Message), redact.Mark, ".+")
		assert.Regexp(t, "^"+pattern+"$", answerOf(want).Message, label)
	}
}

// The engine finds each script among those that are built into it, and eval in the
// module's folder, so this also tests the lookup.
func TestEvalWithTheSourceAgreesWithStockArgoCD(t *testing.T) {
	source := cluster.LinkedArgoCDSource(t)
	fixtures := readFixtures(t, filepath.Join(source, "resource_customizations"))
	var objects []any
	var labels []string
	for _, f := range fixtures {
		for i, obj := range withDeletions(f.obj) {
			objects = append(objects, obj)
			labels = append(labels, fmt.Sprintf("%s, deletion %d", f.path, i))
		}
	}
	input, err := json.Marshal(objects)
	require.NoError(t, err)
	dump, config := filepath.Join(t.TempDir(), "objects.json"), filepath.Join(t.TempDir(), "cm.yaml")
	require.NoError(t, os.WriteFile(dump, input, 0o644))
	require.NoError(t, os.WriteFile(config, []byte("{kind: ConfigMap, metadata: {name: argocd-cm}}"), 0o644))

	output := hookhealth(t, "eval", "--config", config, "--argocd-source", source, "-o", "json", dump)
	var evaluations []eval.Evaluation
	require.NoError(t, json.Unmarshal([]byte(output), &evaluations))
	require.Len(t, evaluations, len(objects))

	deletionMessages := 0
	for i, got := range evaluations {
		object := &unstructured.Unstructured{Object: objects[i].(map[string]any)}
		want, err := enginehealth.GetResourceHealth(object, argolua.ResourceHealthOverrides{})
		assertSameAnswer(t, want, err, got.Answer(), labels[i])
		if _, isTerminating := linked.TerminatingHealth(object.Object); isTerminating && got.Source != eval.Terminating {
			deletionMessages++
		}
	}
	assert.NotZero(t, deletionMessages)
	t.Logf("%d fixtures, %d objects, %d terminating with a script's last word", len(fixtures), len(objects), deletionMessages)
}

func TestEvalAgreesOnDeletionsAndNil(t *testing.T) {
	compared := 0
	for _, source := range []string{
		"", "return", "return nil", "return {}", "return false", "error('broken')", "return {",
		"return {status = 1}",
		"return {status = 'Fine', deletionMessage = 'bye'}",
		"return {status = 'Degraded', message = 'hello'}",
		"return {status = 'Degraded', message = 'hello', deletionMessage = 'bye'}",
		"return {status = 'Healthy', deletionMessage = ''}",
		"return {status = 'Healthy', deletionMessage = 1}",
		"return {status = 'Healthy', message = 1, deletionMessage = 'bye'}",
		"return {deletionMessage = 'bye'}",
	} {
		for kind, apiVersion := range map[string]string{"Job": "batch/v1", "Queue": "example.com/v1"} {
			obj := map[string]any{"apiVersion": apiVersion, "kind": kind}
			compared += assertSameHealth(t, source, obj, kind+": "+source)
		}
	}
	t.Logf("%d objects", compared)
}

func TestEvalAgreesOnArgoCDsOwnChecks(t *testing.T) {
	compared := 0
	for _, f := range readFixtures(t, corpus(t)) {
		compared += assertSameHealth(t, f.script, f.obj, f.path)
	}
	t.Logf("%d objects", compared)
}

func TestTheHarnessReadsArgoCDsOwnTests(t *testing.T) {
	report, err := testcases.Run(testcases.Options{OpenLibs: true, Version: linked}, corpus(t))
	require.NoError(t, err)

	var ours, theirs []string
	deletionMessages := 0
	for _, c := range report.Cases {
		want := health.Result{Status: c.Want.Status, Message: c.Want.Message, DeletionMessage: c.WantDeletionMessage}
		ours = append(ours, filepath.Clean(c.Input)+": "+want.String())
		assert.True(t, c.OK, "%s: %s", c.Input, c.Failure())
		assert.Empty(t, c.Hint, c.Input)
		if c.WantDeletionMessage != "" {
			deletionMessages++
		}
	}
	for _, f := range readFixtures(t, corpus(t)) {
		redact.SecretsOf(f.obj).Clean(&f.want.Message, &f.want.DeletionMessage)
		theirs = append(theirs, f.path+": "+f.want.String())
	}
	assert.ElementsMatch(t, theirs, ours)
	t.Logf("%d cases, %d with a deletionMessage", len(ours), deletionMessages)
}

func TestTheKindsWithAGoCheck(t *testing.T) {
	kinds := append(slices.Collect(maps.Keys(scheme.Scheme.AllKnownTypes())),
		schema.GroupVersionKind{Group: "argoproj.io", Kind: "Workflow"},
		schema.GroupVersionKind{Group: "argoproj.io", Kind: "Application"},
		schema.GroupVersionKind{Group: "apiregistration.k8s.io", Kind: "APIService"},
	)
	for _, gvk := range kinds {
		want := enginehealth.GetHealthCheckFunc(gvk) != nil
		assert.Equal(t, want, argocd.HasGoCheck(health.NewGroupKind(gvk.Group, gvk.Kind)), gvk)
	}
}
