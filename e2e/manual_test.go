package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

// This file follows the pages of the manual whose commands need a cluster.

func pagesThatNeedACluster(t *testing.T, hub, spoke *cluster.Cluster) {
	hub.InstallArgoCDObjects(t)
	installBundle(t, hub)

	t.Run("troubleshooting.md", func(t *testing.T) { followTroubleshooting(t, hub) })
	t.Run("controller.md", func(t *testing.T) { followController(t, hub, spoke) })
}

// readerOf has hookhealth and kubectl, and the cluster as their only context.
func readerOf(t *testing.T, c *cluster.Cluster) *manual.Reader {
	path := []string{filepath.Dir(binary), cluster.Env(t, "KUBE_BIN"), os.Getenv("PATH")}
	return &manual.Reader{Dir: t.TempDir(), Env: []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)), "KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + t.TempDir(),
	}}
}

func followTroubleshooting(t *testing.T, c *cluster.Cluster) {
	const vanished = "{group: batch, version: v1, kind: Job, namespace: orders, name: migrate, hookType: PreSync, hookPhase: Running}"
	app := c.Create(t, "argocd", application("orders", syncState("Running", vanished)))
	defer app.Delete()
	app.Patch("spec: {destination: {name: in-cluster}}")

	readerOf(t, c).Follow(t, manual.Blocks(t, "../docs/troubleshooting.md")...)
}

func followController(t *testing.T, hub, spoke *cluster.Cluster) {
	reader := readerOf(t, hub)
	require.NoError(t, os.Symlink(hub.Kubeconfig, filepath.Join(reader.Dir, "hub.conf")))
	require.NoError(t, os.Symlink(spoke.Kubeconfig, filepath.Join(reader.Dir, "spoke.conf")))
	blocks := manual.Blocks(t, "../docs/controller.md")
	installing := slices.IndexFunc(blocks, func(b manual.Block) bool { return strings.HasPrefix(b.Text, "$ hookhealth manifests") })
	require.Positive(t, installing, "the page runs doctor, and then installs")

	hub.Kubectl(t, "", "create", "namespace", "shop")
	hub.Create(t, "argocd", application("shop", "status: {resources: [{group: batch, kind: Job, namespace: shop, name: seed}]}"))
	seed := hub.Create(t, "shop", job{name: "seed", ttl: "3600", annotations: forced + ", " + trackedBy("shop", "shop", "seed")}.String())
	cluster.Await(t, finished(seed), "the Job to finish")
	reader.Follow(t, blocks[:installing]...)

	// Nothing here starts a Pod of hookhealth's or of Argo CD's, so the test parks a TTL that has passed.
	seed.Patch(fmt.Sprintf("spec: {ttlSecondsAfterFinished: %d}", parked))
	base := filepath.Join(cluster.ArgoCDSource(t), "manifests", "base", "application-controller")
	hub.Kubectl(t, "", "-n", "argocd", "create", "-f", filepath.Join(base, "argocd-application-controller-statefulset.yaml"))
	hub.Kubectl(t, "", "-n", "argocd", "set", "image", "statefulset/argocd-application-controller", "*=quay.io/argoproj/argocd:v3.5.1")
	reader.Follow(t, blocks[installing:]...)
	require.False(t, isInstalled(t, hub))
	cluster.Await(t, seed.Gone, "Kubernetes to honour the TTL")
}
