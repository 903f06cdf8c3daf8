package live

import (
	"context"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A patch is a JSON merge patch to the version of an object that was read. Its
// methods are all the changes that hookhealth ever makes.
type patch struct {
	object *unstructured.Unstructured
	body   map[string]any
}

func newPatch(object *unstructured.Unstructured) patch {
	p := patch{object: object, body: map[string]any{}}
	// With this field, the server answers Conflict if the object has changed.
	p.set(object.GetResourceVersion(), "metadata", "resourceVersion")
	return p
}

func (p patch) annotate(key, value string) { p.set(value, "metadata", "annotations", key) }

func (p patch) removeAnnotation(key string) { p.set(nil, "metadata", "annotations", key) }

func (p patch) mark() {
	p.annotate(lifecycle.SpentAnnotation, string(p.object.GetUID()))
	p.annotate(lifecycle.SpentPolicyAnnotation, workload.SpentPolicy(p.object.GetAnnotations()))
}

func (p patch) unmark() {
	p.removeAnnotation(lifecycle.SpentAnnotation)
	p.removeAnnotation(lifecycle.SpentPolicyAnnotation)
}

func (p patch) addHookFinalizer() {
	p.set(append(p.object.GetFinalizers(), argocd.HookFinalizer), "metadata", "finalizers")
}

func (p patch) removeHookFinalizer() {
	isHookFinalizer := func(finalizer string) bool { return finalizer == argocd.HookFinalizer }
	p.set(slices.DeleteFunc(p.object.GetFinalizers(), isHookFinalizer), "metadata", "finalizers")
}

func (p patch) setTTL(path workload.Path, seconds int64) { p.set(seconds, path...) }

func (p patch) set(value any, path ...string) {
	parent := p.body
	for _, name := range path[:len(path)-1] {
		child, ok := parent[name].(map[string]any)
		if !ok {
			child = map[string]any{}
			parent[name] = child
		}
		parent = child
	}
	parent[path[len(path)-1]] = value
}

// send returns the object as the server stored it.
func (c Client) send(ctx context.Context, key workload.Key, p patch) (*unstructured.Unstructured, error) {
	body, err := json.Marshal(p.body)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: admission.Name}
	return c.resource(key).Patch(ctx, key.Name, types.MergePatchType, body, options)
}
