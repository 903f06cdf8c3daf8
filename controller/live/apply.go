package live

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Apply carries a step out, if the object is still the version that was decided
// on. It reports whether that changed anything.
func (c Client) Apply(ctx context.Context, s Step) (changed bool, err error) {
	p := newPatch(s.object)
	switch s.Action {
	case lifecycle.Delete:
		return true, c.delete(ctx, s)
	case lifecycle.DeletePods:
		return c.deletePods(ctx, s.object)
	case lifecycle.Hold:
		p.annotate(lifecycle.HeldAnnotation, "true")
		p.addHookFinalizer()
	case lifecycle.Release:
		if s.Workload.Held {
			p.removeAnnotation(lifecycle.HeldAnnotation)
		}
		p.removeHookFinalizer()
	case lifecycle.Mark:
		p.mark()
	case lifecycle.Unmark:
		p.unmark()
	case lifecycle.Park:
		p.setTTL(workload.JobTTL, int64(s.Workload.TTL.Duration.Seconds())+lifecycle.ParkOffset)
	default:
		return false, nil
	}
	_, err = c.send(ctx, s.Workload.Key, p)
	return true, err
}

func (c Client) delete(ctx context.Context, s Step) error {
	w := s.Workload
	// Kubernetes deletes an expired Job in the foreground, by way of a finalizer.
	// A kept Job has no Pods to wait for, and that finalizer would never come off
	// if a webhook installed since then changes its template on every update.
	mayBeKept := !w.Hook.IsHook && w.Outcome == lifecycle.Succeeded
	propagation := metav1.DeletePropagationBackground
	if w.IsJob && !mayBeKept {
		propagation = metav1.DeletePropagationForeground
	}
	return c.resource(w.Key).Delete(ctx, w.Name, metav1.DeleteOptions{
		PropagationPolicy: &propagation,
		Preconditions:     &metav1.Preconditions{UID: &w.UID, ResourceVersion: new(s.object.GetResourceVersion())},
	})
}

// deletePods deletes the Pods that a Job owns and that have ended.
func (c Client) deletePods(ctx context.Context, job *unstructured.Unstructured) (deleted bool, err error) {
	selector, err := podSelector(job)
	if err != nil {
		return false, fmt.Errorf("read the selector: %w", err)
	}
	client := c.Cluster.Resource(pods).Namespace(job.GetNamespace())
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return false, err
	}
	for _, pod := range list.Items {
		phase, _, _ := unstructured.NestedString(pod.Object, "status", "phase")
		ended := phase == "Succeeded" || phase == "Failed"
		terminating := pod.GetDeletionTimestamp() != nil
		if !metav1.IsControlledBy(&pod, job) || !ended || terminating {
			continue
		}
		err := client.Delete(ctx, pod.GetName(), *metav1.NewPreconditionDeleteOptions(string(pod.GetUID())))
		if err != nil && !apierrors.IsNotFound(err) {
			return deleted, err
		}
		deleted = true
	}
	return deleted, nil
}

func podSelector(job *unstructured.Unstructured) (labels.Selector, error) {
	written, _, _ := unstructured.NestedMap(job.Object, "spec", "selector")
	var selector metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(written, &selector); err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&selector)
}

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
