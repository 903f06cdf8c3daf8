package kinds

import (
	"regexp"

	"github.com/hookhealth/hookhealth/health"
)

var versionOfGroup = regexp.MustCompile(`(^|/)v\d+((alpha|beta)\d+)?$|/$`)

// GuessFields is [Guess] for a group and a kind that are written apart, where
// either can be a wildcard while the other is wrong.
func GuessFields(group, kind string) (health.GroupKind, Verdict) {
	meantGroup := versionOfGroup.ReplaceAllString(group, "")
	if meantGroup == "core" {
		meantGroup = ""
	}
	// Kubernetes has not served this group since 1.22.
	moved, ok := builtinNamed(kind)
	if ok && meantGroup == "extensions" {
		return moved, Impossible
	}
	meant := health.NewGroupKind(meantGroup, kind)
	verdict := Possible
	switch {
	case health.GroupKind(kind).IsGlob():
	case meant.IsGlob():
		meant, verdict = capitalize(meant)
	default:
		meant, verdict = Guess(meant)
	}
	// Guess reads a kind such as apps/Deployment as both, which Argo CD does not.
	guessedGroup, _ := meant.Split()
	if guessedGroup != group {
		verdict = Impossible
	}
	return meant, verdict
}
