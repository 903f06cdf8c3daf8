package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// TestLongStock shows that each way of provoking a failure works.
func TestLongStock(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	argo := c.StartArgoCD(t)
	others := provoke(t, argo, failures, func(f failure) bool { return f.inStock == nil || f.inStock(argo.Version) })
	together(t, "every day", argo, others)
}

// No version is given, so both forms refuse a double whichever Argo CD runs.
func TestLongAFailingBackupLosesNothing(t *testing.T) {
	argo := startArgoCD(t, cluster.RunPolicies)
	needPreDeleteHooks(t, argo)
	t.Run("policy", func(t *testing.T) {
		defer install(t, argo.Cluster, byPolicy()...).Stop(t)
		awaitAdmission(t, argo.Cluster, true)
		awaitCreateOnce(t, argo.Cluster)
		assert.Zero(t, resourcesLost(t, argo, *deletions))
	})
	removeAdmission(t, argo.Cluster)
	t.Run("webhook", func(t *testing.T) {
		installWithWebhook(t, argo.Cluster)
		assert.Zero(t, resourcesLost(t, argo, *deletions))
	})
}

// One Argo CD serves several teams. Admission and the controllers leave the stock
// team's namespaces alone, and each other team has a controller of its own.
func TestLongKeptJobsBesideStock(t *testing.T) {
	argo := startArgoCD(t, cluster.RunPolicies)
	argo.Apply(t, manifests(t, byPolicy("--namespace-selector=team!="+stock, "--argocd-version="+argo.Version.Full())...))
	awaitAdmission(t, argo.Cluster, true)
	for _, team := range []string{safe, always} {
		runIn(t, argo.Cluster, home, "--namespace-selector=team="+team, "--keep-jobs="+team, "--leader-elect=false")
	}

	random := map[string]scenario{}
	for i := range *sequences {
		seed := *faultSeed*1000 + uint64(i)
		random[fmt.Sprint("seed ", seed)] = func(t *testing.T, argo *cluster.ArgoCD) { randomActions(t, argo, seed) }
	}
	together(t, stock, argo, habitsOf(stock))
	together(t, always, argo, habitsOf(always))
	together(t, "random actions", argo, random)
}
