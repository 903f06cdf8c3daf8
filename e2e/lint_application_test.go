package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// In both objects, each field that an entry below is meant for says "drift".
const (
	driftedDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {a.com/b: drift}}
spec:
  containers: [{name: a}, {name: b, image: drift, env: [{value: drift}]}]`
	driftedAccount = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, secrets: [{name: drift}]}`
)

func TestArgoCDIgnoresAFieldOnceLintsAdviceIsFollowed(t *testing.T) {
	type entry = v1alpha1.ResourceIgnoreDifferences
	var broken []entry
	for _, pointer := range []string{
		"/spec/containers[1]/image", "spec.containers[1].image", "/spec/containers/1/image/", "/spec/containers/*/image",
		"/spec/containers[*]/env[*]/value", "/metadata/labels/a.com/b", "/metadata/labels/a.com~1*", "/metadata/labels/*",
	} {
		broken = append(broken, entry{Group: "apps", Kind: "Deployment", JSONPointers: []string{pointer}})
	}
	for _, name := range [][2]string{
		{"apps/v1", "Deployment"},
		{"apps/v1", "*"},
		{"", "Deployment"},
		{"batch", "Deployment"},
		{"Apps", "Deployment"},
		{"apps", "deployments"},
		{"*", "deployments"},
		{"", "apps/Deployment"},
		{"core", "ServiceAccount"},
		{"v1", "ServiceAccount"},
		{"core", "*"},
		{"rbac.authorization.k8s.io", "ServiceAccount"},
	} {
		broken = append(broken, entry{Group: name[0], Kind: name[1], JSONPointers: []string{"/spec/containers/1/image", "/secrets"}})
	}

	for _, written := range broken {
		assert.Zero(t, driftsIgnored(t, written), "%+v", written)
		findings := lintEntry(t, written)
		require.Len(t, findings, 1, "%+v", written)

		mended := followAdvice(t, written, findings[0].Fix)
		assert.Equal(t, 1, driftsIgnored(t, mended), "%+v", mended)
		assert.Empty(t, lintEntry(t, mended))
	}
}

// driftsIgnored counts the drifted fields that Argo CD's normalizer removes.
func driftsIgnored(t *testing.T, entry v1alpha1.ResourceIgnoreDifferences) int {
	normalizer, err := normalizers.NewIgnoreNormalizer([]v1alpha1.ResourceIgnoreDifferences{entry}, nil, normalizers.IgnoreNormalizerOpts{
		JQExecutionTimeout: time.Minute,
	})
	require.NoError(t, err)
	removed := 0
	for _, text := range []string{driftedDeployment, driftedAccount} {
		var obj unstructured.Unstructured
		require.NoError(t, yaml.Unmarshal([]byte(text), &obj.Object))
		require.NoError(t, normalizer.Normalize(&obj))
		removed += strings.Count(text, "drift") - strings.Count(fmt.Sprint(obj.Object), "drift")
	}
	return removed
}

func lintEntry(t *testing.T, entry v1alpha1.ResourceIgnoreDifferences) []finding.Finding {
	text, err := json.Marshal(entry)
	require.NoError(t, err)
	const application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: {ignoreDifferences: [%s]}"
	return linttest.Findings(t, lint.Options{Version: linked}, "app.yaml", fmt.Sprintf(application, text))
}

var groupAndKindAdvice = regexp.MustCompile(`^write group: "(.*)" and kind: "?([^"]+)"?$`)

func followAdvice(t *testing.T, entry v1alpha1.ResourceIgnoreDifferences, advice string) v1alpha1.ResourceIgnoreDifferences {
	names := groupAndKindAdvice.FindStringSubmatch(advice)
	pointer, isPointer := strings.CutPrefix(advice, "write it as ")
	_, query, isQuery := strings.Cut(advice, "move it to jqPathExpressions, as ")
	switch {
	case names != nil:
		entry.Group, entry.Kind = names[1], names[2]
	case isPointer:
		entry.JSONPointers = []string{pointer}
	case isQuery:
		entry.JSONPointers, entry.JQPathExpressions = nil, []string{query}
	default:
		require.Fail(t, "the advice names no edit", advice)
	}
	return entry
}
