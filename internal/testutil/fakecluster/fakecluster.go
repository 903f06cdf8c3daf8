// Package fakecluster builds client-go's fakes from YAML, for quick tests. A fake
// checks no precondition and runs no admission, so e2e is the judge of those.
package fakecluster

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/yaml"
)

// Object reads one object.
func Object(t testing.TB, text string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), u), text)
	return u
}

// Objects reads objects from texts, each of which may hold several documents.
func Objects(t testing.TB, texts ...string) []*unstructured.Unstructured {
	t.Helper()
	var objects []*unstructured.Unstructured
	for _, text := range texts {
		for document := range strings.SplitSeq(text, "\n---\n") {
			objects = append(objects, Object(t, document))
		}
	}
	return objects
}

const admissionGroup = "admissionregistration.k8s.io"

// listKinds has every resource that hookhealth lists.
var listKinds = map[schema.GroupVersionResource]string{
	{Version: "v1", Resource: "configmaps"}:                               "ConfigMapList",
	{Version: "v1", Resource: "namespaces"}:                               "NamespaceList",
	{Version: "v1", Resource: "pods"}:                                     "PodList",
	{Group: "batch", Version: "v1", Resource: "jobs"}:                     "JobList",
	{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}:     "LeaseList",
	{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}: "ApplicationList",
	{Group: "argoproj.io", Version: "v1alpha1", Resource: "appprojects"}:  "AppProjectList",
	{Group: "argoproj.io", Version: "v1alpha1", Resource: "workflows"}:    "WorkflowList",

	{Group: admissionGroup, Version: "v1", Resource: "mutatingwebhookconfigurations"}:         "WebhookList",
	{Group: admissionGroup, Version: "v1", Resource: "mutatingadmissionpolicies"}:             "PolicyList",
	{Group: admissionGroup, Version: "v1beta1", Resource: "mutatingadmissionpolicies"}:        "PolicyList",
	{Group: admissionGroup, Version: "v1alpha1", Resource: "mutatingadmissionpolicies"}:       "PolicyList",
	{Group: admissionGroup, Version: "v1", Resource: "mutatingadmissionpolicybindings"}:       "BindingList",
	{Group: admissionGroup, Version: "v1beta1", Resource: "mutatingadmissionpolicybindings"}:  "BindingList",
	{Group: admissionGroup, Version: "v1alpha1", Resource: "mutatingadmissionpolicybindings"}: "BindingList",
}

// A Cluster is a dynamic client and the objects behind it.
type Cluster struct{ *fake.FakeDynamicClient }

// New returns a cluster that holds the objects in texts.
func New(t testing.TB, texts ...string) Cluster {
	t.Helper()
	var objects []runtime.Object
	for _, u := range Objects(t, texts...) {
		objects = append(objects, u)
	}
	c := Cluster{fake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), listKinds, objects...)}
	c.PrependReactor("list", "*", c.listByName)
	return c
}

// listByName honours a field selector, which the fake itself ignores.
func (c Cluster) listByName(action clienttesting.Action) (bool, runtime.Object, error) {
	_, result, err := clienttesting.ObjectReaction(c.Tracker())(action)
	if err != nil {
		return true, nil, err
	}
	selector := action.(clienttesting.ListAction).GetListRestrictions().Fields
	list := result.(*unstructured.UnstructuredList)
	list.Items = slices.DeleteFunc(list.Items, func(u unstructured.Unstructured) bool {
		return !selector.Matches(fields.Set{"metadata.name": u.GetName()})
	})
	return true, list, nil
}

// Fail makes every such request fail. Either the verb or the resource may be "*".
func (c Cluster) Fail(verb, resource string, err error) {
	c.PrependReactor(verb, resource, func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, err })
}

// Writes describes each patch and delete so far, as "verb resource/name details".
func (c Cluster) Writes() []string {
	var writes []string
	for _, action := range c.Actions() {
		switch a := action.(type) {
		case clienttesting.PatchActionImpl:
			writes = append(writes, "patch "+a.Resource.Resource+"/"+a.Name+" "+string(a.Patch))
		case clienttesting.DeleteActionImpl:
			writes = append(writes, "delete "+a.Resource.Resource+"/"+a.Name+describeDelete(a))
		}
	}
	return writes
}

func describeDelete(action clienttesting.DeleteActionImpl) string {
	options := action.DeleteOptions
	var text string
	if options.PropagationPolicy != nil {
		text += " " + string(*options.PropagationPolicy)
	}
	if options.Preconditions != nil {
		text += " if uid=" + string(*options.Preconditions.UID)
	}
	if options.Preconditions != nil && options.Preconditions.ResourceVersion != nil {
		text += " version=" + *options.Preconditions.ResourceVersion
	}
	return text
}

// Serve starts an API server that has one answer for each path, and returns the
// path of its kubeconfig. An answer is YAML, or a status code, or else plain text.
// Any other path is not found.
func Serve(t testing.TB, answers map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, found := answers[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		if code, err := strconv.Atoi(answer); err == nil {
			http.Error(w, http.StatusText(code), code)
			return
		}
		if body, err := yaml.YAMLToJSON([]byte(answer)); err == nil && body[0] == '{' {
			w.Header().Set("Content-Type", "application/json")
			answer = string(body)
		}
		_, _ = io.WriteString(w, answer) // The client reports a broken answer.
	}))
	t.Cleanup(server.Close)

	const kubeconfig = `{current-context: fake, contexts: [{name: fake, context: {cluster: fake}}],
  clusters: [{name: fake, cluster: {server: %q}}]}`
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, fmt.Appendf([]byte("---\n"), kubeconfig, server.URL), 0o600))
	return path
}
