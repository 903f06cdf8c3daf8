package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var annotationNotAStringRule = rule.Rule[*Object]{
	ID:       "annotation-not-a-string",
	Severity: finding.Error,
	Check:    checkAnnotationNotAString,
	Doc:      "An annotation's value is not a string, as a sync wave without quotes is not. The Application cannot be synced.",
}

func checkAnnotationNotAString(o *Object) []rule.Problem {
	var problems []rule.Problem
	for _, annotation := range o.root.Get("metadata", "annotations").Fields() {
		if !o.isNoString(annotation) {
			continue
		}
		fix := "put the value in quotes"
		switch {
		case annotation.IsNull():
			fix = `remove it, or write ""`
		case annotation.IsMap() || annotation.IsList():
			fix = "write the value as one string, in quotes"
		}
		problems = append(problems, rule.Problem{
			At: o.At(annotation),
			Message: fmt.Sprintf("the annotation %s of %s is not a string, so Argo CD cannot sync the Application",
				annotation.Key(), o.subject()),
			Fix: fix,
		})
	}
	return problems
}

// isNoString reports whether an annotation reaches Argo CD as anything but a string.
func (o *Object) isNoString(annotation *yamlfile.Node) bool {
	isQuotedByKustomize := o.Use == kube.Listed || o.Use == kube.Patch
	if annotation.IsString() || annotation.IsTagged() || isQuotedByKustomize {
		return false
	}
	return !rule.HasPlaceholder(o.SourceLine(annotation.Pos().Line))
}
