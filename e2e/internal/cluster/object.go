package cluster

import (
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// An Object is a name in a cluster. Each method reads it afresh.
type Object struct {
	t                testing.TB
	client           client.Client
	apiVersion, kind string
	Namespace, Name  string
}

// Object names an object, which need not exist.
func (c *Cluster) Object(t testing.TB, apiVersion, kind, namespace, name string) Object {
	return Object{t, c.Client, apiVersion, kind, namespace, name}
}

// Parse reads one object from YAML.
func Parse(t testing.TB, text string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), u), text)
	return u
}

// Create creates an object from YAML.
func (c *Cluster) Create(t testing.TB, namespace, text string) Object {
	t.Helper()
	u := Parse(t, text)
	u.SetNamespace(namespace)
	require.NoError(t, c.Client.Create(t.Context(), u))
	return c.Object(t, u.GetAPIVersion(), u.GetKind(), namespace, u.GetName())
}

func (o Object) blank() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": o.apiVersion, "kind": o.kind, "metadata": map[string]any{"namespace": o.Namespace, "name": o.Name},
	}}
}

// Get returns the object, or an empty one if it does not exist.
func (o Object) Get() *unstructured.Unstructured {
	o.t.Helper()
	u := o.blank()
	err := o.client.Get(o.t.Context(), client.ObjectKeyFromObject(u), u)
	if apierrors.IsNotFound(err) {
		return &unstructured.Unstructured{}
	}
	require.NoError(o.t, err)
	return u
}

// Exists reports whether the object exists.
func (o Object) Exists() bool { return o.Get().Object != nil }

// Gone reports whether it does not.
func (o Object) Gone() bool { return !o.Exists() }

// Field returns a field, or nil.
func (o Object) Field(path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Get().Object, path...)
	return value
}

// Has returns a condition: that the field at path equals want.
func (o Object) Has(want any, path ...string) func() bool {
	return func() bool { return o.Field(path...) == want }
}

// TryPatch sends a merge patch, written as YAML.
func (o Object) TryPatch(patch string) error {
	o.t.Helper()
	body, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(o.t, err)
	return o.client.Patch(o.t.Context(), o.blank(), client.RawPatch(types.MergePatchType, body))
}

// Patch is TryPatch for a patch that must succeed.
func (o Object) Patch(patch string) {
	o.t.Helper()
	require.NoError(o.t, o.TryPatch(patch))
}

// Delete asks for the object to be deleted, and does not wait.
func (o Object) Delete() {
	o.t.Helper()
	require.NoError(o.t, client.IgnoreNotFound(o.client.Delete(o.t.Context(), o.blank(), client.PropagationPolicy("Background"))))
}
