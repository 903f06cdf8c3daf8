package argocd

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/health"
)

// An Application is the part of Argo CD's resource that hookhealth reads.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              ApplicationSpec `json:"spec"`
	// Operation is set from when a sync is requested until it has ended.
	Operation *Operation `json:"operation"`
	Status    Status     `json:"status"`
}

// An ApplicationSpec says what is synced, to where and how. It has every field that Argo CD has,
// since lint finds the misspelt ones by it.
type ApplicationSpec struct {
	Project string `json:"project"`
	// Argo CD reads Source only if Sources is empty; see [Application.Sources].
	Source      *Source     `json:"source"`
	Sources     []Source    `json:"sources"`
	Destination Destination `json:"destination"`
	// SourceHydrator has Argo CD render DrySource, commit the result, and sync that.
	SourceHydrator *struct {
		DrySource  Source `json:"drySource"`
		SyncSource unread `json:"syncSource"`
		HydrateTo  unread `json:"hydrateTo"`
	} `json:"sourceHydrator"`
	IgnoreDifferences    []IgnoredFields `json:"ignoreDifferences"`
	SyncPolicy           SyncPolicy      `json:"syncPolicy"`
	Info                 unread          `json:"info"`
	RevisionHistoryLimit unread          `json:"revisionHistoryLimit"`
}

// A SyncPolicy says when and how an Application is synced.
type SyncPolicy struct {
	Automated *struct {
		Enabled    *bool `json:"enabled"`
		SelfHeal   bool  `json:"selfHeal"`
		Prune      bool  `json:"prune"`
		AllowEmpty bool  `json:"allowEmpty"`
	} `json:"automated"`
	SyncOptions              []string `json:"syncOptions"`
	ManagedNamespaceMetadata *struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"managedNamespaceMetadata"`
	Retry struct {
		Limit   unread `json:"limit"`
		Refresh unread `json:"refresh"`
		Backoff struct {
			Duration    unread `json:"duration"`
			Factor      unread `json:"factor"`
			MaxDuration unread `json:"maxDuration"`
		} `json:"backoff"`
	} `json:"retry"`
}

// unread is a field of which only the name matters. It keeps no value, so two specs never differ by it.
type unread struct{}

// UnmarshalJSON accepts anything.
func (*unread) UnmarshalJSON([]byte) error { return nil }

// IgnoredFields is an entry of an Application's own ignoreDifferences. Group and Kind may be globs.
type IgnoredFields struct {
	Resource `json:",inline"`
	Ignore   `json:",inline"`
}

// The name and the address by which Argo CD knows the cluster that it runs in.
const (
	InClusterName   = "in-cluster"
	InClusterServer = "https://kubernetes.default.svc"
)

// A Cluster is one that Argo CD can sync to, as its Secret describes it.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

// A Destination names a cluster by its address, or by its name in Argo CD.
type Destination struct {
	Server string `json:"server"`
	Name   string `json:"name"`
	// Namespace is that of the objects that name none. It is "" if it is not known.
	Namespace string `json:"namespace"`
}

// An Operation is how one sync was asked for. Its options need not be those of the spec.
type Operation struct {
	Sync struct {
		DryRun      bool     `json:"dryRun"`
		SyncOptions []string `json:"syncOptions"`
		// Resources is empty unless only some are synced.
		Resources []Resource `json:"resources"`
	} `json:"sync"`
}

// A Status is what Argo CD reports of an Application.
type Status struct {
	ControllerNamespace string `json:"controllerNamespace"`
	Conditions          []struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"conditions"`
	// These three come from the last comparison.
	ReconciledAt metav1.Time `json:"reconciledAt"`
	Resources    []Result    `json:"resources"`
	Sync         struct {
		Status string `json:"status"`
	} `json:"sync"`
	OperationState OperationState `json:"operationState"`
}

// An OperationState is the sync in flight, or else the last one.
type OperationState struct {
	Operation  Operation   `json:"operation"`
	Phase      string      `json:"phase"`
	Message    string      `json:"message"`
	RetryCount int         `json:"retryCount"`
	StartedAt  metav1.Time `json:"startedAt"`
	FinishedAt metav1.Time `json:"finishedAt"`
	SyncResult struct {
		Resources []Result `json:"resources"`
	} `json:"syncResult"`
}

// A Resource is an object as an Application names it.
type Resource struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// GroupKind returns the object's group and kind.
func (r Resource) GroupKind() health.GroupKind { return health.NewGroupKind(r.Group, r.Kind) }

func (r Resource) String() string { return r.Kind + "/" + r.Namespace + "/" + r.Name }

// A Result is an entry among an Application's resources, or in a sync's result.
type Result struct {
	Resource `json:",inline"`
	Status   string `json:"status"`

	// These are set only in a sync's result. An ordinary object has a HookPhase too.
	HookType  string `json:"hookType"`
	HookPhase string `json:"hookPhase"`
	Message   string `json:"message"`

	// These are set only among the resources. From Argo CD 3.0, Health is left out by default.
	RequiresPruning bool          `json:"requiresPruning"`
	Health          health.Result `json:"health"`
	// RequiresDeletionConfirmation shows Delete=confirm, or from 3.4 Prune=confirm, on the object or its Application.
	RequiresDeletionConfirmation bool `json:"requiresDeletionConfirmation"`
}

// IsHook reports whether a sync applied the object as a hook.
func (r Result) IsHook() bool { return r.HookType != "" }

// ReadApplication reads an unstructured Application.
func ReadApplication(obj map[string]any) (*Application, error) {
	app := &Application{}
	return app, runtime.DefaultUnstructuredConverter.FromUnstructured(obj, app)
}

// Key returns the Application's namespace and name.
func (a *Application) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: a.Namespace, Name: a.Name}
}

func (a *Application) String() string { return "Application/" + a.Key().String() }

// Sources returns those that Argo CD renders.
func (a *Application) Sources() []Source {
	switch {
	case a.Spec.SourceHydrator != nil:
		return []Source{a.Spec.SourceHydrator.DrySource}
	case len(a.Spec.Sources) == 0 && a.Spec.Source != nil:
		return []Source{*a.Spec.Source}
	}
	return a.Spec.Sources
}

// HasSyncOption reports whether the sync policy has an option, which must match exactly.
func (a *Application) HasSyncOption(option string) bool {
	return slices.Contains(a.Spec.SyncPolicy.SyncOptions, option)
}

// IsAutomated reports whether Argo CD syncs by itself when Git changes.
func (a *Application) IsAutomated() bool {
	automated := a.Spec.SyncPolicy.Automated
	return automated != nil && (automated.Enabled == nil || *automated.Enabled)
}

// SelfHeals reports whether Argo CD syncs by itself when the cluster drifts.
func (a *Application) SelfHeals() bool {
	return a.IsAutomated() && a.Spec.SyncPolicy.Automated.SelfHeal
}

// Prunes reports whether those syncs delete what has left Git.
func (a *Application) Prunes() bool { return a.IsAutomated() && a.Spec.SyncPolicy.Automated.Prune }

// Cascades reports whether deleting the Application deletes its objects.
func (a *Application) Cascades() bool {
	return slices.ContainsFunc(a.Finalizers, func(name string) bool { return strings.HasPrefix(name+"/", ResourcesFinalizer+"/") })
}

// State returns the sync in flight, or else the last one.
func (a *Application) State() *OperationState { return &a.Status.OperationState }

// Results returns what that sync has done with each object.
func (a *Application) Results() []Result { return a.State().SyncResult.Resources }

// IsSyncing reports whether a sync is running, or waits to be retried.
func (a *Application) IsSyncing() bool { return a.State().Phase == "Running" }

// IsTerminatingSync reports whether a sync is being stopped.
func (a *Application) IsTerminatingSync() bool { return a.State().Phase == "Terminating" }

// IsBetweenRetries reports whether an attempt has failed, and the next has not begun.
func (a *Application) IsBetweenRetries() bool { return a.IsSyncing() && !a.State().FinishedAt.IsZero() }

// IsOnlyRequested reports whether there is a sync that Argo CD has not started.
func (a *Application) IsOnlyRequested() bool {
	return a.Operation != nil && !a.IsSyncing() && !a.IsTerminatingSync()
}

// IsInFlight reports whether a sync has been requested, and has not ended.
func (a *Application) IsInFlight() bool {
	return a.Operation != nil || a.IsSyncing() || a.IsTerminatingSync()
}

// HasFailed reports whether the last sync has ended badly.
func (a *Application) HasFailed() bool {
	return !a.IsInFlight() && (a.State().Phase == "Failed" || a.State().Phase == "Error")
}

// Awaited returns the hooks and resources that the sync has applied and not yet seen succeed.
func (a *Application) Awaited() []Result {
	return slices.DeleteFunc(slices.Clone(a.Results()), func(r Result) bool { return r.HookPhase != "Running" })
}

// Listing returns an object's entry among the resources.
func (a *Application) Listing(resource Resource) (Result, bool) {
	i := slices.IndexFunc(a.Status.Resources, func(r Result) bool { return r.Resource == resource })
	if i < 0 {
		return Result{}, false
	}
	return a.Status.Resources[i], true
}

// Conditions returns the message of each condition of a type.
func (a *Application) Conditions(ofType string) []string {
	var messages []string
	for _, condition := range a.Status.Conditions {
		if condition.Type == ofType {
			messages = append(messages, condition.Message)
		}
	}
	return messages
}
