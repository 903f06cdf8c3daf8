// Package health holds the vocabulary of health checks: a [Status] and its
// [Result], and the [Check] that decides them with ordered CEL rules.
//
// [Builtin] returns the checks that hookhealth ships, and [Parse] reads a rule
// file. Package generator compiles checks to Lua.
package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Status is one of Argo CD's health statuses. The empty status is none of
// them: Argo CD gives it to a script that returns nothing it can use.
type Status string

// The statuses that a check can return.
const (
	Healthy     Status = "Healthy"
	Progressing Status = "Progressing"
	Suspended   Status = "Suspended"
	Degraded    Status = "Degraded"
	Missing     Status = "Missing"
	Unknown     Status = "Unknown"
)

// Statuses returns every valid status.
func Statuses() []Status {
	return []Status{Healthy, Progressing, Suspended, Degraded, Missing, Unknown}
}

// Valid reports whether Argo CD accepts s.
func (s Status) Valid() bool { return slices.Contains(Statuses(), s) }

// A Result is what a check says about an object.
type Result struct {
	Status  Status `json:"status"`
	Message string `json:"message"`

	// The rest is read only from a script, and only from Argo CD 3.6 on.

	// DeletionMessage, unless it is empty, makes the status count for a terminating
	// object, and is then shown in place of the message.
	DeletionMessage string `json:"-"`
	// Nil is set if the script returned nil and so left the object to Argo CD's Go
	// check, if its kind has one. The other fields are then empty.
	Nil bool `json:"-"`
}

// String returns the status and the quoted messages.
func (r Result) String() string {
	if r.Nil {
		return "nil"
	}
	text := fmt.Sprintf("%s %q", cmp.Or(r.Status, "an empty status"), r.Message)
	if r.DeletionMessage != "" {
		text += fmt.Sprintf(", deletionMessage %q", r.DeletionMessage)
	}
	return text
}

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
