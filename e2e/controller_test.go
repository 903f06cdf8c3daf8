package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// These tests run no Argo CD, and write Applications themselves.

func application(name, more string) string {
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {project: default, destination: {}}, %s}", name, more)
}

// leak creates a finished sync hook that still has Argo CD's finalizer.
func leak(t testing.TB, c *cluster.Cluster, namespace, app, name, annotations string) cluster.Object {
	t.Helper()
	return c.Create(t, namespace, job{
		name: name, metadata: "finalizers: [example.com/other, argocd.argoproj.io/hook-finalizer]",
		annotations: preSync + ", " + trackedBy(app, namespace, name) + ", " + annotations,
	}.String())
}

func released(o cluster.Object) func() bool { return func() bool { return !hasHookFinalizer(o) } }

// requireHeld checks that a hook keeps its finalizer. The controller must tend the namespace.
func requireHeld(t *testing.T, c *cluster.Cluster, namespace string, hook cluster.Object, why string) {
	t.Helper()
	awaitController(t, c, namespace)
	require.True(t, hasHookFinalizer(hook), why)
}

func events(t testing.TB, c *cluster.Cluster, o cluster.Object) (lines []string) {
	list, err := c.Clientset.CoreV1().Events(o.Namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "reportingComponent=hookhealth,involvedObject.name=" + o.Name})
	require.NoError(t, err)
	for _, e := range list.Items {
		lines = append(lines, fmt.Sprintf("%s %s %v", e.Type, e.Reason, e.Series != nil))
	}
	return lines
}

func controllerAlone(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	flags := []string{"--admission=none", "--grace=0s", "--namespace-selector=team=test"}

	first := leak(t, c, c.NewNamespace(t), "gone", "first", "")
	dry := install(t, c, append(flags, "--dry-run")...)
	awaitLog(t, dry, "dry run: would Release")
	require.True(t, hasHookFinalizer(first))
	dry.Kill()

	controller := install(t, c, flags...)
	cluster.Await(t, released(first), "the release")
	require.Equal(t, []string{"example.com/other"}, first.Get().GetFinalizers())
	cluster.Await(t, func() bool { return fmt.Sprint(events(t, c, first)) == "[Normal ApplicationGone false]" }, "the Event")
	require.Contains(t, controller.Log(t), "msg=Release object=Job/"+first.Namespace+"/first reason=ApplicationGone")

	for name, test := range map[string]func(t *testing.T, namespace string){
		"it wakes when the sync ends": func(t *testing.T, namespace string) {
			app := c.Create(t, "argocd", application(namespace, "operation: {sync: {}}"))
			hook := leak(t, c, namespace, app.Name, "hook", "")
			requireHeld(t, c, namespace, hook, "the sync needs it")
			app.Patch("operation: null")
			cluster.Await(t, released(hook), "the release")
		},
		"a namespace joins later": func(t *testing.T, namespace string) {
			later := c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: later}}")
			hook := leak(t, c, "later", "gone", "hook", "")
			requireHeld(t, c, namespace, hook, "the namespace is not selected")
			later.Patch("metadata: {labels: {team: test}}")
			cluster.Await(t, released(hook), "the release")
		},
		"another installation's is left": func(t *testing.T, namespace string) {
			byID := leak(t, c, namespace, "gone", "by-id", "argocd.argoproj.io/installation-id: other")
			c.Create(t, namespace, application("theirs", "status: {controllerNamespace: "+namespace+"}"))
			byNamespace := leak(t, c, namespace, "theirs", "by-namespace", "")
			awaitLog(t, controller, "belongs to another Argo CD")
			requireHeld(t, c, namespace, byID, "it is not ours")
			requireHeld(t, c, namespace, byNamespace, "it is not ours")
		},
		"a label cannot show that an Application is gone": func(t *testing.T, namespace string) {
			hook := c.Create(t, namespace, job{
				name: "hook", ttl: fmt.Sprint(parked), annotations: "helm.sh/hook: pre-install",
				metadata: finalized + ", labels: {app.kubernetes.io/instance: " + namespace + "}",
			}.String())
			cluster.Await(t, func() bool { return isTerminating(hook) }, "the TTL to be honoured")
			requireHeld(t, c, namespace, hook, "there is no proof")
			c.Create(t, "argocd", application(namespace, ""))
			cluster.Await(t, hook.Gone, "the release")
		},
		"a malformed object gets one warning": func(t *testing.T, namespace string) {
			c.InstallWorkflowCRD(t) // which the controller started without
			for _, o := range []cluster.Object{
				c.Create(t, namespace, job{name: "job", metadata: finalized, annotations: "argocd.argoproj.io/tracking-id: nonsense"}.String()),
				c.Create(t, namespace, workflow(preSync, "{secondsAfterSuccess: soon}")),
			} {
				warnedOnce := func() bool { return fmt.Sprint(events(t, c, o)) == "[Warning Malformed false]" }
				cluster.Await(t, warnedOnce, "the warning")
				o.Patch("metadata: {labels: {changed: again}}")
				awaitController(t, c, namespace)
				require.Condition(t, warnedOnce)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c.NewNamespace(t))
		})
	}
}
