package detect_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cluster/detect"
)

const (
	projects     = "/apis/argoproj.io/v1alpha1/namespaces/argocd/appprojects"
	applications = "/apis/argoproj.io/v1alpha1/applications"

	byLabel      = "application.resourceTrackingMethod: label"
	impersonates = `application.sync.impersonation.enabled: "true",
  globalProjects: "[{projectName: base, labelSelector: {matchLabels: {tier: team}}}]"`
	someProjects = `{kind: AppProjectList, items: [
  {metadata: {name: default}},
  {metadata: {name: base}, spec: {destinationServiceAccounts: [{server: "*", namespace: "*", defaultServiceAccount: "ops:fallback"}]}},
  {metadata: {name: teams, labels: {tier: team}}, spec: {destinationServiceAccounts: [
    {server: "https://eu.example.com", namespace: "*", defaultServiceAccount: eu},
    {server: "*", namespace: "shop-*", defaultServiceAccount: deployer}]}}]}`
)

// appsIn returns a list of Applications of one project, one for each destination.
func appsIn(project string, destinations ...string) string {
	var items []string
	for i, to := range destinations {
		items = append(items, fmt.Sprintf("{metadata: {namespace: argocd, name: app-%d}, spec: {project: %s, destination: {%s}}}", i, project, to))
	}
	return "{kind: ApplicationList, items: [" + strings.Join(items, ", ") + "]}"
}

func TestAccounts(t *testing.T) {
	const (
		own     = "argocd:argocd-application-controller"
		shopA   = "name: in-cluster, namespace: shop-a"
		shopB   = `server: "https://kubernetes.default.svc", namespace: shop-b`
		billing = "name: in-cluster, namespace: billing"
		eu      = `server: "https://eu.example.com", namespace: shop-eu`
	)
	impersonating := func(changes answers) answers {
		all := answers{configMaps + "argocd-cm": "data: {" + byLabel + ", " + impersonates + "}", projects: someProjects}
		maps.Copy(all, changes)
		return all
	}
	for name, c := range map[string]struct {
		cluster, hub   answers
		given, version string
		users          []string
		unknown, note  string
	}{
		"impersonation": {
			cluster: impersonating(answers{applications: appsIn("teams", shopA, shopB, shopA, billing, eu)}),
			users:   []string{own, "shop-a:deployer", "shop-b:deployer", "ops:fallback"}, note: "run this again when",
		},
		"a project that names no account": {
			cluster: impersonating(answers{applications: appsIn("default", shopA, "name: eu")}), users: []string{own},
		},
		"a tracking ID needs no more accounts": {
			cluster: impersonating(answers{configMaps + "argocd-cm": "data: {" + impersonates + "}", applications: appsIn("teams", shopA)}),
			users:   []string{own},
		},
		"labels are the default before 3.0": {
			cluster: impersonating(answers{configMaps + "argocd-cm": "data: {" + impersonates + "}", applications: appsIn("teams", shopA)}),
			version: "2.14", users: []string{own, "shop-a:deployer"},
		},
		"some destinations are in doubt": {
			cluster: impersonating(answers{applications: appsIn("teams", shopA, "name: eu, namespace: shop-eu")}),
			users:   []string{own, "shop-a:deployer"}, note: "whether the destination of app-1 is this cluster",
		},
		"all are in doubt": {
			cluster: answers{manager: "metadata: {}"}, hub: impersonating(answers{applications: appsIn("teams", shopA, eu)}),
			users: []string{"kube-system:argocd-manager"}, unknown: "whether the destination of app-1 is this cluster",
		},
		"forbidden projects": {
			cluster: impersonating(answers{projects: "403"}), users: []string{own}, unknown: "you may not list the AppProjects",
		},
		"no controller": {
			cluster: answers{configMaps + "argocd-cm": "data: {" + byLabel + "}", statefulSets: "items: []"}, unknown: "no workload in argocd",
		},
		"a spoke with another account": {
			hub: answers{configMaps + "argocd-cm": "data: {" + byLabel + "}"}, unknown: "the spoke has no ServiceAccount",
		},
		"a given user settles it": {
			hub: answers{configMaps + "argocd-cm": "data: {" + byLabel + "}"}, given: "me",
		},
		"a given list lacks one": {
			cluster: impersonating(answers{applications: appsIn("teams", shopA)}), given: "me,system:serviceaccount:" + own,
			note: "although Argo CD writes as system:serviceaccount:shop-a:deployer",
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := detect.Options{
				Cluster: serve(t, c.cluster), ArgoCDNamespace: "argocd",
				User:          detect.Setting{Name: "argocd-user", Value: c.given, IsGiven: c.given != ""},
				ArgoCDVersion: detect.Setting{Value: c.version, IsGiven: c.version != ""},
			}
			if c.hub != nil {
				o.Hub = serve(t, c.hub)
			}
			found, err := detect.Ask(t.Context(), o)
			require.NoError(t, err)
			var users []string
			for _, chosen := range found.Chosen {
				if chosen.Name == "argocd-user" {
					users = append(users, strings.TrimPrefix(chosen.Value, "system:serviceaccount:"))
				}
			}
			notes := strings.Join(found.Notes, "\n")
			assert.Equal(t, c.users, users)
			assert.Equal(t, c.unknown == "", found.UserUnknown == "", found.UserUnknown)
			assert.Contains(t, found.UserUnknown, c.unknown)
			assert.Contains(t, notes, c.note)
			assert.NotContains(t, notes, "writes as system:serviceaccount:"+own)
		})
	}
}
