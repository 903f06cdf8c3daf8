package tend

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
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
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]lifecycle.Operation{
		"status: {operationState: {phase: Failed, " + times + "}}":                 {Started: at, Finished: at},
		"operation: {}\nstatus: {operationState: {phase: Failed, " + times + "}}":  {InFlight: true},
		"operation: {}\nstatus: {operationState: {phase: Running, " + times + "}}": {InFlight: true, BetweenRetries: true, Started: at, Finished: at},
		"status: {operationState: {phase: Terminating}}":                           {InFlight: true},
	} {
		assert.Equal(t, want, ReadApp(object(t, text)).facts.Operation, text)
	}
}

func TestAComparisonErrorNamesOnlyItsOwnJob(t *testing.T) {
	app := ReadApp(object(t, `status: {conditions: [{type: ComparisonError, message: 'CronJob/nightly; Job.batch "seed-2" is invalid'}]}`))
	for name, want := range map[string]bool{"seed-2": true, "seed": false, "nightly": false} {
		assert.Equal(t, want, app.about(ReadWorkload(Job, object(t, "metadata: {name: "+name+"}")), &ArgoCD{}).Differs, name)
	}
}

func TestAWorkflowsTTLFollowsItsPhase(t *testing.T) {
	for phase, want := range map[string]time.Duration{"Succeeded": time.Second, "Failed": 2 * time.Second, "Error": 3 * time.Second, "Running": 0} {
		w := ReadWorkload(Workflow, object(t, "spec: {ttlStrategy: {secondsAfterSuccess: 1, secondsAfterFailure: 2, secondsAfterCompletion: 3}}\nstatus: {phase: "+phase+"}"))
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
		{"application.instanceLabelKey: app", "labels: {app: gone}", lifecycle.Unmatched},
	} {
		argo := ReadArgoCD(object(t, "metadata: {namespace: argocd}\ndata: {"+c.settings+"}"))
		app, _ := argo.ApplicationOf(ReadWorkload(Job, object(t, "metadata: {namespace: ns, name: a, "+c.metadata+"}")), find)
		assert.Equal(t, c.want, app.Presence, "%s with %s", c.metadata, c.settings)
	}
}
