package workload

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Settings is what argocd-cm says of one installation of Argo CD.
type Settings struct {
	Namespace string
	argocd.Tracking
	// IgnoresTTL is set if a parked TTL does not make a Job OutOfSync.
	IgnoresTTL bool
}

// ReadSettings reads argocd-cm.
func ReadSettings(u *unstructured.Unstructured) *Settings {
	data, _, _ := unstructured.NestedStringMap(u.Object, "data")
	return &Settings{Namespace: u.GetNamespace(), Tracking: argocd.TrackingOf(data), IgnoresTTL: IgnoresTTL(data)}
}

// IgnoresTTL reports whether the data of argocd-cm has Argo CD ignore a Job's TTL.
func IgnoresTTL(data map[string]string) bool {
	customizations, _ := argocd.Load(data) // Argo CD reports its own faults.
	for pattern, c := range customizations {
		byPointer := slices.Contains(c.IgnoreDifferences.JSONPointers, JobTTL.Pointer())
		byJQ := slices.Contains(c.IgnoreDifferences.JQPathExpressions, "."+JobTTL.String())
		if argocd.Match(pattern, Job.GroupKind()) && (byPointer || byJQ) {
			return true
		}
	}
	return false
}

// An AppFinder returns the Applications of one name, in every namespace.
type AppFinder func(name string) ([]*App, error)

// Doubt stands for the Application of an object about which nothing can be decided.
func Doubt(format string, args ...any) lifecycle.Application {
	return lifecycle.Application{Presence: lifecycle.Unknown, Doubt: fmt.Sprintf(format, args...)}
}

// ApplicationOf finds an object's Application. With an error, its presence is
// unknown.
func (s *Settings) ApplicationOf(w *Workload, find AppFinder) (lifecycle.Application, error) {
	tracked, byID := s.markOf(w)
	switch {
	case byID && w.Installation != s.InstallationID:
		const foreign = "it belongs to another Argo CD: its installation ID is %q, and not %q"
		return Doubt(foreign, w.Installation, s.InstallationID), nil
	case byID:
		return s.lookUp(w, tracked, lifecycle.Gone, find)
	case tracked != "":
		return s.lookUp(w, tracked, lifecycle.Unmatched, find)
	case w.Tracked != "":
		return Doubt("it may belong to another Argo CD: it has a tracking ID, and this one tracks by label"), nil
	}
	return lifecycle.Application{Presence: lifecycle.Untracked}, nil
}

// OwnerOf names the Application that [Settings.ApplicationOf] looks for. It is
// the object's own only if that finds it.
func (s *Settings) OwnerOf(w *Workload) types.NamespacedName {
	tracked, _ := s.markOf(w)
	namespace, name := argocd.SplitApp(tracked, s.Namespace)
	return types.NamespacedName{Namespace: namespace, Name: name}
}

// markOf returns what an object's tracking ID, or else its label, calls its
// Application. It is empty if the object is untracked.
func (s *Settings) markOf(w *Workload) (tracked string, byID bool) {
	// An object with a copied ID has most likely copied the label too.
	isCopy := s.ByAnnotation && w.Copied
	// One that was parked under label tracking is still its Application's, until a sync gives it an ID.
	byLabel := s.ByLabel || w.TTL.Parked
	switch {
	case s.ByAnnotation && w.Tracked != "":
		return w.Tracked, true
	case byLabel && !isCopy:
		return w.Labels[s.Label], false
	}
	return "", false
}

// lookUp finds the Application that a tracking ID or label names. If there is
// none, its presence is ifAbsent.
func (s *Settings) lookUp(
	w *Workload, tracked string, ifAbsent lifecycle.Presence, find AppFinder,
) (lifecycle.Application, error) {
	namespace, name := argocd.SplitApp(tracked, s.Namespace)
	namesakes, err := find(name)
	if err != nil {
		return Doubt("Applications cannot be read: %v", err), err
	}
	ours := slices.IndexFunc(namesakes, func(app *App) bool { return app.Namespace == namespace })

	// Two installations without IDs write the same tracking ID for Applications of
	// the same name, each in its own namespace.
	for _, app := range namesakes {
		writesSameID := tracked == name && app.Namespace != namespace && app.ControllerNamespace == app.Namespace
		if writesSameID && (ours < 0 || app.isBusy()) {
			const twin = "it may belong to the Argo CD in the namespace %s, which has an Application %s"
			return Doubt(twin, app.Namespace, name), nil
		}
	}
	if ours < 0 {
		return lifecycle.Application{Presence: ifAbsent}, nil
	}
	return namesakes[ours].about(w, s), nil
}
