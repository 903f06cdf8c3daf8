package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// A Workload is all that is kept of a Job or Workflow.
type Workload struct {
	Key
	UID types.UID
	lifecycle.Object

	// Tracked is the Application that its tracking ID names, if the ID is its own.
	Tracked string
	// Copied is set if it carries the tracking ID of another object.
	Copied bool
	// Installation is the installation ID that Argo CD wrote on it.
	Installation string
	// Labels are those that could be the tracking label, whose key argocd-cm picks.
	Labels map[string]string
}

// Read reads an object of a kind.
func Read(kind *Kind, u *unstructured.Unstructured) *Workload {
	annotations := u.GetAnnotations()
	w := &Workload{
		Key:          Key{kind, u.GetNamespace(), u.GetName()},
		UID:          u.GetUID(),
		Installation: annotations[argocd.InstallationAnnotation],
		Labels:       trackingLabels(u),
		Object:       Annotated(kind, annotations),
	}
	_, w.Held = annotations[lifecycle.HeldAnnotation]
	w.Exempt = w.Exempt || len(u.GetOwnerReferences()) > 0
	w.Created, w.Terminating = u.GetCreationTimestamp().Time, u.GetDeletionTimestamp() != nil
	w.HasFinalizer = slices.Contains(u.GetFinalizers(), argocd.HookFinalizer)
	w.Spent = spentMark(annotations, u.GetUID())
	if id, ok := annotations[argocd.TrackingAnnotation]; ok {
		w.readTrackingID(id, u.GetGenerateName())
	}
	w.checkTTLFields(u.Object)
	switch kind {
	case Job:
		w.readJob(u.Object)
	case Workflow:
		w.readWorkflow(u.Object)
	}
	return w
}

// Annotated returns what the annotations of a manifest say, before any cluster has seen it.
func Annotated(kind *Kind, annotations map[string]string) lifecycle.Object {
	options := argocd.Words(annotations[argocd.SyncOptionsAnnotation])
	return lifecycle.Object{
		IsJob:           kind == Job,
		Hook:            argocd.Version{}.Hook(annotations),
		Exempt:          annotations[lifecycle.SkipAnnotation] == "true",
		Guard:           guards[annotations[lifecycle.StaleGuardAnnotation]],
		Replace:         slices.Contains(options, argocd.SyncOptionReplace),
		ServerSideApply: slices.Contains(options, argocd.SyncOptionServerSide),
		WantsKeeping:    annotations[lifecycle.KeepAnnotation] == "true",
		Force:           slices.Contains(options, argocd.SyncOptionForce),
	}
}

var guards = map[string]lifecycle.Guard{"true": lifecycle.WantsGuard, "false": lifecycle.RefusesGuard}

func spentMark(annotations map[string]string, uid types.UID) lifecycle.SpentMark {
	policy, hasPolicy := annotations[lifecycle.SpentPolicyAnnotation]
	switch {
	case uid == "" || annotations[lifecycle.SpentAnnotation] != string(uid):
		return lifecycle.Unmarked
	case !hasPolicy:
		return lifecycle.MarkedWithoutPolicy
	case policy != SpentPolicy(annotations):
		return lifecycle.Lapsed
	}
	return lifecycle.Marked
}

// SpentPolicy returns the value of [lifecycle.SpentPolicyAnnotation] for a hook. The checks
// in health/checks build the same text, since Argo CD's Lua cannot search a list of policies.
func SpentPolicy(annotations map[string]string) string {
	return annotations[argocd.DeletePolicyAnnotation] + annotations[argocd.HelmDeletePolicyAnnotation]
}

func (w *Workload) readTrackingID(value, generateName string) {
	id, err := argocd.ParseTrackingID(value)
	if err != nil {
		w.Malformed = err.Error()
		return
	}
	// Argo CD writes a namespace even into the ID of a cluster-scoped object.
	namespace := cmp.Or(w.Namespace, id.Namespace)
	if id.Names(w.Kind.GroupKind(), namespace, w.Name, generateName) {
		w.Tracked = id.App
	} else {
		w.Copied = true
	}
}

// checkTTLFields is needed because the Workflow CRD accepts a TTL of any type.
func (w *Workload) checkTTLFields(object kube.Fields) {
	for _, path := range w.Kind.TTLFields {
		value := object.Get(path...)
		_, isWhole := value.(int64)
		if value != nil && !isWhole {
			w.Malformed = fmt.Sprintf("%s is not a whole number of seconds", path)
		}
	}
}

// workflowLabels starts each label that the Workflow controller writes.
const workflowLabels = "workflows.argoproj.io/"

// trackingLabels saves memory by dropping what the Job and Workflow controllers
// put on every object.
func trackingLabels(u *unstructured.Unstructured) map[string]string {
	labels := u.GetLabels()
	maps.DeleteFunc(labels, func(key, _ string) bool {
		fromJobController := strings.HasSuffix(key, "controller-uid") || strings.HasSuffix(key, "job-name")
		return fromJobController || strings.HasPrefix(key, workflowLabels)
	})
	if len(labels) == 0 {
		return nil
	}
	return labels
}

func (w *Workload) readJob(job kube.Fields) {
	for _, condition := range job.List("status", "conditions") {
		if condition.Text("status") != "True" {
			continue
		}
		switch condition.Text("type") {
		case "Complete":
			w.Outcome = lifecycle.Succeeded
			w.Finished = condition.Time("lastTransitionTime")
		case "Failed":
			w.Outcome = lifecycle.Failed
			w.Finished = condition.Time("lastTransitionTime")
		case "FailureTarget":
			w.Outcome = max(w.Outcome, lifecycle.Failing)
		}
	}
	w.TTL = firstTTL(job, JobTTL)
}

// readWorkflow picks the TTL as Argo Workflows' own garbage collector does.
func (w *Workload) readWorkflow(workflow kube.Fields) {
	switch workflow.Text("status", "phase") {
	case "Succeeded":
		w.Outcome = lifecycle.Succeeded
		w.TTL = firstTTL(workflow, afterSuccess, afterCompletion)
	case "Failed":
		w.Outcome = lifecycle.Failed
		w.TTL = firstTTL(workflow, afterFailure, afterCompletion)
	case "Error":
		w.Outcome = lifecycle.Failed
		w.TTL = firstTTL(workflow, afterCompletion)
	default:
		return
	}
	w.Finished = workflow.Time("status", "finishedAt")

	completed := workflow.Text("metadata", "labels", workflowLabels+"completed") == "true"
	awaitsArchiving := workflow.Text("metadata", "labels", workflowLabels+"workflow-archiving-status") == "Pending"
	w.Busy = !completed || awaitsArchiving
}

// firstTTL reads the first of the fields that is set.
func firstTTL(object kube.Fields, paths ...Path) lifecycle.TTL {
	for _, path := range paths {
		if seconds, ok := object.Get(path...).(int64); ok {
			return lifecycle.ReadTTL(seconds)
		}
	}
	return lifecycle.TTL{}
}
