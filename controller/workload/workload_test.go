package workload

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("kind: Any\n"+text), u))
	return u
}

func TestDeletionAwaitsOneStageAtATime(t *testing.T) {
	const pre, cascade, post = "pre-delete-finalizer.argocd.argoproj.io", "resources-finalizer.argocd.argoproj.io/background", "post-delete-finalizer.argocd.argoproj.io"
	for finalizers, want := range map[string][2]bool{
		pre + "," + cascade + "," + post: {true, false},
		cascade + "," + post:             {false, false},
		pre + "/cleanup," + post:         {false, true},
		post + "/cleanup":                {false, false},
	} {
		facts := ReadApp(object(t, "metadata: {finalizers: ["+finalizers+"]}")).facts
		assert.Equal(t, want, [2]bool{facts.AwaitsPreDelete, facts.AwaitsPostDelete}, finalizers)
	}
}

func TestReadOperation(t *testing.T) {
	const times = `startedAt: "2026-01-01T00:00:00Z", finishedAt: "2026-01-01T00:00:00Z"`
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Local()
	for text, want := range map[string]lifecycle.Operation{
		"status: {operationState: {phase: Failed, " + times + "}}":                 {Started: at, Finished: at},
		"operation: {}\nstatus: {operationState: {phase: Failed, " + times + "}}":  {InFlight: true},
		"operation: {}\nstatus: {operationState: {phase: Running, " + times + "}}": {InFlight: true, BetweenRetries: true, Started: at, Finished: at},
		"status: {operationState: {phase: Terminating}}":                           {InFlight: true},
	} {
		assert.Equal(t, want, ReadApp(object(t, text)).facts.Operation, text)
	}
}

// factsOf returns what an Application says of the Job shop/seed.
func factsOf(t *testing.T, app string) lifecycle.Application {
	job := Read(Job, object(t, `metadata: {namespace: shop, name: seed, uid: `+seedUID+`, creationTimestamp: "2026-01-01T00:00:00Z"}`))
	return ReadApp(object(t, app)).about(job, &Settings{})
}

const (
	seedUID = "11111111-1111-1111-1111-111111111111"
	seed    = "group: batch, kind: Job, namespace: shop, name: seed"
)

func TestOnlyAnErrorAboutThisJobRefusesIt(t *testing.T) {
	const (
		immutable = `Job.batch "seed" is invalid: spec.completions: Invalid value: 2: field is immutable`
		quoted    = `Job.batch "seed" is invalid: spec.template: Invalid value: {"labels":{"controller-uid":"%s"}}: field is immutable`
		alone     = "resources: [{" + seed + "}]"
		namesakes = "resources: [{" + seed + "}, {group: batch, kind: Job, namespace: other, name: seed}]"
	)
	comparison := func(message string) string {
		return "conditions: [{type: ComparisonError, message: '" + message + "'}]"
	}
	for status, want := range map[string]bool{
		alone + ", " + comparison(immutable):                                true,
		alone + ", operationState: {message: '" + immutable + "'}":          true,
		alone + ", " + comparison(strings.ReplaceAll(immutable, `"`, `\"`)): true,
		alone + ", " + comparison(immutable) + ", operationState: {syncResult: {resources: [{group: batch, kind: Job, namespace: pruned, name: seed}]}}": true,
		namesakes + ", " + comparison(fmt.Sprintf(quoted, seedUID)):                                                                                      true,
		"operationState: {syncResult: {resources: [{" + seed + ", status: SyncFailed}]}}":                                                                true,

		alone + ", " + comparison(`dry run for resource Job/seed: failed calling webhook "a.example.com": timeout`):      false,
		alone + ", " + comparison(`Job.batch "seed" is invalid: too long; Service "web" is invalid: field is immutable`): false,
		alone + ", " + comparison("Cron"+immutable):                                                                                false,
		alone + ", " + comparison(strings.Replace(immutable, "seed", "seed-2", 1)):                                                 false,
		namesakes + ", " + comparison(immutable):                                                                                   false,
		namesakes + ", " + comparison(fmt.Sprintf(quoted, strings.ReplaceAll(seedUID, "1", "2"))):                                  false,
		"operationState: {syncResult: {resources: [{group: batch, kind: Job, namespace: other, name: seed, status: SyncFailed}]}}": false,
	} {
		assert.Equal(t, want, factsOf(t, "status: {"+status+"}").Refused, status)
	}
}

func TestOnlyACleanComparisonDisownsAJob(t *testing.T) {
	for status, want := range map[string]bool{
		"sync: {status: Synced}":                              true,
		"sync: {status: Unknown}":                             false,
		"sync: {status: Synced}, resources: [{" + seed + "}]": false,
	} {
		assert.Equal(t, want, factsOf(t, "status: {"+status+"}").Disowns, status)
	}
}

func TestSyncOptionsComeFromTheOperationToo(t *testing.T) {
	const both = "syncOptions: [Replace=true, ServerSideApply=true]"
	type options struct{ replace, serverSide bool }
	for app, want := range map[string]options{
		"spec: {syncPolicy: {" + both + "}}":                                              {true, true},
		"operation: {sync: {" + both + "}}":                                               {true, true},
		"operation: {sync: {" + both + ", resources: [{" + seed + "}]}}":                  {true, true},
		"operation: {sync: {" + both + ", resources: [{kind: Secret, name: seed}]}}":      {},
		"operation: {sync: {" + both + ", dryRun: true}}":                                 {},
		"status: {operationState: {phase: Succeeded, operation: {sync: {" + both + "}}}}": {serverSide: true},
		// This sync made the Job, and will not meet it again.
		"operation: {sync: {" + both + "}}\nstatus: {operationState: {phase: Running, startedAt: '2025-01-01T00:00:00Z'}}": {serverSide: true},
	} {
		facts := factsOf(t, app)
		assert.Equal(t, want, options{facts.Replace, facts.ServerSideApply}, app)
	}
}

func TestSelfHeals(t *testing.T) {
	for automated, want := range map[string]bool{
		"null": false, "{}": false, "{selfHeal: true}": true, "{selfHeal: true, enabled: true}": true, "{selfHeal: true, enabled: false}": false,
	} {
		assert.Equal(t, want, factsOf(t, "spec: {syncPolicy: {automated: "+automated+"}}").SelfHeals, automated)
	}
}

func TestDiff(t *testing.T) {
	const serverSideApply = "\nspec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}"
	compares := func(options string) string {
		return "metadata: {annotations: {argocd.argoproj.io/compare-options: '" + options + "'}}"
	}
	for app, want := range map[string]lifecycle.Diff{
		compares(""):                   lifecycle.DefaultDiff,
		compares("") + serverSideApply: lifecycle.ImpliedServerSideDiff,
		compares("IncludeMutationWebhook=true,ServerSideDiff=true"): lifecycle.ServerSideDiff,
		compares("ServerSideDiff=false") + serverSideApply:          lifecycle.ClientSideDiff,
	} {
		assert.Equal(t, want, factsOf(t, app).Diff, app)
	}
}

func TestAWorkflowsTTLFollowsItsPhase(t *testing.T) {
	for phase, want := range map[string]time.Duration{"Succeeded": time.Second, "Failed": 2 * time.Second, "Error": 3 * time.Second, "Running": 0} {
		w := Read(Workflow, object(t, "spec: {ttlStrategy: {secondsAfterSuccess: 1, secondsAfterFailure: 2, secondsAfterCompletion: 3}}\nstatus: {phase: "+phase+"}"))
		assert.Equal(t, want, w.TTL.Duration, phase)
	}
}

func TestApplicationOf(t *testing.T) {
	find := func(name string) ([]*App, error) {
		if name == "down" {
			return nil, errors.New("no answer")
		}
		if name == "twin" {
			return []*App{
				ReadApp(object(t, "metadata: {namespace: argocd}")),
				ReadApp(object(t, "metadata: {namespace: other}\noperation: {}\nstatus: {controllerNamespace: other}")),
			}, nil
		}
		if name != "shop" {
			return nil, nil
		}
		return []*App{ReadApp(object(t, "metadata: {namespace: argocd}")), ReadApp(object(t, "metadata: {namespace: team}"))}, nil
	}
	id := func(app, job string) string {
		return "annotations: {argocd.argoproj.io/tracking-id: '" + app + ":batch/Job:ns/" + job + "'}"
	}
	const label, method = "labels: {app.kubernetes.io/instance: shop}", "application.resourceTrackingMethod: "
	for _, c := range []struct {
		settings, metadata string
		want               lifecycle.Presence
	}{
		{"", id("shop", "a"), lifecycle.Found},
		{"", id("team_shop", "a"), lifecycle.Found},
		{"", id("other_shop", "a"), lifecycle.Gone},
		{"", id("twin", "a"), lifecycle.Unknown},
		{"", id("down", "a"), lifecycle.Unknown},
		{"", id("shop", "b") + ", " + label, lifecycle.Untracked},
		{"installationID: x", id("shop", "a"), lifecycle.Unknown},
		{"", label, lifecycle.Found},
		{method + "annotation", label, lifecycle.Untracked},
		{method + "annotation+label", id("gone", "a") + ", " + label, lifecycle.Gone},
		{method + "label", id("gone", "a") + ", " + label, lifecycle.Found},
		{method + "label", id("gone", "a"), lifecycle.Unknown},
		{"application.instanceLabelKey: app", "labels: {app: gone}", lifecycle.Unmatched},
	} {
		argo := ReadSettings(object(t, "metadata: {namespace: argocd}\ndata: {"+c.settings+"}"))
		app, _ := argo.ApplicationOf(Read(Job, object(t, "metadata: {namespace: ns, name: a, "+c.metadata+"}")), find)
		assert.Equal(t, c.want, app.Presence, "%s with %s", c.metadata, c.settings)
	}
}

func TestAParkedJobKeepsItsApplicationWhenTrackingChanges(t *testing.T) {
	argo := ReadSettings(object(t, "metadata: {namespace: argocd}\ndata: {application.resourceTrackingMethod: annotation}"))
	job := object(t, "metadata: {name: a, labels: {app.kubernetes.io/instance: shop}}\nspec: {ttlSecondsAfterFinished: 1900000001}")
	app, err := argo.ApplicationOf(Read(Job, job), func(name string) ([]*App, error) {
		return []*App{ReadApp(object(t, "metadata: {namespace: argocd, name: "+name+"}"))}, nil
	})
	require.NoError(t, err)
	assert.Equal(t, lifecycle.Found, app.Presence)
}

func TestAJobsOutcome(t *testing.T) {
	for conditions, want := range map[string]lifecycle.Outcome{
		``:                                      lifecycle.Running,
		`{type: Complete, status: "False"}`:     lifecycle.Running,
		`{type: Complete, status: "True"}`:      lifecycle.Succeeded,
		`{type: FailureTarget, status: "True"}`: lifecycle.Failing,
		`{type: Failed, status: "True"}, {type: FailureTarget, status: "True"}`: lifecycle.Failed,
	} {
		assert.Equal(t, want, Read(Job, object(t, "status: {conditions: ["+conditions+"]}")).Outcome, conditions)
	}
}

func TestIgnoresTTL(t *testing.T) {
	const key = "resource.customizations.ignoreDifferences."
	for data, want := range map[string]bool{
		key + "batch_Job: 'jsonPointers: [/spec/ttlSecondsAfterFinished]'":     true,
		key + "all: 'jqPathExpressions: [.spec.ttlSecondsAfterFinished]'":      true,
		key + "batch_Job: 'jsonPointers: [/spec/parallelism]'":                 false,
		key + "batch_CronJob: 'jsonPointers: [/spec/ttlSecondsAfterFinished]'": false,
	} {
		assert.Equal(t, want, ReadSettings(object(t, "data: {"+data+"}")).IgnoresTTL, data)
	}
}

func TestOtherHooksLeaveOutTheWatchedKinds(t *testing.T) {
	app := ReadApp(object(t, `status: {operationState: {syncResult: {resources: [
  {kind: Secret, namespace: shop, name: a, hookType: PreSync},
  {kind: Secret, namespace: shop, name: ordinary},
  {group: batch, kind: Job, namespace: shop, name: watched, hookType: PreSync}]}}}`))
	assert.Equal(t, []argocd.Resource{{Kind: "Secret", Namespace: "shop", Name: "a"}}, app.OtherHooks)
}

func TestReadAppLeavesItsInputWhole(t *testing.T) {
	const text = `status: {resources: [{kind: Secret, name: a}, {group: batch, kind: Job, name: b}]}`
	u := object(t, text)
	assert.Equal(t, []listedJob{{name: "b", listed: true}}, ReadApp(u).jobs)
	assert.Equal(t, object(t, text), u)
}

func TestAnUnreadableAppKeepsItsArgoCD(t *testing.T) {
	app := ReadApp(object(t, `status: {controllerNamespace: other, reconciledAt: yesterday}`))
	assert.Equal(t, "other", app.ControllerNamespace)
	assert.NotEqual(t, lifecycle.Found, app.facts.Presence)
}
