package argocd

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/health"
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
