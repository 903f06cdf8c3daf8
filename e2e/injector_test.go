package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// injectSidecar changes the template of every Job, as some injectors do.
func injectSidecar(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
		Patch: []byte(`[{"op": "add", "path": "/spec/template/spec/hostname", "value": "injected"}]`),
	}
	_ = json.NewEncoder(w).Encode(review) // The API server reports a broken answer.
}

// installInjector has a handler mutate the Jobs of one namespace, and returns once it does.
func installInjector(t *testing.T, c *cluster.Cluster, namespace string, handler http.HandlerFunc) cluster.Object {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	ca := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	webhook := c.Create(t, "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: injector-%[1]s}
webhooks:
  - name: sidecar.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {url: %[2]q, caBundle: %[3]s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    rules: [{operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}]`, namespace, server.URL, ca))
	cluster.Await(t, func() bool {
		probe := cluster.Parse(t, job{name: "probe"}.String())
		probe.SetNamespace(namespace)
		err := c.Client.Create(t.Context(), probe, client.DryRunAll)
		return err != nil || strings.Contains(fmt.Sprint(probe.Object["spec"]), "injected")
	}, "the webhook to act")
	return webhook
}
