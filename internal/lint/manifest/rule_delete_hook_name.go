package manifest

import (
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

func init() {
	appliedRules.Add(rule.Rule[*Object]{
		ID:       "delete-hook-name",
		Severity: finding.Error,
		Order:    110,
		Check:    checkDeleteHookName,
		Doc: "A delete hook has only a `generateName`. Argo CD never finds it by name, and creates it again and " +
			"again.",
	})
}

func checkDeleteHookName(o *Object) []rule.Problem {
	if !o.hook.Delete() || o.name != "" {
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
