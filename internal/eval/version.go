package eval

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// dependsOnVersion reports whether the version is only assumed, and the oldest Argo CD would
// give an object another status than that of its answer.
func (e Evaluator) dependsOnVersion(obj map[string]any, answer Answer) bool {
	if e.Version != (argocd.Version{}) {
		return false
	}
	e.Version = argocd.Oldest()
	hasScript := len(e.Scripts.Lookup(health.GroupKindOf(obj))) > 0
	if hasScript && !e.Version.SkipsHealthCheck(obj) {
		// Every version reads a script's status alike, but not the lack of one.
		return answer.Known() && (answer.Status == "" || answer.Source == GoSource)
	}
	oldest := e.answer(obj)
	return oldest.Known() != answer.Known() || oldest.Label() != answer.Label()
}
