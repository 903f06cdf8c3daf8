package manifest

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var unknownHookRule = rule.Rule[*Object]{
	ID:       "unknown-hook",
	Severity: finding.Error,
	Check:    checkUnknownHook,
	Doc:      "A hook phase or annotation is misspelt, so the object is never applied in it.",
}

func checkUnknownHook(o *Object) []rule.Problem {
	problems := unknownPhases(o, argocd.HookAnnotation, phases, finding.Error)
	problems = append(problems, emptyPhase(o, argocd.HookAnnotation)...)

	// A sync phase in Argo CD's annotation overrides Helm's, which then does no harm.
	withoutHelm := argocd.Version{}.Hook(map[string]string{argocd.HookAnnotation: o.annotations[argocd.HookAnnotation]})
	if withoutHelm.Sync() {
		problems = append(problems, unknownPhases(o, argocd.HelmHookAnnotation, helmPhases, finding.Note)...)
	} else {
		problems = append(problems, unknownPhases(o, argocd.HelmHookAnnotation, helmPhases, finding.Error)...)
		problems = append(problems, emptyPhase(o, argocd.HelmHookAnnotation)...)
	}
	return append(problems, misspeltAnnotations(o)...)
}

func unknownPhases(o *Object, annotation string, known []string, severity finding.Severity) []rule.Problem {
	var problems []rule.Problem
	for _, word := range o.unknownWords(annotation, known) {
		problems = append(problems, rule.Problem{
			At:       o.At(o.annotation(annotation)),
			Severity: severity,
			Message:  fmt.Sprintf("Argo CD does not know %q in %s, and never runs %s in that phase", word, annotation, o.subject()),
			Fix:      suggestWord(word, known),
		})
	}
	return problems
}

func emptyPhase(o *Object, annotation string) []rule.Problem {
	value, isSet := o.annotations[annotation]
	if !isSet || len(argocd.Words(value)) > 0 {
		return nil
	}
	return []rule.Problem{{
		At:      o.At(o.annotation(annotation)),
		Message: fmt.Sprintf("an empty %s still makes %s a hook, so Argo CD never applies it", annotation, o.subject()),
		Fix:     "remove the annotation, or name a phase",
	}}
}

var hookAnnotations = slices.Concat(phaseAnnotations, policyAnnotations)

// meantAnnotation returns the hook annotation that a name is a misspelling of, or "".
func meantAnnotation(name string) string {
	meant, isNear := suggest.Closest(name, hookAnnotations)
	if !isNear || meant == name {
		return ""
	}
	return meant
}

func (o *Object) misspellsPhase() bool {
	for name := range o.annotations {
		if slices.Contains(phaseAnnotations, meantAnnotation(name)) {
			return true
		}
	}
	return false
}

func misspeltAnnotations(o *Object) []rule.Problem {
	var problems []rule.Problem
	for name := range o.annotations {
		meant := meantAnnotation(name)
		if meant == "" {
			continue
		}
		fix := "rename it to " + meant
		if o.written(meant) != nil {
			fix = "remove it, since " + meant + " is there too"
		}
		problems = append(problems, rule.Problem{
			At:      o.At(o.annotation(name)),
			Message: fmt.Sprintf("Argo CD does not know the annotation %s of %s, and passes over it", name, o.subject()),
			Fix:     fix,
		})
	}
	return problems
}
