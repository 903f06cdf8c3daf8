package script

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// The phrases that several rules share.
const (
	emptyResult = "an empty result, which lets a sync hook succeed and hides a failure"
	giveAStatus = `end every path with a status, such as: return {status = "Progressing", message = "..."}`
)

// sayf starts a message with the script that it is about, since JSON and annotations
// show no excerpt.
func (s source) sayf(format string, args ...any) string {
	script := "the check"
	if s.isAction {
		script = s.Origin
	}
	return fmt.Sprintf("in %s for %s, ", script, s.GroupKind) + fmt.Sprintf(format, args...)
}

func (s source) isDiscovery() bool { return s.isAction && s.Origin == "discovery.lua" }

// failure says what a user sees when the script fails.
func (s source) failure() string {
	switch {
	case s.isDiscovery():
		return "no action is listed"
	case s.isAction:
		return "the action changes nothing"
	}
	return "the object reads Unknown"
}

func (s source) failsHere() string {
	return "the script fails whenever it gets here, and " + s.failure()
}

// aNewObject describes an object of the script's kind that was just created.
func (p *program) aNewObject() string {
	if kinds.StartsWithStatus(p.GroupKind) {
		return "an object whose status is still empty"
	}
	return "an object that has no status yet"
}

// wrongTypeConsequence says what this version of Argo CD does with a status or
// message that is no string.
func (p *program) wrongTypeConsequence() string {
	if p.Version.Has(argocd.LenientResults) {
		return "so Argo CD takes it for " + emptyResult
	}
	return "so the script fails, and the object reads Unknown"
}
