package e2e

import (
	"fmt"
	"strings"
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

func notReleased(o cluster.Object) func() bool { return func() bool { return hasHookFinalizer(o) } }

func events(t testing.TB, c *cluster.Cluster, o cluster.Object) (lines []string) {
	list, err := c.Clientset.CoreV1().Events(o.Namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "reportingComponent=hookhealth,involvedObject.name=" + o.Name})
	require.NoError(t, err)
	for _, e := range list.Items {
		lines = append(lines, fmt.Sprintf("%s %s %v", e.Type, e.Reason, e.Series != nil))
	}
	return lines
}

func TestController(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	flags := []string{"--admission=none", "--grace=0s", "--namespace-selector=team=test"}
	logged := func(p *cluster.Process, text string) func() bool {
		return func() bool { return strings.Contains(p.Log(t), text) }
	}

	first := leak(t, c, c.NewNamespace(t), "gone", "first", "")
	dry := install(t, c, append(flags, "--dry-run")...)
	cluster.Await(t, logged(dry, "dry run: would Release"), "the dry run")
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
			cluster.Stays(t, notReleased(hook), "the sync needs it")
			app.Patch("operation: null")
			cluster.Await(t, released(hook), "the release")
		},
		"a namespace joins later": func(t *testing.T, _ string) {
			namespace := c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: later}}")
			hook := leak(t, c, "later", "gone", "hook", "")
			cluster.Stays(t, notReleased(hook), "the namespace is not selected")
			namespace.Patch("metadata: {labels: {team: test}}")
			cluster.Await(t, released(hook), "the release")
		},
		"another installation's is left": func(t *testing.T, namespace string) {
			byID := leak(t, c, namespace, "gone", "by-id", "argocd.argoproj.io/installation-id: other")
			c.Create(t, namespace, application("theirs", "status: {controllerNamespace: "+namespace+"}"))
			byNamespace := leak(t, c, namespace, "theirs", "by-namespace", "")
			cluster.Await(t, logged(controller, "belongs to another Argo CD"), "the reason")
			cluster.Stays(t, func() bool { return hasHookFinalizer(byID) && hasHookFinalizer(byNamespace) }, "neither is ours")
		},
		"a label cannot show that an Application is gone": func(t *testing.T, namespace string) {
			hook := c.Create(t, namespace, job{
				name: "hook", ttl: fmt.Sprint(parked), annotations: "helm.sh/hook: pre-install",
				metadata: finalized + ", labels: {app.kubernetes.io/instance: " + namespace + "}",
			}.String())
			cluster.Await(t, func() bool { return hook.Field("metadata", "deletionTimestamp") != nil }, "the TTL to be honoured")
			cluster.Stays(t, notReleased(hook), "there is no proof")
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
				cluster.Stays(t, warnedOnce, "there is one warning")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c.NewNamespace(t))
		})
	}
}
