package manifest

import (
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var missingNameRule = rule.Rule[*Object]{
	ID:       "missing-name",
	Severity: finding.Error,
	If:       isApplied,
	Check:    checkMissingName,
	Doc:      "An object has `metadata` and a `spec` or `data`, but no `name` or `generateName`. Argo CD cannot apply it.",
}

func checkMissingName(o *Object) []rule.Problem {
	metadata := o.root.Get("metadata")
	hasName := metadata.Get("name").Exists() || metadata.Get("generateName").Exists()
	if hasName || !metadata.IsMap() || !hasBody(o.root) || o.Use == kube.Unlisted {
		return nil
	}
	return []rule.Problem{{
		At:      o.At(metadata),
		Message: "this " + o.root.Get("kind").Text() + " has no name, so Argo CD cannot apply it",
		Fix:     "add a name under metadata",
	}}
}
