package manifest

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var deleteHookNameRule = rule.Rule[*Object]{
	ID:       "delete-hook-name",
	Severity: finding.Error,
	If:       isApplied,
	Check:    checkDeleteHookName,
	Doc: "A delete hook has only a `generateName`. Argo CD never finds it by name, and creates it again and " +
		"again.",
}

func checkDeleteHookName(o *Object) []rule.Problem {
	if !o.hook.Delete() || !o.planned.IsGenerated {
		return nil
	}
	generateName := o.root.Get("metadata", "generateName")
	if !generateName.Exists() {
		return nil
	}
	return []rule.Problem{{
		At: o.At(generateName),
		Message: o.subject() + " has only a generateName, so Argo CD, which looks for a delete hook by name, " +
			"never finds it and creates it again and again",
		Fix: "give it a name in place of the generateName",
	}}
}
