// Package health holds the vocabulary of health checks: a [Status] and its
// [Result], and the [Check] that decides them with ordered CEL rules.
//
// [Builtin] returns the checks that hookhealth ships, and [Parse] reads a rule
// file. Package generator compiles checks to Lua.
package health

import (
	"fmt"
	"slices"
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
}

// String returns the status and the quoted message.
func (r Result) String() string {
	status := string(r.Status)
	if status == "" {
		status = "an empty status"
	}
	return fmt.Sprintf("%s %q", status, r.Message)
}
