package manifest

import (
	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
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
	if name == "" || !hasBody(d.Root) || d.Use == kustomize.Patch || d.Use == kustomize.Unlisted {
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

// hasBody tells a manifest from other programs' settings, which can look like one.
func hasBody(root *yamlfile.Node) bool { return root.Get("spec").IsMap() || root.Get("data").IsMap() }
