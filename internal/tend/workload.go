package tend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
)

// A Workload is all that is kept of a Job or Workflow.
type Workload struct {
	Key
	UID types.UID
	lifecycle.Object

	// Tracked is the Application that its own tracking ID names. Copied is set if
	// it has another object's ID instead.
	Tracked      string
	Copied       bool
	Installation string
	// Labels has those that could be Argo CD's, since argocd-cm picks the key.
	Labels map[string]string
}

// ReadWorkload reads an object of a kind.
func ReadWorkload(kind *Kind, u *unstructured.Unstructured) *Workload {
	annotations := u.GetAnnotations()
	options := argocd.Words(annotations[argocd.SyncOptionsAnnotation])
	_, held := annotations[lifecycle.HeldAnnotation]
	w := &Workload{
		Key: Key{kind, u.GetNamespace(), u.GetName()}, UID: u.GetUID(),
		Installation: annotations[argocd.InstallationAnnotation], Labels: trackingLabels(u),
		Object: lifecycle.Object{
			IsJob:        kind == Job,
			Hook:         argocd.HookOf(annotations),
			Exempt:       len(u.GetOwnerReferences()) > 0 || annotations[lifecycle.SkipAnnotation] == "true",
			Created:      u.GetCreationTimestamp().Time,
			Terminating:  u.GetDeletionTimestamp() != nil,
			HasFinalizer: slices.Contains(u.GetFinalizers(), argocd.HookFinalizer),
			Held:         held,
			Spent:        u.GetUID() != "" && annotations[lifecycle.SpentAnnotation] == string(u.GetUID()),
			WantsGuard:   annotations[lifecycle.StaleGuardAnnotation] == "true",
			Replace:      slices.Contains(options, "Replace=true"),
			Force:        slices.Contains(options, "Force=true"),
		},
	}
	if value, ok := annotations[argocd.TrackingAnnotation]; ok {
		switch id, err := argocd.ParseTrackingID(value); {
		case err != nil:
			w.Malformed = err.Error()
		case id.Names(kind.GroupKind(), cmp.Or(w.Namespace, id.Namespace), w.Name, u.GetGenerateName()):
			w.Tracked = id.App
		default:
			w.Copied = true
		}
	}
	for _, path := range kind.TTLFields {
		if value := fields(u.Object).get(path...); value != nil {
			if _, ok := value.(int64); !ok {
				w.Malformed = fmt.Sprintf("%s is not a whole number of seconds", strings.Join(path, "."))
			}
		}
	}
	switch kind {
	case Job:
		w.readJob(u.Object)
	case Workflow:
		w.readWorkflow(u.Object)
	}
	return w
}

func trackingLabels(u *unstructured.Unstructured) map[string]string {
	labels := u.GetLabels()
	maps.DeleteFunc(labels, func(key, _ string) bool {
		return strings.HasSuffix(key, "controller-uid") || strings.HasSuffix(key, "job-name") || strings.HasPrefix(key, "workflows.argoproj.io/")
	})
	if len(labels) == 0 {
		return nil
	}
	return labels
}

func (w *Workload) readJob(job fields) {
	for _, condition := range job.list("status", "conditions") {
		if condition.text("status") != "True" {
			continue
		}
		switch condition.text("type") {
		case "Complete":
			w.Outcome, w.Finished = lifecycle.Succeeded, condition.time("lastTransitionTime")
		case "Failed":
			w.Outcome, w.Finished = lifecycle.Failed, condition.time("lastTransitionTime")
		case "FailureTarget":
			w.Outcome = max(w.Outcome, lifecycle.Failing)
		}
	}
	w.readTTL(job, Job.TTLFields[0])
}

// readWorkflow follows Argo Workflows' own garbage collector.
func (w *Workload) readWorkflow(workflow fields) {
	switch workflow.text("status", "phase") {
	case "Succeeded":
		w.Outcome = lifecycle.Succeeded
		w.readTTL(workflow, afterSuccess, afterCompletion)
	case "Failed":
		w.Outcome = lifecycle.Failed
		w.readTTL(workflow, afterFailure, afterCompletion)
	case "Error":
		w.Outcome = lifecycle.Failed
		w.readTTL(workflow, afterCompletion)
	default:
		return
	}
	w.Finished = workflow.time("status", "finishedAt")
	w.Busy = workflow.text("metadata", "labels", "workflows.argoproj.io/completed") != "true" ||
		workflow.text("metadata", "labels", "workflows.argoproj.io/workflow-archiving-status") == "Pending"
}

// readTTL takes the first of the fields that is set.
func (w *Workload) readTTL(f fields, paths ...[]string) {
	for _, path := range paths {
		if seconds, ok := f.get(path...).(int64); ok {
			w.TTL = lifecycle.ReadTTL(seconds)
			return
		}
	}
}
