package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

var deletions = flag.Int("deletions", 2, "how many Applications with a failing backup each form of admission must save")

func needPreDeleteHooks(t *testing.T, argo *cluster.ArgoCD) {
	if !argo.Version.Has(argocd.PreDeleteHooks) {
		t.Skipf("Argo CD %s has no PreDelete hooks", argo.Version)
	}
}

// resourcesLost deletes Applications whose backup always fails, and returns how
// many lose their resources all the same. It then lets the backups succeed.
func resourcesLost(t *testing.T, argo *cluster.ArgoCD, count int) (lost int) {
	backup := job{name: "backup", command: "false", ttl: "0", annotations: preDelete}
	var apps []*cluster.App
	for range count {
		apps = append(apps, appWithDeleteHook(t, argo, backup.String()))
	}

	// Each Application is looked at several times while its hook is not in the cache.
	release := argo.Proxy.Hold("jobs")
	defer release()
	for _, app := range apps {
		app.Delete()
	}
	for range 4 {
		for _, app := range apps {
			app.Nudge()
		}
		time.Sleep(750 * time.Millisecond)
	}
	release()

	// On stock Argo CD, a TTL of 0 would have a backup that succeeds run again too.
	backup.command, backup.ttl = "true", ""
	for _, app := range apps {
		settings := argo.Object(t, "v1", "ConfigMap", app.Destination, "settings")
		retried := func() bool {
			app.Nudge()
			return app.Runs("backup") > 3
		}
		if either(t, settings.Gone, retried) {
			lost++
			continue
		}
		app.Push(configMap("1"), backup.String())
		cluster.Await(t, func() bool {
			_ = app.TryPatch("metadata: {annotations: {argocd.argoproj.io/refresh: hard}}") // It may have gone.
			return cluster.Within(3*time.Second, app.Gone)
		}, "the deletion to end once the backup succeeds")
		require.True(t, settings.Gone())
	}
	return lost
}

// awaitCreateOnce waits until admission refuses a double.
func awaitCreateOnce(t testing.TB, c *cluster.Cluster) {
	t.Helper()
	namespace := c.NewNamespace(t)
	hook := job{
		name: "probe", command: "sleep", annotations: preDelete + ", " + trackedBy("probe", namespace, "probe"),
		metadata: "labels: {hookhealth.io/delete-hook: 'true'}",
	}.String()
	c.Create(t, namespace, hook)
	cluster.Await(t, func() bool { return apierrors.IsForbidden(tryCreate(t, c.Client, namespace, hook)) }, "admission to refuse a double")
}

func tryCreate(t testing.TB, writer client.Client, namespace, manifest string, options ...client.CreateOption) error {
	u := cluster.Parse(t, manifest)
	u.SetNamespace(namespace)
	return writer.Create(t.Context(), u, options...)
}

// clientOf returns a client that writes as a user with every right.
func clientOf(t testing.TB, c *cluster.Cluster, user string) client.Client {
	config, err := clientcmd.BuildConfigFromFlags("", c.KubeconfigFor(t, user, "system:masters"))
	require.NoError(t, err)
	config.QPS = -1
	writer, err := client.New(config, client.Options{})
	require.NoError(t, err)
	return writer
}

// Only the webhook covers Workflows.
func workflowIsCreatedOnce(t *testing.T, argo *cluster.ArgoCD) {
	needCreateOnce(t, argo)
	namespace, asArgoCD := argo.NewNamespace(t), clientOf(t, argo.Cluster, cluster.ArgoCDUser)
	require.NoError(t, tryCreate(t, asArgoCD, namespace, workflow(preDelete, "{}")))
	assert.True(t, apierrors.IsForbidden(tryCreate(t, asArgoCD, namespace, workflow(preDelete, "{}"))))
}

func needCreateOnce(t *testing.T, argo *cluster.ArgoCD) {
	if argo.Version != linked && !argo.Version.Has(argocd.DeleteHookDoubles) {
		t.Skipf("an install for Argo CD %s refuses no double", argo.Version)
	}
}

var createdOnce = map[string]scenario{
	"only a double is refused": func(t *testing.T, argo *cluster.ArgoCD) {
		needCreateOnce(t, argo)
		onlyADoubleIsRefused(t, argo.Cluster)
	},
	"a foreign Job does not block a deletion": func(t *testing.T, argo *cluster.ArgoCD) {
		needPreDeleteHooks(t, argo)
		app := appWithDeleteHook(t, argo, job{name: "backup", annotations: preDelete}.String())
		foreign := job{name: "backup", annotations: preDelete + ", " + trackedBy("other", app.Destination, "backup")}
		argo.Create(t, app.Destination, foreign.String())
		app.Delete()
		cluster.Await(t, app.Gone, "the Application to go")
	},
	"a hook of both kinds does not block a sync": func(t *testing.T, argo *cluster.ArgoCD) {
		phases := "PreSync,PreDelete"
		if !argo.Version.Has(argocd.DeleteHooksInSyncs) {
			phases = "PreSync,PostDelete"
		}
		app := argo.NewApp(t, "", configMap("1"), job{name: "backup", annotations: "argocd.argoproj.io/hook: '" + phases + "'"}.String())
		for range 3 {
			app.Sync()
		}
		assert.Positive(t, app.Runs("backup"))
	},
}

// Each case creates a Job as Argo CD, where one of the same name exists.
func onlyADoubleIsRefused(t *testing.T, c *cluster.Cluster) {
	const (
		ours       = `argocd.argoproj.io/tracking-id: "shop:batch/Job:NAMESPACE/a", `
		theirs     = `argocd.argoproj.io/tracking-id: "other:batch/Job:NAMESPACE/a", `
		ourLabel   = "labels: {app.kubernetes.io/instance: shop}"
		theirLabel = "labels: {app.kubernetes.io/instance: other}"
		helm       = "helm.sh/hook: 'pre-install, post-delete'"
	)
	hook := job{annotations: ours + preDelete}
	cases := map[string]struct {
		existing, created job
		manager           string
		refused           bool
	}{
		"a double":              {existing: hook, created: hook, refused: true},
		"a double of Helm's":    {existing: job{annotations: ours + helm}, created: job{annotations: ours + helm}, refused: true},
		"a double, held":        {existing: job{annotations: ours + preDelete, metadata: finalized}, created: hook, refused: true},
		"a double, by label":    {existing: job{annotations: preDelete, metadata: ourLabel}, created: job{annotations: preDelete, metadata: ourLabel}, refused: true},
		"succeeded":             {existing: job{annotations: ours + preDelete, command: "true"}, created: hook},
		"another app's":         {existing: job{annotations: theirs + preDelete}, created: hook},
		"another app's label":   {existing: job{annotations: preDelete, metadata: theirLabel}, created: job{annotations: preDelete, metadata: ourLabel}},
		"another installation":  {existing: job{annotations: ours + preDelete + ", argocd.argoproj.io/installation-id: x"}, created: hook},
		"another phase":         {existing: job{annotations: ours + postDelete}, created: hook},
		"no hook yet":           {existing: job{annotations: ours}, created: hook},
		"nobody's":              {created: hook},
		"skipped":               {existing: job{annotations: ours + preDelete + ", hookhealth.io/skip: 'true'"}, created: hook},
		"a sync hook":           {existing: job{annotations: ours + preSync}, created: job{annotations: ours + preSync}},
		"by a sync":             {existing: hook, created: job{annotations: ours + preDelete, metadata: finalized}},
		"by a sync, before 3.0": {existing: hook, created: hook, manager: "argocd-controller"},
	}
	asArgoCD, namespaces := clientOf(t, c, cluster.ArgoCDUser), map[string]string{}
	create := func(namespace string, j job, options ...client.CreateOption) error {
		j.name, j.command = "a", cmp.Or(j.command, "sleep")
		return tryCreate(t, asArgoCD, namespace, strings.ReplaceAll(j.String(), "NAMESPACE", namespace), options...)
	}
	for name, test := range cases {
		namespaces[name] = c.NewNamespace(t)
		require.NoError(t, create(namespaces[name], test.existing), name)
	}
	cluster.Await(t, finished(c.Object(t, "batch/v1", "Job", namespaces["succeeded"], "a")), "the hook to succeed")
	awaitCreateOnce(t, c) // The policy has then seen the Jobs above too.

	for name, test := range cases {
		err := create(namespaces[name], test.created, client.FieldOwner(test.manager))
		want := map[bool]string{true: "Forbidden", false: "AlreadyExists"}[test.refused]
		assert.Equal(t, want, fmt.Sprint(apierrors.ReasonForError(err)), "%s: %v", name, err)
	}
}
