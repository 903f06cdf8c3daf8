package detect_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
	"github.com/hookhealth/hookhealth/internal/testutil/golden"
)

const (
	configMaps   = "/api/v1/namespaces/argocd/configmaps/"
	statefulSets = "/apis/apps/v1/namespaces/argocd/statefulsets"
	deployments  = "/apis/apps/v1/namespaces/argocd/deployments"
	admission    = "/apis/admissionregistration.k8s.io/"
	manager      = "/api/v1/namespaces/kube-system/serviceaccounts/argocd-manager"

	policies = "resources: [{kind: MutatingAdmissionPolicy}, {kind: MutatingAdmissionPolicyBinding}]"
	gate     = "# HELP\nkubernetes_feature_enabled{name=\"MutatingAdmissionPolicy\",stage=\"BETA\"} %d\n"
	variable = "ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF"
	program  = "args: [/usr/local/bin/argocd-application-controller], "
	fromKey  = "env: [{name: " + variable + ", valueFrom: {configMapKeyRef: " +
		"{name: argocd-cmd-params-cm, key: controller.diff.server.side}}}]"
)

type answers = map[string]string

// workloads is a list of one StatefulSet or Deployment.
func workloads(name string, replicas int, account, labels, container string) string {
	return fmt.Sprintf(`items: [{metadata: {name: %s}, spec: {replicas: %d, template: {metadata: {labels: {%s}},
  spec: {serviceAccountName: %s, containers: [{%s}]}}}}]`, name, replicas, labels, account, container)
}

// serve starts a Kubernetes 1.34 with Argo CD's plain manifests, and these changes.
// An empty answer removes the path.
func serve(t *testing.T, changes answers) *rest.Config {
	all := answers{
		"/version":               "gitVersion: v1.34.3-eks-1",
		"/api":                   "versions: [v1]",
		"/apis":                  "groups: []",
		"/api/v1":                "{groupVersion: v1, resources: [{kind: Endpoints, name: endpoints}]}",
		configMaps + "argocd-cm": "data: {}",
		deployments:              workloads("argocd-server", 1, "a", "", "args: [argocd-server, --name, argocd-application-controller]"),
		statefulSets: workloads("argocd-application-controller", 1, "argocd-application-controller", "",
			program+`image: "quay.io/argoproj/argocd:v3.3.4", `+fromKey),
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, answer string) bool { return answer == "" })
	config, err := clientcmd.BuildConfigFromFlags("", fakecluster.Serve(t, all))
	require.NoError(t, err)
	config.QPS = -1
	return config
}

func TestAsk(t *testing.T) {
	diffOn := `data: {controller.diff.server.side: "true"}`
	var text strings.Builder
	for _, c := range []struct {
		name         string
		cluster, hub answers
		given        map[string]string
	}{
		{name: "the plain manifests"},
		{name: "the Helm chart, pinned by digest", cluster: answers{
			"/version":                          "gitVersion: v1.36.1",
			admission + "v1":                    policies,
			admission + "v1beta1":               policies,
			configMaps + "argocd-cm":            "data: {installationID: blue}",
			configMaps + "argocd-cmd-params-cm": diffOn,
			statefulSets: workloads("cd-argocd-application-controller", 1, "controller", "app.kubernetes.io/version: v3.5.1",
				program+`image: "example.com:5000/argocd@sha256:0a", `+fromKey),
		}},
		{name: "the operator, which ignores argocd-cmd-params-cm here", cluster: answers{
			admission + "v1beta1":               policies,
			"/metrics":                          fmt.Sprintf(gate, 1),
			configMaps + "argocd-cmd-params-cm": diffOn,
			statefulSets: workloads("gitops-application-controller", 1, "gitops-argocd-application-controller", "",
				`command: [argocd-application-controller], image: "quay.io/argoproj/argocd@sha256:0a"`),
		}},
		{name: "a Deployment beside a stopped StatefulSet, and a gate that is off", cluster: answers{
			admission + "v1beta1": policies,
			"/metrics":            fmt.Sprintf(gate, 0),
			statefulSets:          workloads("old", 0, "old", "", program+`image: "argocd:v2.11.0"`),
			deployments: workloads("new", 1, "new", "",
				`command: [sh, -c, argocd-application-controller --server-side-diff-enabled], image: "argocd:v3.6.7@sha256:0a"`),
		}},
		{name: "envFrom, and an emulated version", cluster: answers{
			"/version":         `{gitVersion: v1.36.0, emulationMinor: "35"}`,
			configMaps + "env": "data: {" + variable + `: "TRUE"}`,
			statefulSets:       workloads("c", 1, "c", "", program+`image: "argocd:latest", envFrom: [{configMapRef: {name: env}}], `+fromKey),
		}},
		{name: "no workload", cluster: answers{statefulSets: "items: []", configMaps + "argocd-cmd-params-cm": diffOn}},
		{name: "forbidden", given: map[string]string{"installation-id": ""}, cluster: answers{
			admission + "v1alpha1": policies, "/metrics": "403", statefulSets: "403", deployments: "403",
			configMaps + "argocd-cm": "403", configMaps + "argocd-cmd-params-cm": "403",
		}},
		{name: "flags win", given: map[string]string{
			"kube-version": "1.36", "argocd-version": "3.5", "argocd-user": "me", "installation-id": "red",
			"argocd-server-side-diff": "true",
		}},
		{name: "a spoke", hub: answers{"/version": "500"}, cluster: answers{manager: "metadata: {}", configMaps + "argocd-cm": ""}},
		{name: "a spoke with another account", hub: answers{}, given: map[string]string{"kube-version": "v1.34.1"}},
	} {
		setting := func(name string) detect.Setting {
			value, isGiven := c.given[name]
			return detect.Setting{Name: name, Value: value, IsGiven: isGiven}
		}
		o := detect.Options{
			Cluster: serve(t, c.cluster), ArgoCDNamespace: "argocd",
			Kubernetes: setting("kube-version"), ArgoCDVersion: setting("argocd-version"), User: setting("argocd-user"),
			InstallationID: setting("installation-id"), ServerSideDiff: setting("argocd-server-side-diff"),
		}
		if c.hub != nil {
			o.Hub = serve(t, c.hub)
		}
		found, err := detect.Ask(t.Context(), o)
		require.NoError(t, err, c.name)
		flags := map[string]string{}
		for _, chosen := range found.Chosen {
			flags[chosen.Name] = chosen.Value
		}
		fmt.Fprintf(&text, "# %s\n%s\nflags: %v\n", c.name, strings.Join(found.Notes, "\n"), flags)
		if found.Served != nil {
			fmt.Fprintf(&text, "mutating policies: %q\n", found.Served.Mutating)
		}
		text.WriteString("\n")
	}
	golden.Check(t, "testdata/found.txt", text.String())
}

func TestAMissingBundleIsNoted(t *testing.T) {
	const bundle = `data: {resource.customizations.ignoreDifferences.batch_Job: "jsonPointers: [/spec/ttlSecondsAfterFinished]"}`
	for cm, isNoted := range map[string]bool{"data: {}": true, bundle: false} {
		cluster := serve(t, answers{configMaps + "argocd-cm": cm})
		found, err := detect.Ask(t.Context(), detect.Options{Cluster: cluster, ArgoCDNamespace: "argocd"})
		require.NoError(t, err)
		assert.Equal(t, isNoted, strings.Contains(strings.Join(found.Notes, "\n"), "install the bundle first"), cm)
	}
}

func TestPluralsComeFromDiscovery(t *testing.T) {
	found, err := detect.Ask(t.Context(), detect.Options{
		Cluster: serve(t, nil), ArgoCDNamespace: "argocd", ReleaseKinds: []health.GroupKind{"Endpoints", "example.com/Absent"},
	})
	require.NoError(t, err)
	assert.Equal(t, map[health.GroupKind]string{"Endpoints": "endpoints"}, found.Plurals)
}

func TestWhatCannotBeAssumedIsAnError(t *testing.T) {
	for want, changes := range map[string]answers{
		"pass --argocd-namespace (there is one in gitops), or --argocd-kubeconfig": {
			configMaps + "argocd-cm": "", "/api/v1/configmaps": "items: [{metadata: {namespace: gitops}}]",
		},
		"you may not get the ConfigMap argocd/argocd-cm": {configMaps + "argocd-cm": "403"},
		"whether it serves MutatingAdmissionPolicy":      {admission + "v1": "403"},
		"list statefulsets in argocd":                    {statefulSets: "500"},
		"pass --kube-version":                            {"/version": "gitVersion: v0.0.0"},
	} {
		_, err := detect.Ask(t.Context(), detect.Options{Cluster: serve(t, changes), ArgoCDNamespace: "argocd"})
		assert.ErrorContains(t, err, want)
	}
}
