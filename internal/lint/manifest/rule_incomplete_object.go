package manifest

import (
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

func init() {
	documentRules.Add(rule.Rule[Document]{
		ID:       "incomplete-object",
		Severity: finding.Error,
		Order:    5,
		Check:    checkIncompleteObject,
		Doc:      "A document has a name and a `spec` or `data`, and only one of `apiVersion` and `kind`. Argo CD cannot apply it.",
	})
}

func checkIncompleteObject(d Document) []rule.Problem {
	name := d.Root.Get("metadata", "name").Text()
	hasBody := d.Root.Get("spec").IsMap() || d.Root.Get("data").IsMap()
	if name == "" || !hasBody || d.Use == kustomize.Patch || d.Use == kustomize.Unlisted {
		return nil
	}
	has, lacks := "apiVersion", "kind"
	if d.Root.Get("kind").Text() != "" {
		has, lacks = lacks, has
	}
	field := d.Root.Get(has)
	if field.Text() == "" {
		return nil
	}
	object := d.Root.Get("kind").Text() + "/" + d.Root.Get("metadata", "namespace").Text() + "/" + name
	return []rule.Problem{{
		At:      d.InObject(object).At(field),
		Message: "the manifest of " + field.Text() + " " + name + " has no " + lacks + ", so Argo CD cannot apply it",
		Fix:     "add its " + lacks + " beside this line",
	}}
}
