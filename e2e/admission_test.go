package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// A request is written in the namespace "in", by an administrator unless it says.
type request struct {
	object    string
	byArgoCD  bool
	update    bool // of the same object, stored without a TTL
	namespace string
	parked    int // how many fields
}

func requests() map[string]request {
	own := trackedBy("app", "in", "a")
	with := func(ttl, annotations, metadata string) string {
		return job{name: "a", command: "sleep", ttl: ttl, annotations: annotations, metadata: metadata}.String()
	}
	generated := func(id string) string {
		return strings.Replace(with("30", preSync+", "+trackedBy("app", "in", id), ""), "name: a,", "generateName: a-,", 1)
	}
	const all = "{secondsAfterCompletion: 0, secondsAfterSuccess: 1, secondsAfterFailure: 2}"
	return map[string]request{
		"tracked":              {object: with("30", own, ""), parked: 1},
		"tracked, updated":     {object: with("30", own, ""), update: true, parked: 1},
		"by Argo CD":           {object: with("0", "", ""), byArgoCD: true, parked: 1},
		"the longest TTL":      {object: with("99999999", own, ""), parked: 1},
		"a Skip annotation":    {object: with("30", own+", argocd.argoproj.io/hook: Skip", ""), update: true, parked: 1},
		"hook":                 {object: with("30", own+", "+preSync, ""), parked: 1},
		"generated name":       {object: generated(""), parked: 1},
		"Argo CD's own ID":     {object: with("30", own+", argocd.argoproj.io/installation-id: x", ""), byArgoCD: true, parked: 1},
		"Workflow hook":        {object: workflow(preSync, all), byArgoCD: true, parked: 3},
		"Workflow, one field":  {object: workflow("helm.sh/hook: post-delete", "{secondsAfterFailure: 5}"), byArgoCD: true, parked: 1},
		"Workflow, a null":     {object: workflow(preSync, "{secondsAfterSuccess: null, secondsAfterFailure: 5}"), byArgoCD: true, parked: 1},
		"no TTL":               {object: with("", own, "")},
		"too long":             {object: with("100000000", own, "")},
		"parked already":       {object: with("1900000030", own, "")},
		"nobody's":             {object: with("30", "", "labels: {app.kubernetes.io/instance: app}")},
		"a copied ID":          {object: with("30", trackedBy("app", "in", "b"), ""), byArgoCD: true},
		"a copied namespace":   {object: with("30", trackedBy("app", "other", "a"), "")},
		"generated, copied":    {object: generated("b")},
		"no name in the ID":    {object: with("30", trackedBy("app", "in", ""), "")},
		"a broken ID":          {object: with("30", "argocd.argoproj.io/tracking-id: nonsense", ""), byArgoCD: true},
		"another installation": {object: with("30", own+", argocd.argoproj.io/installation-id: x", "")},
		"skipped":              {object: with("30", own+`, hookhealth.io/skip: "true"`, "")},
		"owned":                {object: with("30", own, "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]")},
		"hook, finalized":      {object: with("30", own+", "+preSync, finalized)},
		"hook, updated":        {object: with("30", own+", helm.sh/hook: pre-install", ""), update: true},
		"Skip, a delete hook":  {object: with("30", own+", argocd.argoproj.io/hook: Skip, helm.sh/hook: post-delete", ""), update: true},
		"not selected":         {object: with("30", "", ""), byArgoCD: true, namespace: "out"},
		"ordinary Workflow":    {object: workflow("", all), byArgoCD: true},
		"Workflow, no TTL":     {object: workflow(preSync, "null"), byArgoCD: true},
		"Workflow, no number":  {object: workflow(preSync, "{secondsAfterSuccess: soon, secondsAfterFailure: 5}"), byArgoCD: true},
		"Workflow, no mapping": {object: workflow(preSync, "[5]"), byArgoCD: true},
	}
}

func policyAndWebhookAgree(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: in, labels: {team: test}}}")
	c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: out}}")
	asArgoCD := clientOf(t, c, cluster.ArgoCDUser)

	admit := func(r request) (sent, got *unstructured.Unstructured) {
		sent = cluster.Parse(t, r.object)
		sent.SetNamespace(cmp.Or(r.namespace, "in"))
		got, writer := sent.DeepCopy(), c.Client
		if r.byArgoCD {
			writer = asArgoCD
		}
		if !r.update {
			require.NoError(t, writer.Create(t.Context(), got, client.DryRunAll))
			return sent, got
		}
		unstructured.RemoveNestedField(got.Object, "spec", "ttlSecondsAfterFinished")
		require.NoError(t, writer.Create(t.Context(), got))
		stored := c.Object(t, "batch/v1", "Job", "in", "a")
		stored.Patch("spec: {ttlSecondsAfterFinished: 30}")
		got = stored.Get()
		stored.Delete()
		cluster.Await(t, stored.Gone, "the Job to go")
		return sent, got
	}
	// The TTLs, and the annotations to show that nothing else was touched.
	answers := func(parksWorkflows bool) map[string]string {
		answers := map[string]string{}
		for name, r := range requests() {
			sent, got := admit(r)
			want, isJob := ttls(sent), sent.GetKind() == "Job"
			for field, value := range want {
				if seconds, ok := value.(int64); ok && r.parked > 0 && (isJob || parksWorkflows) {
					want[field] = seconds + parked
				}
			}
			assert.Equal(t, want, ttls(got), name)
			assert.True(t, r.parked == 0 || len(want) == r.parked, name)
			if isJob {
				answers[name] = fmt.Sprint(ttls(got), got.GetAnnotations(), got.GetFinalizers())
			}
		}
		return answers
	}

	c.Apply(t, manifests(t, byPolicy("--namespace-selector=team=test")...))
	awaitAdmission(t, c, true)
	ofPolicy := answers(false)
	removeAdmission(t, c)

	installWithWebhook(t, c, "--namespace-selector=team=test")
	assert.Equal(t, ofPolicy, answers(true))
}

// For some seconds after it starts, an API server has no schema for a CRD, and refuses
// any object of that kind that reaches a policy's mutations.
func restartBlocksNoWrite(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	namespace, asArgoCD := c.NewNamespace(t), clientOf(t, c, cluster.ArgoCDUser)
	writeAll := func() {
		for _, manifest := range []string{workflow(preSync, "{secondsAfterSuccess: 5}"), seed.String()} {
			assert.NoError(t, tryCreate(t, asArgoCD, namespace, manifest, client.DryRunAll))
		}
	}

	// Both forms are in force at once, which spares a restart.
	c.Apply(t, manifests(t, byPolicy("--namespace=other")...))
	awaitAdmission(t, c, true)
	service := newService(t)
	c.Apply(t, service.into(t, manifests(t)))
	runReplica(t, c, home, service.flags()...) // A new API server refuses it for a moment.
	service.mount(t, c, home)
	cluster.Await(t, func() bool {
		hook := cluster.Parse(t, workflow(preSync, "{secondsAfterSuccess: 5}"))
		hook.SetNamespace(namespace)
		require.NoError(t, asArgoCD.Create(t.Context(), hook, client.DryRunAll))
		return ttls(hook)["secondsAfterSuccess"] == int64(parked+5)
	}, "the webhook")

	writeAll() // so that the client has no discovery left to do
	c.RestartAPIServer(t)
	writeAll()
}

// Whoever can change a webhook's rules can read every Secret that is written.
func webhookIsConfined(t *testing.T, argo *cluster.ArgoCD) {
	asHookhealth := clientOf(t, argo.Cluster, "system:serviceaccount:hookhealth:hookhealth")
	var configuration admissionregistrationv1.MutatingWebhookConfiguration
	require.NoError(t, asHookhealth.Get(t.Context(), client.ObjectKey{Name: "hookhealth"}, &configuration))
	require.NotEmpty(t, configuration.Webhooks[0].ClientConfig.CABundle)
	configuration.Webhooks[0].Rules[0].Resources = []string{"secrets"}
	assert.ErrorContains(t, asHookhealth.Update(t.Context(), &configuration, client.DryRunAll), "may change only the CA")
}

func ttls(u *unstructured.Unstructured) map[string]any {
	if seconds, ok, _ := unstructured.NestedInt64(u.Object, "spec", "ttlSecondsAfterFinished"); ok {
		return map[string]any{"ttlSecondsAfterFinished": seconds}
	}
	strategy, _, _ := unstructured.NestedMap(u.Object, "spec", "ttlStrategy")
	maps.DeleteFunc(strategy, func(_ string, value any) bool { return value == nil })
	return strategy
}
