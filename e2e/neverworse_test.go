package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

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
		withEachApply(all, "a kept Job changes and is renamed, "+sync, func(t *testing.T, argo *cluster.ArgoCD, options string) {
			fields := fmt.Sprintf("spec: {syncPolicy: {automated: %s, syncOptions: %s}}", automated, options)
			keptJobChanges(t, argo, fields, sync == "manual")
		})
	}
	return all
}

func needServerSideApply(t *testing.T, argo *cluster.ArgoCD) {
	if argo.Version.String() == "2.11" {
		t.Skip("Argo CD 2.11 cannot diff a Job under server-side apply on this Kubernetes, with or without hookhealth")
	}
}

var (
	seed        = job{name: "seed", ttl: "1", annotations: keep}
	changedSeed = job{name: "seed", ttl: "1", annotations: keep, image: "task:2"}
)

func keptJobChanges(t *testing.T, argo *cluster.ArgoCD, fields string, manual bool) {
	app := argo.NewApp(t, fields, seed.String())
	deploy := func(j job) {
		if manual {
			app.Sync()
		}
		cluster.Await(t, func() bool { return imageOf(app, j.name) == j.image && kept(app, j.name) }, "%s to run %s", j.name, j.image)
		cluster.Await(t, func() bool { return app.Synced() && app.Phase() == "Succeeded" }, "the app to be Synced")
	}
	deploy(job{name: "seed", image: "task:1"})

	app.Commit(changedSeed.String())
	if manual {
		awaitMissing(t, app, "seed")
	}
	deploy(changedSeed)

	renamed := job{name: "seed-2", ttl: "1", annotations: keep, image: "task:2"}
	app.Commit(renamed.String())
	deploy(renamed)
	cluster.Await(t, app.Job("seed").Gone, "the old name to go")
	requireKeptAfterOneRun(t, argo, app, "seed-2")
	require.Equal(t, 2, app.Runs("seed"), "one run for each change")
}

func serverSideDiff(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, serverSideDiffs, seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	app.Commit(changedSeed.String())
	awaitMissing(t, app, "seed")
	app.Sync()
	awaitKept(t, app, "seed")
	require.Equal(t, 2, app.Runs("seed"))
}

func failedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", job{name: "seed", command: "sleep", ttl: "1", annotations: keep}.String())
	app.Sync()
	require.Equal(t, int64(parked+1), app.Job("seed").Field("spec", "ttlSecondsAfterFinished"))
	app.Finish("seed", 1)
	cluster.Await(t, app.Job("seed").Gone, "the failed Job to go")
}

func replacedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	const options = "argocd.argoproj.io/sync-options: "
	app := argo.NewApp(t, "",
		job{name: "replaced", ttl: "1", annotations: options + "Replace=true, " + keep}.String(),
		job{name: "forced", ttl: "1", annotations: options + `"Replace=true,Force=true"`}.String())
	app.Sync()
	if argo.Version.Has(argocd.ForceOption) {
		awaitKept(t, app, "forced")
	} else {
		awaitMissing(t, app, "forced")
	}
	awaitMissing(t, app, "replaced")
	app.Sync()
}

func hookGoesBetweenRetries(t *testing.T, argo *cluster.ArgoCD) {
	// Without BeforeHookCreation, a hook that stayed would fail the retry too.
	hook := job{name: "migrate", command: "sleep", ttl: "0", annotations: preSync + ", argocd.argoproj.io/hook-delete-policy: HookSucceeded"}
	app := argo.NewApp(t, "", configMap("1"), hook.String())
	app.Patch("operation: {sync: {}, retry: {limit: 1, backoff: {duration: 1h, maxDuration: 1h}}}")
	app.Finish("migrate", 1)
	cluster.Await(t, app.Has(int64(1), "status", "operationState", "retryCount"), "the first try to fail")
	cluster.Await(t, app.Job("migrate").Gone, "the hook to go")
	app.Patch("status: {operationState: {operation: {retry: {backoff: {duration: 1s}}}}}")
	cluster.Await(t, func() bool { return app.Runs("migrate") == 2 }, "the retry")
	app.Finish("migrate", 0)
	require.Equal(t, "Succeeded", app.AwaitPhase())
}

func earlierHookGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", annotations: preSync}.String())
	earlier := argo.Create(t, app.Destination, job{name: "earlier", ttl: "3600", annotations: preSync + ", " + trackedBy(app.Name, app.Destination, "earlier")}.String())
	awaitLaterSecond(t, earlier)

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

	app.Commit(job{name: "seed", ttl: "7200"}.String())
	app.Sync()
	require.Equal(t, int64(parked+7200), app.Job("seed").Field("spec", "ttlSecondsAfterFinished"))

	app.Commit(job{name: "seed"}.String())
	app.Sync()
	settle(t, argo, app)
	require.True(t, app.Job("seed").Exists())
	require.Nil(t, app.Job("seed").Field("spec", "ttlSecondsAfterFinished"))

	app.Commit(job{name: "seed", ttl: "1"}.String())
	app.Sync()
	cluster.Await(t, app.Job("seed").Gone, "the Job to go at its new TTL")
	require.Equal(t, 1, app.Runs("seed"))
}

func spentHookChangesPolicy(t *testing.T, argo *cluster.ArgoCD) {
	hook := job{name: "migrate", annotations: preSync}
	app := argo.NewApp(t, "", configMap("1"), hook.String())
	spent := isSpent(app.Job("migrate"))
	for runs := range 2 {
		app.Sync()
		cluster.Await(t, spent, "the mark")
		argo.AwaitJobCache(t)
		require.Equal(t, runs+1, app.Runs("migrate"))
	}
	hook.annotations += ", argocd.argoproj.io/hook-delete-policy: HookFailed"
	app.Commit(configMap("2"), hook.String())
	app.Sync()
	cluster.Await(t, func() bool { return !spent() }, "the mark to go")
}

func gitIsUnreachable(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, selfHeals, seed.String())
	awaitKept(t, app, "seed")
	require.NoError(t, os.Rename(app.Repo, app.Repo+".away"))
	settle(t, argo, app)
	require.Contains(t, fmt.Sprint(app.Field("status", "conditions")), "ComparisonError")
	require.True(t, kept(app, "seed"))

	require.NoError(t, os.Rename(app.Repo+".away", app.Repo))
	requireKeptAfterOneRun(t, argo, app, "seed")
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
	requireKeptAfterOneRun(t, argo, app, "seed")
}

func workflowHookIsTended(t *testing.T, argo *cluster.ArgoCD) {
	app := awaitDeleteHook(t, argo, "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {name: cleanup, annotations: {"+postDelete+"}}\n"+
		"spec: {ttlStrategy: {secondsAfterSuccess: 0, secondsAfterCompletion: 600}}")
	workflow := argo.Object(t, "argoproj.io/v1alpha1", "Workflow", app.Destination, "cleanup")
	cluster.Await(t, workflow.Has(int64(parked), "spec", "ttlStrategy", "secondsAfterSuccess"), "the parked hook")

	workflow.Patch(fmt.Sprintf("status: {phase: Succeeded, finishedAt: %q}", time.Now().UTC().Format(time.RFC3339)))
	cluster.Await(t, app.Gone, "the Application to go")
	awaitController(t, argo.Cluster, app.Destination)
	require.True(t, workflow.Exists(), "it is not labelled completed")
	workflow.Patch(`metadata: {labels: {workflows.argoproj.io/completed: "true"}}`)
	cluster.Await(t, workflow.Gone, "the Workflow to go")
}

// A copy has the long TTL, and the tracking ID of another object or none.
func copiesExpire(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	for name, annotations := range map[string]string{"restored": trackedBy(app.Name, app.Destination, "seed"), "bare": ""} {
		restored := argo.Create(t, app.Destination, job{name: name, ttl: fmt.Sprint(parked + 1), annotations: annotations}.String())
		cluster.Await(t, restored.Gone, "%s to go at its own TTL", name)
	}

	resubmitted := argo.Create(t, app.Destination, workflow(preSync, fmt.Sprintf("{secondsAfterSuccess: %d}", parked+1)))
	resubmitted.Patch(fmt.Sprintf(`{metadata: {labels: {workflows.argoproj.io/completed: "true"}}, status: {phase: Succeeded, finishedAt: %q}}`,
		time.Now().UTC().Format(time.RFC3339)))
	cluster.Await(t, resubmitted.Gone, "the Workflow to go at its own TTL")
	require.True(t, kept(app, "seed"))
}

// What was there before hookhealth is taken in hand, and hookhealth itself can
// be an Application.
func installedByArgoCD(t *testing.T, argo *cluster.ArgoCD) {
	c := argo.Cluster
	before := argo.NewApp(t, selfHeals, job{name: "seed", ttl: "3600"}.String())
	cluster.Await(t, before.Job("seed").Has(int64(3600), "spec", "ttlSecondsAfterFinished"), "the Job")
	leaked := c.Create(t, before.Destination, job{
		name: "leaked", metadata: finalized, annotations: preSync + ", " + trackedBy(before.Name, before.Destination, "leaked"),
	}.String())

	service := newService(t)
	app := argo.NewApp(t, selfHeals, service.into(t, manifests(t, "--grace=1s")))
	cluster.Await(t, func() bool { return app.Phase() == "Succeeded" }, "the installation")
	controller := service.run(t, c, home)
	awaitAdmission(t, c, true)

	cluster.Await(t, before.Job("seed").Has(int64(parked+3600), "spec", "ttlSecondsAfterFinished"), "the old Job to be parked")
	cluster.Await(t, func() bool { return !hasHookFinalizer(leaked) }, "the old leak to be released")

	secret := c.Object(t, "v1", "Secret", "hookhealth", "hookhealth-webhook")
	certificate := secret.Field("data", "tls.crt")
	app.Sync()
	for _, each := range []*cluster.App{app, before} {
		settle(t, argo, each)
		require.True(t, each.Synced())
	}
	require.Equal(t, certificate, secret.Field("data", "tls.crt"))
	awaitAdmission(t, c, true)

	// With the webhook down, Jobs are still admitted.
	controller.Stop(t)
	awaitAdmission(t, c, false)
}
