package install_test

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
	"github.com/hookhealth/hookhealth/internal/cluster/install"
	"github.com/hookhealth/hookhealth/internal/testutil/golden"
)

type change func(*install.Options)

func options(c change) install.Options {
	o := install.Options{
		Namespace:       "hookhealth",
		ArgoCDNamespace: "argocd",
		Image:           "registry.example.com/hookhealth:1",
		Side:            install.Both,
		RunsOn:          install.Spoke,
		Scope:           admission.Scope{Users: []string{"argocd"}},
		Kubernetes:      36,
	}
	c(&o)
	return o
}

// render returns the notes as comments, and then the objects.
func render(o install.Options) (string, error) {
	notes, err := o.Fit()
	if err != nil {
		return "", err
	}
	content, err := install.Render(o)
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
		"webhook": func(o *install.Options) {
			o.Kubernetes = 29
			o.ProtectWorkflows = true
			o.Namespaces = &metav1.LabelSelector{MatchLabels: map[string]string{"team": "payments"}}
			o.Args = []string{"--installation-id=a: b #c"}
		},
		"dry-run": func(o *install.Options) { o.DryRun = true },
		"hub": func(o *install.Options) {
			o.Side = install.Hub
			o.RunsOn = install.Hub
		},
		"spoke": func(o *install.Options) {
			o.Side = install.Spoke
			o.Kubernetes, o.Admission = 34, install.Policy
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
		"no MutatingAdmissionPolicy in Kubernetes 1.31": func(o *install.Options) { o.Kubernetes, o.Admission = 31, install.Policy },
		"needs Kubernetes 1.28 or later":                func(o *install.Options) { o.Kubernetes, o.ProtectWorkflows = 27, true },
		"a spoke cannot reach a webhook on the hub": func(o *install.Options) {
			o.Side, o.RunsOn, o.Admission = install.Spoke, install.Hub, install.Webhook
		},
	} {
		_, err := render(options(c))
		assert.ErrorContains(t, err, want)
	}
}

func TestParseKubernetes(t *testing.T) {
	for text, want := range map[string]install.Kubernetes{"1.34": 34, "v1.33.4": 33, "v1.31.2-eks-7f9249a": 31, "1.30+": 30} {
		got, err := install.ParseKubernetes(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := install.ParseKubernetes("34")
	assert.ErrorContains(t, err, "write it as 1.34")
}
