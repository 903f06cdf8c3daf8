package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// Neither the conversion webhook nor the aggregated API has its Service.
const (
	absentConverter = `spec:
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: converter}}}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}`
	absentAPI = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.usage.example.com},
  spec: {group: usage.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100,
    service: {namespace: default, name: usage}}}`
)

func failedListsAreExplained(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	installBundle(t, c)
	await := func(kubeconfig, want string) (text string) {
		t.Helper()
		cluster.Within(cluster.Patience, func() bool {
			out, _ := exec.Command(binary, "doctor", "--kubeconfig", kubeconfig).CombinedOutput()
			text = string(out)
			return strings.Contains(text, want)
		})
		require.Contains(t, text, want)
		t.Log(text)
		return text
	}

	c.Apply(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: narrow},
  rules: [{apiGroups: ["", batch, argoproj.io], resources: [configmaps, jobs, applications, workflows], verbs: [get, list]}]}`)
	c.Kubectl(t, "", "create", "clusterrolebinding", "narrow", "--clusterrole=narrow", "--user=developer")
	text := await(c.KubeconfigFor(t, "developer"), "since you lack the right [not-examined]\n  fix: run as a user who can list them")
	assert.Contains(t, text, "secrets, ")

	c.Create(t, "", absentAPI)
	text = await(c.Kubeconfig, "since the aggregated API usage.example.com/v1 does not answer")
	assert.NotContains(t, text, "run as a user")
	assert.Contains(t, c.Kubectl(t, "", commandIn(t, text, `with kubectl (describe [^,]+),`)...), "ServiceNotFound")
	c.Kubectl(t, "", "delete", "apiservice", "v1.usage.example.com")

	crd := c.Create(t, "", fmt.Sprintf(exampleCRD, "queues", "Queue", "v1"))
	c.Kubectl(t, "", "wait", "--for=condition=Established", "crd/queues.example.com")
	c.Create(t, "default", "{apiVersion: example.com/v1, kind: Queue, metadata: {name: orders}}")
	crd.Patch(absentConverter)
	text = await(c.Kubeconfig, "queues.example.com could not be listed, and may hide a leak, since a conversion webhook fails")
	assert.NotContains(t, text, "run as a user")

	crd.Patch("spec: {conversion: {strategy: None, webhook: null}}")
	await(c.Kubeconfig, "nothing needs attention")
}
