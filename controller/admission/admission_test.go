package admission_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

const (
	tracked   = `argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/seed"`
	hook      = "argocd.argoproj.io/hook: PreSync"
	parkedJob = "/spec/ttlSecondsAfterFinished=1900000030"
)

// A write is a request about shop/seed. By default, a person creates a Job with a
// TTL of 30 seconds.
type write struct {
	kind                        *workload.Kind
	operation                   admissionv1.Operation
	user                        string
	annotations, metadata, spec string
}

func (w write) request(t *testing.T) webhook.Request {
	kind := cmp.Or(w.kind, workload.Job)
	object, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{kind: %s, metadata: {name: seed, annotations: {%s}, %s}, spec: {%s}}",
		kind.Name, w.annotations, w.metadata, cmp.Or(w.spec, "ttlSecondsAfterFinished: 30")))
	require.NoError(t, err)

	var request webhook.Request
	request.Resource = metav1.GroupVersionResource(kind.Resource)
	request.Operation = cmp.Or(w.operation, admissionv1.Create)
	request.Namespace = "shop"
	request.UserInfo.Username = cmp.Or(w.user, "person")
	request.Object.Raw = object
	return request
}

func TestTheWebhookParks(t *testing.T) {
	const strategy = "ttlStrategy: {secondsAfterSuccess: 0, secondsAfterFailure: 1900000005}"
	for name, c := range map[string]struct {
		write
		want string
	}{
		"a tracked Job":          {write{annotations: tracked}, parkedJob},
		"a tracked Job, updated": {write{annotations: tracked, operation: admissionv1.Update}, parkedJob},
		"Argo CD's Job":          {write{user: "argocd"}, parkedJob},
		"a hook":                 {write{user: "argocd", annotations: hook}, parkedJob},
		"a Workflow hook": {
			write{user: "argocd", annotations: hook, kind: workload.Workflow, spec: strategy},
			"/spec/ttlStrategy/secondsAfterSuccess=1900000000",
		},

		"a person's Job":         {write{}, ""},
		"an ordinary Workflow":   {write{user: "argocd", kind: workload.Workflow, spec: strategy}, ""},
		"a hook, updated":        {write{user: "argocd", annotations: hook, operation: admissionv1.Update}, ""},
		"a protected hook":       {write{user: "argocd", annotations: hook, metadata: "finalizers: [argocd.argoproj.io/hook-finalizer]"}, ""},
		"an owned Job":           {write{annotations: tracked, metadata: "ownerReferences: [{name: nightly}]"}, ""},
		"a skipped Job":          {write{annotations: tracked + ", hookhealth.io/skip: 'true'"}, ""},
		"a copied ID":            {write{user: "argocd", annotations: `argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/other"`}, ""},
		"another installation's": {write{annotations: tracked + ", argocd.argoproj.io/installation-id: other"}, ""},
		"no TTL":                 {write{annotations: tracked, spec: "parallelism: 1"}, ""},
		"too long a TTL":         {write{annotations: tracked, spec: "ttlSecondsAfterFinished: 100000000"}, ""},
		"a mistyped TTL":         {write{annotations: tracked, spec: "ttlSecondsAfterFinished: soon"}, ""},
		"an unknown kind":        {write{user: "argocd", kind: &workload.Kind{Name: "Pod"}}, ""},
	} {
		response := admission.Scope{Users: []string{"argocd"}}.Handle(t.Context(), c.request(t))
		assert.True(t, response.Allowed, name)
		var got string
		for _, patch := range response.Patches {
			got += fmt.Sprintf("%s=%d", patch.Path, patch.Value)
		}
		assert.Equal(t, c.want, got, name)
	}
}

// The policies are pinned by the golden files of package manifests, and run in e2e.
func TestEverythingFailsOpen(t *testing.T) {
	objects := append(admission.Scope{CreateOnce: true}.Policies("v1", nil), admission.Scope{}.WebhookConfiguration("hookhealth", nil))
	for _, object := range objects {
		text, err := json.Marshal(object)
		require.NoError(t, err)
		if !strings.HasSuffix(object.GetObjectKind().GroupVersionKind().Kind, "Binding") {
			assert.Contains(t, string(text), `"failurePolicy":"Ignore"`)
		}
	}
}

func TestAnInstallationIDOutranksTheUser(t *testing.T) {
	scope := admission.Scope{Users: []string{"argocd"}, InstallationID: "ours"}
	for annotations, parks := range map[string]bool{
		tracked + ", argocd.argoproj.io/installation-id: ours":   true,
		tracked + ", argocd.argoproj.io/installation-id: theirs": false,
		tracked: false,
		"":      true, // Label tracking writes no ID.
	} {
		response := scope.Handle(t.Context(), write{user: "argocd", annotations: annotations}.request(t))
		assert.Equal(t, parks, len(response.Patches) > 0, annotations)
	}
}

// The e2e module holds the whole table, for the policy and the webhook alike.
func TestTheWebhookRefusesADouble(t *testing.T) {
	const deleteHook = tracked + ", argocd.argoproj.io/hook: PreDelete"
	cluster := fakecluster.New(t, "{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: seed, annotations: {"+deleteHook+"}}}")
	allowed := func(scope admission.Scope, w write) bool {
		return scope.Handler(cluster).Handle(t.Context(), w.request(t)).Allowed
	}
	once := admission.Scope{CreateOnce: true}

	assert.False(t, allowed(once, write{annotations: deleteHook}))
	assert.True(t, allowed(admission.Scope{}, write{annotations: deleteHook}), "it is switched off")
	assert.True(t, allowed(once, write{annotations: deleteHook, operation: admissionv1.Update}))
	assert.True(t, allowed(once, write{annotations: tracked + ", argocd.argoproj.io/hook: PostDelete"}))

	cluster.Fail("get", "jobs", errors.New("no answer"))
	assert.True(t, allowed(once, write{annotations: deleteHook}), "it fails open")
}
