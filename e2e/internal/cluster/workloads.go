package cluster

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
)

const storageClass = `apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: standard}
provisioner: example.com/test
allowVolumeExpansion: true`

// RunWorkloads gives Deployments their Pods, and claims of the class "standard" their volumes, until the test ends.
// A Pod keeps its claim from going only if it has a nodeName, and itself goes only if it has no grace period.
func (c *Cluster) RunWorkloads(t testing.TB) {
	t.Helper()
	c.Apply(t, storageClass)
	Run(t, nil, Program(t, "kube-controller-manager"), "--kubeconfig", c.Kubeconfig,
		"--controllers=deployment,replicaset,persistentvolume-binder,pvc-protection,pv-protection,horizontalpodautoscaling",
		"--pvclaimbinder-sync-period=2s", "--horizontal-pod-autoscaler-sync-period=1s",
		"--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000")

	factory := informers.NewSharedInformerFactory(c.Clientset, 0)
	_, err := factory.Core().V1().PersistentVolumeClaims().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) { c.provision(t.Context(), obj.(*corev1.PersistentVolumeClaim)) },
	})
	require.NoError(t, err)
	factory.Start(t.Context().Done())
	t.Cleanup(factory.Shutdown)
}

// provision leaves errors to the test that waits for the claim to be bound.
func (c *Cluster) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) {
	if class := claim.Spec.StorageClassName; class != nil && *class != "standard" {
		return
	}
	volume := &corev1.PersistentVolume{Spec: corev1.PersistentVolumeSpec{
		StorageClassName: "standard", AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests,
		ClaimRef: &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
	}}
	volume.Name = "pvc-" + string(claim.UID)
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: "test.example.com", VolumeHandle: volume.Name}
	_ = c.Client.Create(ctx, volume)
}
