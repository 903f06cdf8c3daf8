package cluster

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// keepAwake nudges each Application that awaits Argo CD and has not changed since the
// last round, until the test ends. Idle ones are left alone, since a nudge would also
// wake hookhealth's controller and could hide a timer that it failed to set.
//
// Argo CD copies the answers to its own writes into its cache, where they can replace
// a newer version. It then overlooks the refresh, sync or deletion that a test has
// just asked for, until the Application changes or its timer fires, minutes later.
func (c *Cluster) keepAwake(t testing.TB) {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		versions := map[types.UID]string{}
		for {
			select {
			case <-t.Context().Done():
				return
			case <-time.After(2 * time.Second):
				c.nudgeUnchanged(t.Context(), versions)
			}
		}
	})
}

// nudgeUnchanged leaves errors to the next round: an Application may have gone, and
// the API server may be restarting.
func (c *Cluster) nudgeUnchanged(ctx context.Context, versions map[types.UID]string) {
	apps := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationList"}}
	_ = c.Client.List(ctx, apps)
	for _, app := range apps.Items {
		if awaitsArgoCD(app) && versions[app.GetUID()] == app.GetResourceVersion() {
			_ = c.Client.Patch(ctx, &app, client.RawPatch(types.MergePatchType, []byte(nudge())))
		}
		versions[app.GetUID()] = app.GetResourceVersion()
	}
}

func awaitsArgoCD(app unstructured.Unstructured) bool {
	return app.GetAnnotations()["argocd.argoproj.io/refresh"] != "" || app.Object["operation"] != nil || app.GetDeletionTimestamp() != nil
}

// nudge returns a patch that changes an object, and means nothing.
func nudge() string {
	return fmt.Sprintf(`{"metadata": {"annotations": {"example.com/nudged": %q}}}`, time.Now().Format(time.RFC3339Nano))
}
