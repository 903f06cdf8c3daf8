package install_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

func TestWhatIsServedOutranksTheVersion(t *testing.T) {
	off := &install.Served{Mutating: install.API{Evidence: "it is off"}}
	for want, c := range map[string]change{
		"chose --admission=policy, since a spoke": func(o *install.Options) {
			o.Served, o.Kubernetes = &install.Served{Mutating: install.API{Version: "v1alpha1"}}, 31
			o.Side, o.RunsOn = install.Spoke, install.Hub
		},
		"although it is off\n# Note: on Kubernetes 1.34 the API server needs": func(o *install.Options) {
			o.Served, o.Kubernetes, o.Admission = off, 34, install.Policy
		},
		"v1alpha1\nkind: MutatingAdmissionPolicy\n": func(o *install.Options) {
			o.Served, o.Kubernetes = &install.Served{Mutating: install.API{Version: "v1alpha1"}}, 34
			o.Admission = install.Policy
		},
		"resources: [octopi]": func(o *install.Options) {
			o.ReleaseKinds = []health.GroupKind{"example.com/Octopus"}
			o.Plurals = map[health.GroupKind]string{"example.com/Octopus": "octopi"}
		},
	} {
		text, err := render(options(c))
		require.NoError(t, err)
		assert.Contains(t, text, want)
	}
}

func TestInstallsShareNoObject(t *testing.T) {
	for _, layer := range []install.Admission{install.Policy, install.Webhook} {
		seen := map[string]bool{}
		// With a hyphen before the suffix, some of these would collide.
		for _, namespace := range []string{"hookhealth", "blue", "blue-argocd", "hookhealth-blue"} {
			text, err := render(options(func(o *install.Options) {
				o.Namespace, o.Admission = namespace, layer
				o.ProtectWorkflows, o.Scope.CreateOnce = true, true
			}))
			require.NoError(t, err)
			for _, u := range fakecluster.Objects(t, text) {
				key := u.GetKind() + "/" + u.GetNamespace() + "/" + u.GetName()
				assert.False(t, seen[key], key)
				seen[key] = true

				if strings.HasSuffix(u.GetKind(), "PolicyBinding") {
					assert.Equal(t, u.GetName(), u.Object["spec"].(map[string]any)["policyName"])
				}
			}
		}
	}
}
