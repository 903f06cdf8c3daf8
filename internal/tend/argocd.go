package tend

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
)

// ArgoCD is what argocd-cm says of an installation.
type ArgoCD struct {
	Namespace string
	argocd.Tracking
	// IgnoresTTL is set if a parked TTL does not make a Job OutOfSync.
	IgnoresTTL bool
}

// ConfigMapName is the name of Argo CD's settings.
const ConfigMapName = "argocd-cm"

// ReadArgoCD reads argocd-cm.
func ReadArgoCD(u *unstructured.Unstructured) *ArgoCD {
	data, _, _ := unstructured.NestedStringMap(u.Object, "data")
	a := &ArgoCD{Namespace: u.GetNamespace(), Tracking: argocd.TrackingOf(data)}
	customizations, _ := argocd.Load(data) // Argo CD reports its own faults
	for pattern, c := range customizations {
		ignored, path := c.IgnoreDifferences, Job.TTLFields[0]
		if argocd.Match(pattern, Job.GroupKind()) && (slices.Contains(ignored.JSONPointers, "/"+strings.Join(path, "/")) ||
			slices.Contains(ignored.JQPathExpressions, "."+strings.Join(path, "."))) {
			a.IgnoresTTL = true
		}
	}
	return a
}

// An AppFinder returns the Applications of one name, in every namespace.
type AppFinder func(name string) ([]*App, error)

// Doubt is the Application of an object about which nothing can be decided.
func Doubt(format string, args ...any) lifecycle.Application {
	return lifecycle.Application{Presence: lifecycle.Unknown, Doubt: fmt.Sprintf(format, args...)}
}

// ApplicationOf finds an object's Application. With an error, its presence is
// unknown.
func (a *ArgoCD) ApplicationOf(w *Workload, find AppFinder) (lifecycle.Application, error) {
	var app string
	var absent lifecycle.Presence
	switch {
	case a.ByAnnotation && w.Tracked != "" && w.Installation != a.InstallationID:
		return Doubt("it belongs to another Argo CD: its installation ID is %q, and not %q", w.Installation, a.InstallationID), nil
	case a.ByAnnotation && w.Tracked != "":
		app, absent = w.Tracked, lifecycle.Gone
	case a.ByLabel && w.Labels[a.Label] != "" && (!w.Copied || !a.ByAnnotation):
		app, absent = w.Labels[a.Label], lifecycle.Unmatched
	default:
		return lifecycle.Application{Presence: lifecycle.Untracked}, nil
	}

	namespace, name := argocd.SplitApp(app, a.Namespace)
	namesakes, err := find(name)
	if err != nil {
		return Doubt("Applications cannot be read: %v", err), err
	}
	ours := slices.IndexFunc(namesakes, func(n *App) bool { return n.Namespace == namespace })
	// Two installations without IDs write the same tracking IDs.
	for _, n := range namesakes {
		busy := n.facts.Operation.InFlight || !n.facts.Deleted.IsZero()
		if app == name && n.Namespace != namespace && n.ControllerNamespace == n.Namespace && (ours < 0 || busy) {
			return Doubt("it may belong to the Argo CD in the namespace %s, which has an Application %s", n.Namespace, name), nil
		}
	}
	if ours >= 0 {
		return namesakes[ours].about(w, a), nil
	}
	return lifecycle.Application{Presence: absent}, nil
}
