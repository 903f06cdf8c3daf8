package doctor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	typedfake "k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	metadatafake "k8s.io/client-go/metadata/fake"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
	"github.com/hookhealth/hookhealth/internal/testutil/golden"
)

const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: argocd, name: argocd-cm}}"

// A patient is a fake cluster, seen through each of doctor's clients.
type patient struct {
	fakecluster.Cluster
	Options
	clients clients
}

func newPatient(t *testing.T, texts ...string) *patient {
	typed := typedfake.NewClientset()
	served := func(resource, kind string) metav1.APIResource {
		return metav1.APIResource{Name: resource, Kind: kind, Namespaced: true, Verbs: []string{"list", "patch"}}
	}
	typed.Resources = []*metav1.APIResourceList{
		{GroupVersion: "v1", APIResources: []metav1.APIResource{served("secrets", "Secret"), served("pods", "Pod")}},
		{GroupVersion: "batch/v1", APIResources: []metav1.APIResource{served("jobs", "Job")}},
		{GroupVersion: "apps/v1", APIResources: []metav1.APIResource{served("deployments", "Deployment")}},
		{GroupVersion: "argoproj.io/v1alpha1", APIResources: []metav1.APIResource{
			served("workflows", "Workflow"), served("applications", "Application"),
		}},
	}
	var partials []runtime.Object
	for _, u := range fakecluster.Objects(t, texts...) {
		partial := &metav1.PartialObjectMetadata{}
		require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, partial))
		partials = append(partials, partial)
		object, err := scheme.Scheme.New(u.GroupVersionKind())
		if err == nil {
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, object))
			require.NoError(t, typed.Tracker().Add(object))
		}
	}
	partialScheme := metadatafake.NewTestScheme()
	require.NoError(t, metav1.AddMetaToScheme(partialScheme))

	cluster := fakecluster.New(t, texts...)
	return &patient{
		Cluster: cluster,
		Options: Options{
			Cluster:         &rest.Config{Host: "https://here.example.com"},
			ArgoCDNamespace: "argocd",
			Bundle:          &generator.Bundle{},
			Lint:            func(string, io.Reader) ([]finding.Finding, error) { return nil, nil },
		},
		clients: clients{
			live:     live.Client{Cluster: cluster, Hub: cluster},
			typed:    typed,
			typedHub: typed,
			metadata: metadatafake.NewSimpleMetadataClient(partialScheme, partials...),
		},
	}
}

var ages = regexp.MustCompile(`for \d+h\d+m\d+s`)

// diagnosis returns the findings as text, with each age left out.
func (p *patient) diagnosis(t *testing.T) string {
	findings, err := examine(t.Context(), p.Options, p.clients)
	require.NoError(t, err)
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%s: %s: %s [%s]\n  fix: %s\n", f.Object, string(f.Severity), f.Message, f.Rule, f.Fix)
	}
	return ages.ReplaceAllString(text.String(), "for AGE")
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// Each YAML file in testdata is a cluster, and has its findings beside it.
func TestFindings(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := newPatient(t, configMap, read(t, path))
			golden.Check(t, strings.TrimSuffix(path, ".yaml")+".txt", p.diagnosis(t))
			assert.Empty(t, p.Writes(), "it changes nothing without --fix")
		})
	}
}

func TestKeepingEveryJob(t *testing.T) {
	p := newPatient(t, configMap, read(t, "testdata/keeping.yaml"))
	p.Policy.KeepJobs = lifecycle.KeepAlways
	golden.Check(t, "testdata/keeping-always.txt", p.diagnosis(t))
}

func TestInstallingIsAdvisedOnlyWithoutAController(t *testing.T) {
	const install = "install hookhealth's controller"
	running := read(t, "testdata/ttl.yaml")
	assert.NotContains(t, newPatient(t, configMap, running).diagnosis(t), install)

	unknown := newPatient(t, configMap, running)
	unknown.Fail("list", "leases", errors.New("denied"))
	assert.NotContains(t, unknown.diagnosis(t), install)

	stopped := strings.Replace(running, `renewTime: "2999`, `renewTime: "2020`, 1)
	text := newPatient(t, configMap, stopped).diagnosis(t)
	assert.Regexp(t, `Job/shop/seed: warning: .*\n  fix: `+install, text)
	assert.Regexp(t, `Job/shop/swept: warning: .*\n  fix: add Force=true .*, and `+install, text)
}

func TestHookhealthIsBlamedOnlyForAJobThatItKeeps(t *testing.T) {
	expired := read(t, "testdata/failures.yaml")
	young := strings.Replace(expired, `lastTransitionTime: "2020`, `lastTransitionTime: "2999`, 1)
	for _, c := range []struct {
		cluster string
		keep    lifecycle.KeepJobs
		want    string
	}{
		{expired, lifecycle.KeepAlways, "hookhealth keeps it"},
		{expired, lifecycle.KeepSafe, "it has outlived its parked TTL"},
		{young, lifecycle.KeepAlways, "its TTL has not passed, so Argo CD fails on it without hookhealth too"},
		{young, lifecycle.KeepSafe, "its TTL has not passed, so Argo CD fails on it without hookhealth too"},
	} {
		p := newPatient(t, configMap, c.cluster)
		p.Policy.KeepJobs = c.keep
		assert.Contains(t, p.diagnosis(t), "argocd/kept because this Job's spec cannot be updated, and "+c.want+";")
	}
}

func TestWhatCannotBeReadIsSaid(t *testing.T) {
	for resource, want := range map[string]string{"pods": "Pods", "events": "Events"} {
		p := newPatient(t, configMap, read(t, "testdata/pods.yaml"))
		refuse := func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, errors.New("denied") }
		p.clients.typed.(*typedfake.Clientset).PrependReactor("list", resource, refuse)
		assert.Contains(t, p.diagnosis(t),
			"no-account: note: it has not finished, and its "+want+" could not be read, since the request failed: denied [not-examined]")
	}
}

func TestFixReleasesOnlyLeaks(t *testing.T) {
	p := newPatient(t, configMap, read(t, "testdata/finalizers.yaml"))
	p.Fix = true
	assert.Contains(t, p.diagnosis(t), "Job/shop/leaked: note: released: ")
	const release = ` {"metadata":{"finalizers":[],"resourceVersion":""}}`
	assert.ElementsMatch(t, []string{"patch jobs/leaked" + release, "patch secrets/leaked" + release}, p.Writes())
}

func TestASpoiltReleaseNamesTheWebhook(t *testing.T) {
	p := newPatient(t, configMap, read(t, "testdata/finalizers.yaml"), `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: injector}
webhooks:
  - {name: sidecar.example.com, rules: [{operations: ["*"], apiGroups: [batch], resources: ["*/*"]}]}
  - {name: pods.example.com, rules: [{operations: [UPDATE], apiGroups: [""], resources: [pods]}]}`)
	p.Fix = true
	immutable := field.Invalid(field.NewPath("spec", "template"), "a long template", "field is immutable")
	p.Fail("patch", "jobs", apierrors.NewInvalid(schema.GroupKind{Kind: "Job"}, "leaked", field.ErrorList{immutable}))
	assert.Regexp(t, `failed: spec.template: field is immutable\. .*: injector/sidecar.example.com \[`, p.diagnosis(t))
}

func TestOurOwnWebhookIsNoSuspect(t *testing.T) {
	configuration := func(name string) string {
		return `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: ` + name + `}
webhooks: [{name: jobs.example.com, rules: [{operations: [UPDATE], apiGroups: [batch], resources: [jobs]}]}]`
	}
	p := newPatient(t, configMap, read(t, "testdata/finalizers.yaml"),
		configuration("hookhealth"), configuration("hookhealth.team-a"), configuration("hookhealth-extras"))
	p.Fix = true
	p.Fail("patch", "jobs", apierrors.NewInvalid(schema.GroupKind{Kind: "Job"}, "leaked", nil))
	assert.Contains(t, p.diagnosis(t), "updates of this kind: hookhealth-extras/jobs.example.com [")
}

func TestTheBundleIsCompared(t *testing.T) {
	p := newPatient(t, `
apiVersion: v1
kind: ConfigMap
metadata: {namespace: argocd, name: argocd-cm}
data:
  resource.customizations.health.batch_Job: |
    -- Generated by hookhealth; do not edit. Checksum f72ea983
    return {status = "Healthy", message = ""}`)
	var err error
	p.Bundle, err = generator.NewBundle(health.Builtin())
	require.NoError(t, err)
	p.Lint = func(name string, _ io.Reader) ([]finding.Finding, error) {
		f := finding.Finding{Object: name, Severity: finding.Note, Rule: "any", Message: "from lint", Fix: "none"}
		return []finding.Finding{f}, nil
	}
	golden.Check(t, "testdata/bundle.txt", p.diagnosis(t))
}

func TestWithoutArgoCDNothingIsJudged(t *testing.T) {
	p := newPatient(t)
	_, err := examine(t.Context(), p.Options, p.clients)
	require.ErrorContains(t, err, "no argocd-cm in the namespace argocd")

	for want, cause := range map[string]error{
		"the cluster has no Application CRD": apierrors.NewNotFound(schema.GroupResource{}, ""),
		"read Applications: no answer":       errors.New("no answer"),
	} {
		p = newPatient(t, configMap)
		p.Fail("list", "applications", cause)
		_, err = examine(t.Context(), p.Options, p.clients)
		assert.ErrorContains(t, err, want)
	}
}

func TestASpentMarkThatTheChecksPassOverNeedsNoController(t *testing.T) {
	const hook = `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop, uid: "7", annotations: {
  argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/migrate", hookhealth.io/spent: "7"%s}}}`
	lapsed := fmt.Sprintf(", %s: HookFailed", lifecycle.SpentPolicyAnnotation)
	assert.Contains(t, newPatient(t, configMap, fmt.Sprintf(hook, "")).diagnosis(t), "[untended]")
	assert.NotContains(t, newPatient(t, configMap, fmt.Sprintf(hook, lapsed)).diagnosis(t), "[untended]")
}
