package argocd

// ConfigMapName is the name of the ConfigMap that holds Argo CD's settings.
const ConfigMapName = "argocd-cm"

// PartOfLabel must be "argocd" on that ConfigMap, or Argo CD cannot see it.
const PartOfLabel = "app.kubernetes.io/part-of"

// FieldManager is the name under which a sync applies objects.
const FieldManager = "argocd-controller"

// The sync options that hookhealth reads.
const (
	SyncOptionReplace    = "Replace=true"
	SyncOptionForce      = "Force=true"
	SyncOptionNoDelete   = "Delete=false"
	SyncOptionServerSide = "ServerSideApply=true"
)

// The values of [CompareOptionsAnnotation] that switch server-side diff.
const (
	CompareOptionServerSide = "ServerSideDiff=true"
	CompareOptionClientSide = "ServerSideDiff=false"
)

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
