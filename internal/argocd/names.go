package argocd

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

// ConfigMapName is the name of the ConfigMap that holds Argo CD's settings.
const ConfigMapName = "argocd-cm"

// PartOfLabel must be "argocd" on that ConfigMap, or Argo CD cannot see it.
const PartOfLabel = "app.kubernetes.io/part-of"

// SecretTypeLabel marks a Secret that describes a cluster or a repository.
const SecretTypeLabel = "argocd.argoproj.io/secret-type"

// Argo CD's own kinds.
const (
	ApplicationKind    health.GroupKind = "argoproj.io/Application"
	ApplicationSetKind health.GroupKind = "argoproj.io/ApplicationSet"
	ProjectKind        health.GroupKind = "argoproj.io/AppProject"
)

// FieldManager is the name under which a sync applies objects.
const FieldManager = "argocd-controller"

// The annotations that make a hook and steer a sync.
const (
	HookAnnotation           = "argocd.argoproj.io/hook"
	DeletePolicyAnnotation   = "argocd.argoproj.io/hook-delete-policy"
	SyncOptionsAnnotation    = "argocd.argoproj.io/sync-options"
	CompareOptionsAnnotation = "argocd.argoproj.io/compare-options"
	SyncWaveAnnotation       = "argocd.argoproj.io/sync-wave"
	// IgnoreUpdatesAnnotation applies ignoreResourceUpdates to an untracked object.
	IgnoreUpdatesAnnotation = "argocd.argoproj.io/ignore-resource-updates"
)

// Helm's annotations, which Argo CD reads as if they were its own.
const (
	HelmHookAnnotation           = "helm.sh/hook"
	HelmDeletePolicyAnnotation   = "helm.sh/hook-delete-policy"
	HelmWeightAnnotation         = "helm.sh/hook-weight"
	HelmResourcePolicyAnnotation = "helm.sh/resource-policy"
)

// The annotations that tie an object to its Application.
const (
	TrackingAnnotation     = "argocd.argoproj.io/tracking-id"
	InstallationAnnotation = "argocd.argoproj.io/installation-id"
)

// HookFinalizer keeps a sync hook until Argo CD has read its result.
const HookFinalizer = "argocd.argoproj.io/hook-finalizer"

// The finalizers of an Application, in the order in which a deletion drops them.
const (
	PreDeleteFinalizer = "pre-delete-finalizer.argocd.argoproj.io"
	// ResourcesFinalizer may be followed by "/foreground" or "/background".
	ResourcesFinalizer  = "resources-finalizer.argocd.argoproj.io"
	PostDeleteFinalizer = "post-delete-finalizer.argocd.argoproj.io"
)

// A TrackingID names an Application, and the object that it applied.
type TrackingID struct {
	// App is "name", or "namespace_name" outside Argo CD's own namespace.
	App       string
	GroupKind health.GroupKind
	// Name is empty if the object had only a generateName.
	Namespace, Name string
}

var trackingPattern = regexp.MustCompile(`^([^:]+):([^:/]*)/([^:/]+):([^:/]*)/([^/]*)$`)

// ParseTrackingID reads the value of [TrackingAnnotation].
func ParseTrackingID(value string) (TrackingID, error) {
	m := trackingPattern.FindStringSubmatch(value)
	if m == nil {
		return TrackingID{}, fmt.Errorf("the tracking ID %.100q is not APP:GROUP/KIND:NAMESPACE/NAME", value)
	}
	return TrackingID{App: m[1], GroupKind: health.NewGroupKind(m[2], m[3]), Namespace: m[4], Name: m[5]}, nil
}

// Names reports whether the ID is an object's own. Controllers and people copy
// annotations, so an ID can name another object.
func (id TrackingID) Names(gk health.GroupKind, namespace, name, generateName string) bool {
	// Argo CD writes the ID before a name is generated.
	generated := id.Name == "" && generateName != ""
	return id.GroupKind == gk && id.Namespace == namespace && (id.Name == name || generated)
}

// SplitApp returns the namespace and name of the Application that a tracking ID
// or label names.
func SplitApp(app, argoCDNamespace string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(app, "_"); ok {
		return namespace, name
	}
	return argoCDNamespace, app
}

// Tracking is how one Argo CD marks its objects.
type Tracking struct {
	// Both are set if argocd-cm does not say, since the default changed in 3.0.
	ByAnnotation, ByLabel bool
	Label, InstallationID string
}

// TrackingOf reads the data of argocd-cm.
func TrackingOf(data map[string]string) Tracking {
	method := data["application.resourceTrackingMethod"]
	return Tracking{
		ByAnnotation:   method != "label",
		ByLabel:        method == "label" || method == "",
		Label:          cmp.Or(data["application.instanceLabelKey"], "app.kubernetes.io/instance"),
		InstallationID: data["installationID"],
	}
}
