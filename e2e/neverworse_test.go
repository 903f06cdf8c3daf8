package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

type scenario func(*testing.T, *cluster.ArgoCD)

// neverWorse is what teams do every day, each of which works on stock Argo CD
// or at least ends there.
func neverWorse() map[string]scenario {
	all := map[string]scenario{
		"a failed Job goes at its TTL":               failedJobGoes,
		"Replace without Force does not keep a Job":  replacedJobGoes,
		"a hook goes between retries":                hookGoesBetweenRetries,
		"a hook of an earlier sync goes":             earlierHookGoes,
		"a TTL is edited and removed":                ttlIsEditedAndRemoved,
		"a spent hook changes its policy":            spentHookChangesPolicy,
		"Git is unreachable":                         gitIsUnreachable,
		"other Jobs keep their TTL":                  otherJobsKeepTheirTTL,
		"an Application in another namespace":        appInAnotherNamespace,
		"a Workflow hook is parked and then deleted": workflowHookIsTended,
		"a server-side diff names the changed Job":   serverSideDiff,
	}
	for sync, automated := range map[string]string{"manual": "null", "automated": "{prune: true, selfHeal: true}"} {
		for apply, options := range map[string]string{"client-side": "[]", "server-side": "[ServerSideApply=true]"} {
			fields := fmt.Sprintf("spec: {syncPolicy: {automated: %s, syncOptions: %s}}", automated, options)
			all[fmt.Sprintf("a kept Job changes and is renamed, %s, %s", sync, apply)] = func(t *testing.T, argo *cluster.ArgoCD) {
				if apply == "server-side" {
					needServerSideApply(t, argo)
				}
				keptJobChanges(t, argo, fields, sync == "manual")
			}
		}
	}
	return all
}

func needServerSideApply(t *testing.T, argo *cluster.ArgoCD) {
	if argo.Version.String() == "2.11" {
		t.Skip("Argo CD 2.11 cannot diff a Job under server-side apply on this Kubernetes, with or without hookhealth")
	}
}

var seed = job{name: "seed", ttl: "1"}

func awaitKept(t *testing.T, app *cluster.App, name string) {
	t.Helper()
	cluster.Await(t, func() bool { return kept(app, name) }, "%s to be kept without its Pods", name)
}

func keptJobChanges(t *testing.T, argo *cluster.ArgoCD, fields string, manual bool) {
	app := argo.NewApp(t, fields, seed.String())
	deploy := func(j job) {
		if manual {
			app.Sync()
		}
		cluster.Await(t, func() bool {
			// The old Job can go at any moment, so it may have no containers to read.
			containers, _ := app.Job(j.name).Field("spec", "template", "spec", "containers").([]any)
			return len(containers) > 0 && containers[0].(map[string]any)["image"] == j.image && kept(app, j.name)
		}, "%s to run %s", j.name, j.image)
		cluster.Await(t, func() bool { return app.Synced() && app.Phase() == "Succeeded" }, "the app to be Synced")
	}
	deploy(job{name: "seed", image: "task:1"})

	changed := job{name: "seed", ttl: "1", image: "task:2"}
	app.Commit(changed.String())
	if manual {
		cluster.Await(t, app.Job("seed").Gone, "the old Job to make way")
	}
	deploy(changed)

	renamed := job{name: "seed-2", ttl: "1", image: "task:2"}
	app.Commit(renamed.String())
	deploy(renamed)
	cluster.Await(t, app.Job("seed").Gone, "the old name to go")
	cluster.Stays(t, func() bool { return app.Runs("seed") == 2 && app.Runs("seed-2") == 1 }, "one run for each change")
}

func serverSideDiff(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "metadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	app.Commit(job{name: "seed", ttl: "1", image: "task:2"}.String())
	cluster.Await(t, app.Job("seed").Gone, "the old Job to make way")
	app.Sync()
	awaitKept(t, app, "seed")
	require.Equal(t, 2, app.Runs("seed"))
}

func failedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", job{name: "seed", command: "sleep", ttl: "1"}.String())
	app.Sync()
	require.Equal(t, int64(parked+1), app.Job("seed").Field("spec", "ttlSecondsAfterFinished"))
	app.Finish("seed", 1)
	cluster.Await(t, app.Job("seed").Gone, "the failed Job to go")
}

func replacedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	const options = "argocd.argoproj.io/sync-options: "
	app := argo.NewApp(t, "",
		job{name: "replaced", ttl: "1", annotations: options + "Replace=true"}.String(),
		job{name: "forced", ttl: "1", annotations: options + `"Replace=true,Force=true"`}.String())
	app.Sync()
	cluster.Await(t, app.Job("replaced").Gone, "the Job to go")
	if argo.Version.Has(argocd.ForceOption) {
		awaitKept(t, app, "forced")
	} else {
		cluster.Await(t, app.Job("forced").Gone, "the Job to go, since Force=true is unknown")
	}
	app.Refresh()
	app.Sync()
}

func hookGoesBetweenRetries(t *testing.T, argo *cluster.ArgoCD) {
	// Without BeforeHookCreation, a hook that stayed would fail the retry too.
	hook := job{name: "migrate", command: "sleep", ttl: "0", annotations: preSync + ", argocd.argoproj.io/hook-delete-policy: HookSucceeded"}
	app := argo.NewApp(t, "", configMap("1"), hook.String())
	app.Patch("operation: {sync: {}, retry: {limit: 1, backoff: {duration: 5s}}}")
	app.Finish("migrate", 1)
	cluster.Await(t, func() bool { return app.Runs("migrate") == 2 }, "the retry")
	app.Finish("migrate", 0)
	require.Equal(t, "Succeeded", app.AwaitPhase())
}

func earlierHookGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", annotations: preSync}.String())
	earlier := argo.Create(t, app.Destination, job{name: "earlier", ttl: "3600", annotations: preSync + ", " + trackedBy(app.Name, app.Destination, "earlier")}.String())
	cluster.Await(t, finished(earlier), "the earlier hook")
	time.Sleep(time.Second) // times are in whole seconds

	app.StartSync()
	app.AwaitRunning("migrate")
	earlier.Patch(fmt.Sprintf("spec: {ttlSecondsAfterFinished: %d}", parked))
	cluster.Await(t, earlier.Gone, "the earlier hook to go")
	require.Empty(t, app.Phase(), "the sync is still in flight")
	app.Finish("migrate", 0)
}

func ttlIsEditedAndRemoved(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", job{name: "seed", ttl: "3600"}.String())
	app.Sync()
	cluster.Await(t, finished(app.Job("seed")), "the Job")
	require.Equal(t, 1, app.Pods("seed"))

	app.Commit(seed.String())
	app.Sync()
	awaitKept(t, app, "seed")

	app.Commit(job{name: "seed"}.String())
	app.Sync()
	cluster.Stays(t, func() bool {
		return app.Job("seed").Exists() && app.Job("seed").Field("spec", "ttlSecondsAfterFinished") == nil && app.Runs("seed") == 1
	}, "the Job has no TTL, and ran once")
}

func spentHookChangesPolicy(t *testing.T, argo *cluster.ArgoCD) {
	hook := job{name: "migrate", annotations: preSync}
	app := argo.NewApp(t, "", configMap("1"), hook.String())
	spent := func() bool { return app.Job("migrate").Field("metadata", "annotations", "hookhealth.io/spent") != nil }
	for runs := range 2 {
		app.Sync()
		cluster.Await(t, spent, "the mark")
		require.Equal(t, runs+1, app.Runs("migrate"))
	}
	hook.annotations += ", argocd.argoproj.io/hook-delete-policy: HookFailed"
	app.Commit(configMap("2"), hook.String())
	app.Sync()
	require.False(t, spent())
}

func gitIsUnreachable(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, selfHeals, seed.String())
	awaitKept(t, app, "seed")
	require.NoError(t, os.Rename(app.Repo, app.Repo+".away"))
	app.Refresh()
	require.Contains(t, fmt.Sprint(app.Field("status", "conditions")), "ComparisonError")
	cluster.Stays(t, func() bool { return kept(app, "seed") }, "the Job is kept")

	require.NoError(t, os.Rename(app.Repo+".away", app.Repo))
	app.Refresh()
	cluster.Stays(t, func() bool { return app.Synced() && app.Runs("seed") == 1 }, "the Job ran once")
}

func otherJobsKeepTheirTTL(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", job{name: "skipped", command: "sleep", ttl: "1", annotations: `hookhealth.io/skip: "true"`}.String(), `
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate: {spec: {ttlSecondsAfterFinished: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: task, command: [sleep]}]}}}}`)
	app.Sync()
	// As Argo CD's own action on a CronJob does.
	argo.Kubectl(t, "", "-n", app.Destination, "create", "job", "scheduled", "--from=cronjob/nightly", "--as="+cluster.ArgoCDUser, "--as-group=system:masters")
	argo.Create(t, app.Destination, job{name: "by-helm", command: "sleep", ttl: "1", metadata: "labels: {app.kubernetes.io/instance: " + app.Name + "-release}"}.String())

	for _, name := range []string{"skipped", "scheduled", "by-helm"} {
		app.AwaitRunning(name)
		require.Equal(t, int64(1), app.Job(name).Field("spec", "ttlSecondsAfterFinished"), name)
		app.Finish(name, 0)
		cluster.Await(t, app.Job(name).Gone, "%s to go at its TTL", name)
	}
}

func appInAnotherNamespace(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "metadata: {namespace: "+argo.NewNamespace(t)+"}", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	cluster.Stays(t, func() bool { return kept(app, "seed") }, "the Job is kept")
}

func workflowHookIsTended(t *testing.T, argo *cluster.ArgoCD) {
	app := awaitDeleteHook(t, argo, "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {name: cleanup, annotations: {"+postDelete+"}}\n"+
		"spec: {ttlStrategy: {secondsAfterSuccess: 0, secondsAfterCompletion: 600}}")
	workflow := argo.Object(t, "argoproj.io/v1alpha1", "Workflow", app.Destination, "cleanup")
	cluster.Await(t, workflow.Has(int64(parked), "spec", "ttlStrategy", "secondsAfterSuccess"), "the parked hook")

	workflow.Patch(fmt.Sprintf("status: {phase: Succeeded, finishedAt: %q}", time.Now().UTC().Format(time.RFC3339)))
	cluster.Await(t, app.Gone, "the Application to go")
	cluster.Stays(t, workflow.Exists, "it is not labelled completed")
	workflow.Patch(`metadata: {labels: {workflows.argoproj.io/completed: "true"}}`)
	cluster.Await(t, workflow.Gone, "the Workflow to go")
}

// What was there before hookhealth is taken in hand, and hookhealth itself can
// be an Application.
func TestInstalledByArgoCD(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	installBundle(t, c)
	argo := c.StartArgoCD(t)
	before := argo.NewApp(t, selfHeals, job{name: "seed", ttl: "3600"}.String())
	cluster.Await(t, before.Job("seed").Has(int64(3600), "spec", "ttlSecondsAfterFinished"), "the Job")
	leaked := c.Create(t, before.Destination, job{
		name: "leaked", metadata: finalized, annotations: preSync + ", " + trackedBy(before.Name, before.Destination, "leaked"),
	}.String())

	address, certs := cluster.FreeAddress(t), t.TempDir()
	app := argo.NewApp(t, selfHeals, onLoopback(t, manifests(t, "--admission=webhook", "--grace=1s"), address))
	cluster.Await(t, func() bool { return app.Phase() == "Succeeded" }, "the installation")
	controller := runDeployment(t, c, serviceAccount(t, c), "--webhook-bind-address="+address, "--cert-dir="+certs)
	mountCertificate(t, c, certs)
	awaitAdmission(t, c, true)

	cluster.Await(t, before.Job("seed").Has(int64(parked+3600), "spec", "ttlSecondsAfterFinished"), "the old Job to be parked")
	cluster.Await(t, func() bool { return !hasHookFinalizer(leaked) }, "the old leak to be released")

	secret := c.Object(t, "v1", "Secret", "hookhealth", "hookhealth-webhook")
	certificate := secret.Field("data", "tls.crt")
	app.Refresh()
	cluster.Stays(t, func() bool { return app.Synced() && before.Synced() }, "both are Synced")
	app.Sync()
	cluster.Stays(t, func() bool { return app.Synced() && secret.Field("data", "tls.crt") == certificate }, "the certificate is kept")
	awaitAdmission(t, c, true)

	// With the webhook down, Jobs are still admitted.
	controller.Kill()
	awaitAdmission(t, c, false)
}
