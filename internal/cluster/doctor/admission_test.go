package doctor

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
)

func settings(data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: argocd, name: argocd-cm}, data: {" + data + "}}"
}

func controllerAs(account, tag string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: argocd, name: cd}, spec: {template: {spec: {
  serviceAccountName: %s, containers: [{command: [argocd-application-controller], image: "argocd:%s"}]}}}}`, account, tag)
}

func appWith(kind, destination string) string {
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop},
  spec: {project: teams, destination: {namespace: shop, %s}}, status: {resources: [{group: batch, kind: %s, namespace: shop, name: a}]}}`,
		destination, kind)
}

func TestAdmissionMustKnowWhoWrites(t *testing.T) {
	const (
		label   = "application.resourceTrackingMethod: label"
		project = `{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {namespace: argocd, name: teams},
  spec: {destinationServiceAccounts: [{server: "*", namespace: shop, defaultServiceAccount: deployer}]}}`
		manager = "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: kube-system, name: argocd-manager}}"
	)
	byLabel, impersonating := settings(label), settings(label+`, application.sync.impersonation.enabled: "true"`)
	usual, operator := controllerAs("argocd-application-controller", "v3.5.1"), controllerAs("cd-argocd-application-controller", "v3.5.1")
	job, remote := appWith("Job", "name: in-cluster"), appWith("Job", `server: "https://here.example.com"`)

	for name, c := range map[string]struct {
		objects    []string
		user, want string
		namespaces *metav1.LabelSelector
	}{
		"the operator":      {objects: []string{byLabel, operator, job}, want: "warning: .* for shop: .*:argocd:cd-argocd-application-controller "},
		"2.x by default":    {objects: []string{configMap, controllerAs("cd", "v2.14.1"), job}, want: "warning: .*:argocd:cd "},
		"impersonation":     {objects: []string{impersonating, usual, project, job}, want: "warning: .*:shop:deployer "},
		"an added cluster":  {objects: []string{byLabel, usual, manager, remote}, want: "warning: .*:kube-system:argocd-manager "},
		"no controller":     {objects: []string{byLabel, job}, want: "note: .* not checked, since no workload in argocd"},
		"an unknown login":  {objects: []string{byLabel, usual, remote}, want: "note: .* not checked, since the spoke has no"},
		"a given login":     {objects: []string{byLabel, usual, manager, remote}, user: "oidc:cd"},
		"the usual account": {objects: []string{byLabel, usual, project, job}},
		"3.x by default":    {objects: []string{configMap, operator, job}},
		"both marks":        {objects: []string{settings("application.resourceTrackingMethod: annotation+label"), operator, job}},
		"no Job":            {objects: []string{byLabel, operator, appWith("CronJob", "name: in-cluster")}},
		"another cluster":   {objects: []string{byLabel, operator, appWith("Job", `server: "https://eu.example.com"`)}},
		"not selected": {
			objects: []string{byLabel, operator, job}, namespaces: &metav1.LabelSelector{MatchLabels: map[string]string{"team": "a"}},
		},
	} {
		for form, object := range map[string]func(admission.Scope) runtime.Object{
			"webhook": func(s admission.Scope) runtime.Object { return s.WebhookConfiguration("hookhealth", c.namespaces) },
			"policy":  func(s admission.Scope) runtime.Object { return s.Policies("v1", c.namespaces)[0] },
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				diagnose := func(users ...string) string {
					installed, err := yaml.Marshal(object(admission.Scope{Users: users}))
					require.NoError(t, err)
					return newPatient(t, append(c.objects, string(installed))...).diagnosis(t)
				}
				text := diagnose(cmp.Or(c.user, detect.DefaultUser("argocd")))
				if c.want == "" {
					assert.Empty(t, text)
					return
				}
				assert.Regexp(t, c.want, text)
				if strings.HasPrefix(c.want, "warning") {
					var advised []string
					for _, flag := range regexp.MustCompile(`--argocd-user=(\S+)`).FindAllStringSubmatch(text, -1) {
						advised = append(advised, flag[1])
					}
					assert.Contains(t, advised, detect.DefaultUser("argocd"), "the advice drops no user")
					assert.Empty(t, diagnose(advised...))
				}
			})
		}
	}
	assert.Empty(t, newPatient(t, byLabel, operator, job).diagnosis(t), "without admission, no user is needed")
}
