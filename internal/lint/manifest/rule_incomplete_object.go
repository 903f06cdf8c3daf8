package manifest

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var incompleteObjectRule = rule.Rule[Document]{
	ID:       "incomplete-object",
	Severity: finding.Error,
	Check:    checkIncompleteObject,
	Doc:      "A manifest has only one of `apiVersion` and `kind`, or an item of a List has neither. Argo CD cannot apply it.",
}

func checkIncompleteObject(d Document) []rule.Problem {
	metadata, kind := d.Root.Get("metadata"), d.Root.Get("kind")
	name := cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text())
	isItem := d.Root.Parent() != nil
	looksLikeManifest := isItem || hasBody(d.Root) || metadata.Get("annotations").IsMap()
	if name == "" || !looksLikeManifest || d.Use == kube.Patch || d.Use == kube.Unlisted {
		return nil
	}
	field, lacks := d.Root.Get("apiVersion"), "kind"
	subject := field.Text() + " " + name
	switch {
	case kind.Text() != "":
		field, lacks, subject = kind, "apiVersion", kind.Text()+" "+name
	case field.Text() == "" && isItem:
		field, lacks, subject = metadata, "apiVersion and kind", name
	case field.Text() == "":
		return nil
	}
	return []rule.Problem{{
		At:      d.InObject(kind.Text() + "/" + metadata.Get("namespace").Text() + "/" + name).At(field),
		Message: "the manifest of " + subject + " has no " + lacks + ", so Argo CD cannot apply it",
		Fix:     "add its " + lacks + " beside this line",
	}}
}

// hasBody tells a manifest from other programs' settings, which can look like one.
func hasBody(root *yamlfile.Node) bool { return root.Get("spec").IsMap() || root.Get("data").IsMap() }
