package tend

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kfields "k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
)

// Live decides and acts on what the API servers say now, never on a cache.
type Live struct {
	// Cluster has the Jobs and Workflows, and Hub the Applications. They are
	// often the same.
	Cluster, Hub dynamic.Interface
	Policy       lifecycle.Policy
	// FinalizerOnly leaves marks and TTLs out of each decision.
	FinalizerOnly bool
}

// A Step is a decision about one version of an object.
type Step struct {
	lifecycle.Decision
	Workload *Workload

	object *unstructured.Unstructured
}

// Decide reads an object and then its Application. The order matters: an
// Application that is idle after a hook was seen has finished with that hook,
// and one that was idle before may have started it since.
func (l Live) Decide(ctx context.Context, argo *ArgoCD, key Key) (Step, error) {
	u, err := l.Cluster.Resource(key.Kind.Resource).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
	if err != nil {
		return Step{}, err
	}
	w := ReadWorkload(key.Kind, u)
	app, err := argo.ApplicationOf(w, func(name string) ([]*App, error) { return l.findApps(ctx, name) })
	if err != nil {
		err = &HubError{err}
	}
	policy := l.Policy
	if l.FinalizerOnly {
		policy.StaleGuard, w.WantsGuard, w.Spent, w.TTL = false, false, false, lifecycle.TTL{}
	}
	policy.HoldDeleteHooks = policy.HoldDeleteHooks && !key.Kind.IsOther() // nothing would see it end
	return Step{Decision: lifecycle.Decide(w.Object, app, policy, time.Now()), Workload: w, object: u}, err
}

// A HubError is a failure to read Applications. It does not wrap its cause, so
// that a missing CRD can never pass for a missing object.
type HubError struct{ cause error }

func (e *HubError) Error() string { return "read Applications: " + e.cause.Error() }

// findApps lists, since only a list tells a missing object from a missing CRD.
func (l Live) findApps(ctx context.Context, name string) ([]*App, error) {
	list, err := l.Hub.Resource(Applications).List(ctx, metav1.ListOptions{
		FieldSelector: kfields.OneTermEqualSelector("metadata.name", name).String(),
	})
	if err != nil {
		return nil, err
	}
	apps := make([]*App, len(list.Items))
	for i := range list.Items {
		apps[i] = ReadApp(&list.Items[i])
	}
	return apps, nil
}

// Apply carries a step out, if the object is still the version that was decided
// on. It reports whether that changed anything.
func (l Live) Apply(ctx context.Context, s Step) (changed bool, err error) {
	u := s.object
	annotate := func(key string, value any) fields { return fields{"annotations": fields{key: value}} }
	metadata, spec := fields{}, fields(nil)
	switch s.Action {
	case lifecycle.Delete:
		return true, l.delete(ctx, s)
	case lifecycle.DeletePods:
		return l.deletePods(ctx, u)
	case lifecycle.Hold:
		metadata = annotate(lifecycle.HeldAnnotation, "true")
		metadata["finalizers"] = append(u.GetFinalizers(), argocd.HookFinalizer)
	case lifecycle.Release:
		if s.Workload.Held {
			metadata = annotate(lifecycle.HeldAnnotation, nil)
		}
		metadata["finalizers"] = withoutHookFinalizer(u)
	case lifecycle.Mark:
		metadata = annotate(lifecycle.SpentAnnotation, u.GetUID())
	case lifecycle.Unmark:
		metadata = annotate(lifecycle.SpentAnnotation, nil)
	case lifecycle.Park:
		spec = fields{Job.TTLFields[0][1]: int64(s.Workload.TTL.Duration.Seconds()) + lifecycle.ParkOffset}
	default:
		return false, nil
	}
	_, err = l.patch(ctx, s.Workload.Kind, u, metadata, spec)
	return true, err
}

func withoutHookFinalizer(u *unstructured.Unstructured) []string {
	return slices.DeleteFunc(u.GetFinalizers(), func(f string) bool { return f == argocd.HookFinalizer })
}

func (l Live) patch(ctx context.Context, kind *Kind, u *unstructured.Unstructured, metadata, spec fields) (*unstructured.Unstructured, error) {
	metadata["resourceVersion"] = u.GetResourceVersion()
	patch := fields{"metadata": metadata}
	if spec != nil {
		patch["spec"] = spec
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return l.Cluster.Resource(kind.Resource).Namespace(u.GetNamespace()).
		Patch(ctx, u.GetName(), types.MergePatchType, body, metav1.PatchOptions{FieldManager: "hookhealth"})
}

// delete uses the propagation that each kind's own TTL controller does.
func (l Live) delete(ctx context.Context, s Step) error {
	w, propagation := s.Workload, metav1.DeletePropagationBackground
	if w.IsJob {
		propagation = metav1.DeletePropagationForeground
	}
	return l.Cluster.Resource(w.Kind.Resource).Namespace(w.Namespace).Delete(ctx, w.Name, metav1.DeleteOptions{
		PropagationPolicy: &propagation,
		Preconditions:     &metav1.Preconditions{UID: &w.UID, ResourceVersion: new(s.object.GetResourceVersion())},
	})
}

// deletePods deletes the Pods that a Job owns and that have ended.
func (l Live) deletePods(ctx context.Context, job *unstructured.Unstructured) (deleted bool, err error) {
	var selector metav1.LabelSelector
	written, _ := fields(job.Object).get("spec", "selector").(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(written, &selector); err != nil {
		return false, fmt.Errorf("read the selector: %w", err)
	}
	matching, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return false, fmt.Errorf("read the selector: %w", err)
	}
	client := l.Cluster.Resource(pods).Namespace(job.GetNamespace())
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: matching.String()})
	if err != nil {
		return false, err
	}
	for _, pod := range list.Items {
		phase := fields(pod.Object).text("status", "phase")
		if !metav1.IsControlledBy(&pod, job) || phase != "Succeeded" && phase != "Failed" || pod.GetDeletionTimestamp() != nil {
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
