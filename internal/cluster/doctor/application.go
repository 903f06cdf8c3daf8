package doctor

import (
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
)

// An application is the part of an Application that doctor reads.
type application struct {
	metav1.ObjectMeta `json:"metadata"`
	// Operation is set from when a sync is requested until it has ended.
	Operation *struct{} `json:"operation"`
	Spec      struct {
		Project     string      `json:"project"`
		Destination destination `json:"destination"`
	} `json:"spec"`
	Status struct {
		Conditions []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"conditions"`
		ReconciledAt   metav1.Time    `json:"reconciledAt"`
		Resources      []result       `json:"resources"`
		OperationState operationState `json:"operationState"`
	} `json:"status"`
}

// An operationState is the sync in flight, or else the last one.
type operationState struct {
	Operation struct {
		Sync struct {
			DryRun bool `json:"dryRun"`
		} `json:"sync"`
	} `json:"operation"`
	Phase      string      `json:"phase"`
	Message    string      `json:"message"`
	RetryCount int         `json:"retryCount"`
	StartedAt  metav1.Time `json:"startedAt"`
	FinishedAt metav1.Time `json:"finishedAt"`
	SyncResult struct {
		Resources []result `json:"resources"`
	} `json:"syncResult"`
}

// A result is an entry among an Application's resources, or in a sync's result.
type result struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Status    string `json:"status"`

	// These are set only in a sync's result. An ordinary object has a HookPhase too.
	HookType  string `json:"hookType"`
	HookPhase string `json:"hookPhase"`
	Message   string `json:"message"`

	// These are set only among the resources. From Argo CD 3.0, Health is left out by default.
	RequiresPruning bool `json:"requiresPruning"`
	Health          struct {
		Status  string `json:"status"`
		Message string `json:"message"`
	} `json:"health"`
}

func (r result) resource() workload.Resource {
	return workload.Resource{GroupKind: health.NewGroupKind(r.Group, r.Kind), Namespace: r.Namespace, Name: r.Name}
}

func (r result) isHook() bool { return r.HookType != "" }

func (r result) String() string { return r.Kind + "/" + r.Namespace + "/" + r.Name }

func resourceOf(key workload.Key) workload.Resource {
	return workload.Resource{GroupKind: key.Kind.GroupKind(), Namespace: key.Namespace, Name: key.Name}
}

func readApplication(u *unstructured.Unstructured) (*application, error) {
	app := &application{}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, app)
	// Every Application stays in memory, and these can be most of one.
	app.Annotations = nil
	if !app.isInFlight() {
		app.ManagedFields = nil
	}
	return app, err
}

func (a *application) state() *operationState { return &a.Status.OperationState }

func (a *application) isSyncing() bool { return a.state().Phase == "Running" }

func (a *application) isTerminatingSync() bool { return a.state().Phase == "Terminating" }

func (a *application) isBetweenRetries() bool { return a.isSyncing() && !a.state().FinishedAt.IsZero() }

// isOnlyRequested reports whether there is a sync that Argo CD has not started.
func (a *application) isOnlyRequested() bool {
	return a.Operation != nil && !a.isSyncing() && !a.isTerminatingSync()
}

func (a *application) isInFlight() bool {
	return a.Operation != nil || a.isSyncing() || a.isTerminatingSync()
}

func (a *application) hasFailed() bool {
	return !a.isInFlight() && (a.state().Phase == "Failed" || a.state().Phase == "Error")
}

func (a *application) isDeleting() bool { return a.DeletionTimestamp != nil }

func (a *application) results() []result { return a.state().SyncResult.Resources }

// awaited returns the hooks and resources that the sync has applied and not yet seen succeed.
func (a *application) awaited() []result {
	var running []result
	for _, r := range a.results() {
		if r.HookPhase == "Running" {
			running = append(running, r)
		}
	}
	return running
}

// listing returns an object's entry among the resources.
func (a *application) listing(resource workload.Resource) (result, bool) {
	i := slices.IndexFunc(a.Status.Resources, func(r result) bool { return r.resource() == resource })
	if i < 0 {
		return result{}, false
	}
	return a.Status.Resources[i], true
}

// conditions returns the message of each condition of a type.
func (a *application) conditions(ofType string) []string {
	var messages []string
	for _, condition := range a.Status.Conditions {
		if condition.Type == ofType {
			messages = append(messages, condition.Message)
		}
	}
	return messages
}

// writtenBy returns a time by which a field had its present value, or zero. Argo
// CD does not record when a sync was requested or terminated, but the API server
// records each manager's last write.
func (a *application) writtenBy(path ...string) time.Time {
	managed := make([]string, len(path))
	for i, name := range path {
		managed[i] = "f:" + name
	}
	var last time.Time
	for _, entry := range a.ManagedFields {
		var fields map[string]any
		encoded, _ := json.Marshal(entry.FieldsV1)
		_ = json.Unmarshal(encoded, &fields) // An entry that cannot be read owns nothing.
		_, owns, _ := unstructured.NestedFieldNoCopy(fields, managed...)
		if owns && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.Time
		}
	}
	return last
}

func (a *application) key() types.NamespacedName {
	return types.NamespacedName{Namespace: a.Namespace, Name: a.Name}
}

func (a *application) String() string { return "Application/" + a.key().String() }
