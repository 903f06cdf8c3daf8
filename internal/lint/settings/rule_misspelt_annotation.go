package settings

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var misspeltAnnotationRule = rule.Rule[object]{
	ID:       "misspelt-annotation",
	Severity: finding.Warning,
	Check:    checkMisspeltAnnotation,
	Doc: "The annotation for sync options, compare options or the sync wave is misspelt or is among the labels, " +
		"so Argo CD passes over it.",
}

var annotationNames = []string{argocd.SyncOptionsAnnotation, argocd.CompareOptionsAnnotation, argocd.SyncWaveAnnotation}

func checkMisspeltAnnotation(o object) (problems []rule.Problem) {
	annotations := annotationsOf(o.Node).Fields()
	if o.isSet() {
		for _, template := range o.applications {
			annotations = append(annotations, annotationsOf(template).Fields()...)
		}
	}
	for _, annotation := range annotations {
		if meant := meantAnnotation(annotation.Key()); meant != "" && !annotation.IsNull() {
			problems = append(problems, rule.Problem{
				At:      o.At(annotation),
				Message: fmt.Sprintf("Argo CD does not know the annotation %s of %s, and passes over it", annotation.Key(), o.Subject()),
				Fix:     renameAdvice(annotation.Parent().Get(meant)),
			})
		}
	}
	for _, label := range o.Node.Get("metadata", "labels").Fields() {
		if slices.Contains(annotationNames, label.Key()) && !annotationsOf(o.Node).Get(label.Key()).Exists() {
			problems = append(problems, rule.Problem{
				At:      o.At(label),
				Message: fmt.Sprintf("%s has %s as a label, and Argo CD reads it only as an annotation", o.Subject(), label.Key()),
				Fix:     "move it to metadata.annotations",
			})
		}
	}
	return problems
}

// meantAnnotation returns the annotation that a name is a misspelling of, or "".
func meantAnnotation(name string) string {
	if slices.Contains(annotationNames, name) {
		return ""
	}
	// The prefix is often cut short, as in argoproj.io/sync-wave.
	if prefix, _, _ := strings.Cut(name, "/"); strings.HasPrefix(prefix, "argocd") || prefix == "argoproj.io" {
		name = path.Dir(argocd.SyncOptionsAnnotation) + strings.TrimPrefix(name, prefix)
	}
	meant, _ := suggest.Closest(name, annotationNames)
	return meant
}
