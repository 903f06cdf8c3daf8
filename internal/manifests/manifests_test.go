package manifests_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/golden"
	"github.com/hookhealth/hookhealth/internal/manifests"
)

type change func(*manifests.Options)

func options(c change) manifests.Options {
	o := manifests.Options{
		Namespace:       "hookhealth",
		ArgoCDNamespace: "argocd",
		Image:           "registry.example.com/hookhealth:1",
		Side:            manifests.Both,
		RunsOn:          manifests.Spoke,
		Scope:           admission.Scope{Users: []string{"argocd"}},
		Kubernetes:      36,
	}
	c(&o)
	return o
}

// render returns the notes as comments, and then the objects.
func render(o manifests.Options) (string, error) {
	notes, err := o.Fit()
	if err != nil {
		return "", err
	}
	content, err := manifests.Render(o)
	var text strings.Builder
	for _, note := range notes {
		text.WriteString("# Note: " + note + "\n")
	}
	return text.String() + string(content), err
}

// The default is checked in as deploy/base.
func TestRender(t *testing.T) {
	strict := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	for name, c := range map[string]change{
		"webhook": func(o *manifests.Options) {
			o.Kubernetes = 29
			o.ProtectWorkflows = true
			o.Namespaces = &metav1.LabelSelector{MatchLabels: map[string]string{"team": "payments"}}
			o.Args = []string{"--installation-id=a: b #c"}
		},
		"dry-run": func(o *manifests.Options) { o.DryRun = true },
		"hub": func(o *manifests.Options) {
			o.Side = manifests.Hub
			o.RunsOn = manifests.Hub
		},
		"spoke": func(o *manifests.Options) {
			o.Side = manifests.Spoke
			o.Kubernetes, o.Admission = 34, manifests.Policy
			o.ReleaseKinds = []health.GroupKind{"networking.k8s.io/NetworkPolicy"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := render(options(c))
			require.NoError(t, err)
			golden.Check(t, "testdata/"+name+".yaml", text)
			for document := range strings.SplitSeq(text, "\n---\n") {
				_, _, err := strict.Decode([]byte(document), nil, nil)
				assert.NoError(t, err, document)
			}
		})
	}
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	for want, c := range map[string]change{
		"no MutatingAdmissionPolicy in Kubernetes 1.31": func(o *manifests.Options) { o.Kubernetes, o.Admission = 31, manifests.Policy },
		"needs Kubernetes 1.28 or later":                func(o *manifests.Options) { o.Kubernetes, o.ProtectWorkflows = 27, true },
		"a spoke cannot reach a webhook on the hub": func(o *manifests.Options) {
			o.Side, o.RunsOn, o.Admission = manifests.Spoke, manifests.Hub, manifests.Webhook
		},
	} {
		_, err := render(options(c))
		assert.ErrorContains(t, err, want)
	}
}

func TestParseKubernetes(t *testing.T) {
	for text, want := range map[string]manifests.Kubernetes{"1.34": 34, "v1.33.4": 33, "v1.31.2-eks-7f9249a": 31, "1.30+": 30} {
		got, err := manifests.ParseKubernetes(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := manifests.ParseKubernetes("34")
	assert.ErrorContains(t, err, "write it as 1.34")
}
