package health

import "strings"

// A GroupKind names a kind as Argo CD does: "batch/Job", or "ServiceAccount"
// for the core group. It may be a glob, such as "*.example.com/*".
type GroupKind string

// NewGroupKind joins a group, which is empty for core kinds, and a kind.
func NewGroupKind(group, kind string) GroupKind {
	if group == "" {
		return GroupKind(kind)
	}
	return GroupKind(group + "/" + kind)
}

// GroupKindOf returns the group and kind of an unstructured object.
func GroupKindOf(obj map[string]any) GroupKind {
	apiVersion, _ := obj["apiVersion"].(string)
	kind, _ := obj["kind"].(string)
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return NewGroupKind(group, kind)
	}
	return GroupKind(kind)
}

// Split returns the group and the kind.
func (gk GroupKind) Split() (group, kind string) {
	if group, kind, ok := strings.Cut(string(gk), "/"); ok {
		return group, kind
	}
	return "", string(gk)
}

// IsGlob reports whether gk is a pattern.
func (gk GroupKind) IsGlob() bool { return strings.ContainsAny(string(gk), "*?[{") }
