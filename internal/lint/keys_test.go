package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/lint"
)

func TestEveryWayToJoinAGroupAndAKindLeadsToTheRightKey(t *testing.T) {
	options := lint.Options{Disabled: []string{"hides-builtin"}}
	for _, name := range []string{"batch Job", "apps v1 Deployment", "cert-manager.io Certificate", "a-b.example.com v1beta1 BigQueue"} {
		parts := strings.Fields(name)
		want := "resource.customizations.health." + parts[0] + "_" + parts[len(parts)-1]
		for _, afterField := range []string{".", "_", "-"} {
			for _, joint := range []string{".", "_", "-", "/"} {
				key := "resource.customizations.health" + afterField + strings.Join(parts, joint)
				if key == want {
					continue
				}
				findings := run(t, options, "kind: ConfigMap\ndata:\n  "+key+`: 'return {status = "Healthy"}'`)
				if assert.Len(t, findings, 1, key) {
					assert.Equal(t, "rename the key to "+want, findings[0].Fix, key)
				}
			}
		}
	}
}

func TestThePathThatWasMeant(t *testing.T) {
	const application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  ignoreDifferences: [{kind: Pod, %s: [%q]}]"
	for pointer, want := range map[string]string{
		"spec/replicas":                         "/spec/replicas",
		"/spec/replicas/":                       "/spec/replicas",
		"data/tls.crt":                          "/data/tls.crt",
		"$.spec.containers[0].image":            "/spec/containers/0/image",
		"/spec/containers/[0]/image":            "/spec/containers/0/image",
		"/spec/rows[1][2]":                      "/spec/rows/1/2",
		".metadata.annotations.a.com/b":         "/metadata/annotations/a.com~1b",
		`.metadata.labels["a.com/b"]`:           "/metadata/labels/a.com~1b",
		`/metadata/labels/"a.com/b"`:            "/metadata/labels/a.com~1b",
		"/spec/containers[0]/env[*]/value":      ".spec.containers[0].env[]?.value",
		".spec.ports[].nodePort":                ".spec.ports[]?.nodePort",
		"/spec/items/*/metadata/labels/a.com/b": `.spec.items[]?.metadata.labels["a.com/b"]`,
		"/metadata/labels/a.com~1*":             `.metadata.labels | .[keys[] | select(startswith("a.com/"))]`,
		`/spec/containers[?(@.name=="a")]`:      `.spec.items[]? | select(.name == "a")`,
	} {
		findings := run(t, lint.Options{}, fmt.Sprintf(application, "jsonPointers", pointer))
		require.Len(t, findings, 1, pointer)
		assert.True(t, strings.HasSuffix(findings[0].Fix, " "+want), "%s: %s", pointer, findings[0].Fix)

		field := "jqPathExpressions"
		if strings.HasPrefix(want, "/") {
			field = "jsonPointers"
		}
		assert.Empty(t, run(t, lint.Options{}, fmt.Sprintf(application, field, want)), pointer)
	}
}
