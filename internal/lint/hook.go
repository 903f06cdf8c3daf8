package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var (
	unknownHook         = Rule{ID: "unknown-hook", Severity: Error, Doc: "A hook phase or annotation is misspelt, so the object is never applied in it."}
	unknownDeletePolicy = Rule{ID: "unknown-delete-policy", Severity: Warning, Doc: "A hook's delete policy is misspelt, and Argo CD passes over it."}
	skippedHook         = Rule{ID: "skipped-hook", Severity: Note, Doc: "A valid Helm hook, such as `test` or `pre-rollback`, that Argo CD never applies."}
	unsupportedHook     = Rule{ID: "unsupported-hook", Severity: Error, Doc: "This version does not run a delete hook, or one in a list of phases. It is a warning for Helm's annotation."}
	hookLeftBehind      = Rule{ID: "hook-left-behind", Severity: Warning, Doc: "A named sync hook's delete policy can leave it behind, and the next sync reads its old result. It is a note if a TTL deletes it later."}
	replaceWithoutForce = Rule{ID: "replace-without-force", Severity: Error, Doc: "A Job has `Replace=true` without `Force=true`, or on a version before 2.12. The second sync fails on its immutable selector."}
)

var (
	helmPhasesRun     = strings.Fields("pre-install post-install pre-upgrade post-upgrade pre-delete post-delete")
	helmPhasesSkipped = strings.Fields("test test-success test-failure pre-rollback post-rollback")

	vocabularies = []struct {
		annotation, consequence string
		rule                    Rule
		words                   []string
	}{
		{argocd.HookAnnotation, "never runs the object in it", unknownHook, strings.Fields("PreSync Sync PostSync SyncFail PreDelete PostDelete Skip")},
		{argocd.HelmHookAnnotation, "never runs the object in it", unknownHook, slices.Concat(helmPhasesRun, helmPhasesSkipped, []string{"crd-install"})},
		{argocd.DeletePolicyAnnotation, "passes over it", unknownDeletePolicy, strings.Fields("BeforeHookCreation HookSucceeded HookFailed")},
		{argocd.HelmDeletePolicyAnnotation, "passes over it", unknownDeletePolicy, strings.Fields("before-hook-creation hook-succeeded hook-failed")},
	}
)

func (p *pass) checkHookWords(m manifest) {
	for _, v := range vocabularies {
		value, set := m.annotations[v.annotation]
		if !set || strings.Contains(value, "{{") || strings.Contains(value, "${") {
			continue
		}
		if v.annotation == argocd.HelmHookAnnotation && argocd.HookOf(map[string]string{argocd.HookAnnotation: m.annotations[argocd.HookAnnotation]}).Sync {
			v.rule = v.rule.as(Note) // Argo CD's own phase overrides it
		}
		words := argocd.Words(value)
		if len(words) == 0 && v.rule == unknownHook {
			p.report(v.rule, m.annotation(v.annotation).Pos(), "an empty phase still makes this a hook, so Argo CD never applies it", "remove the annotation, or name a phase")
		}
		for _, word := range words {
			if !slices.Contains(v.words, word) {
				p.report(v.rule, m.annotation(v.annotation).Pos(), fmt.Sprintf("Argo CD does not know %q here, and %s", word, v.consequence), suggestWord(word, v.words))
			}
		}
	}
	for name := range m.annotations {
		near, ok := suggest.Closest(name, []string{argocd.HookAnnotation, argocd.DeletePolicyAnnotation, argocd.HelmHookAnnotation, argocd.HelmDeletePolicyAnnotation})
		if ok && near != name {
			p.report(unknownHook, m.annotation(name).Pos(), "Argo CD does not know this annotation, and passes over it", "rename it to "+near)
		}
	}
	helm := argocd.Words(m.annotations[argocd.HelmHookAnnotation])
	if m.hook.IsHook && !m.hook.Sync && !m.hook.Delete() && slices.ContainsFunc(helm, func(w string) bool { return slices.Contains(helmPhasesSkipped, w) }) {
		p.report(skippedHook, m.annotation(argocd.HelmHookAnnotation).Pos(), "Argo CD never applies this kind of Helm hook",
			"nothing, unless it should run: then add "+argocd.HookAnnotation+": PostSync")
	}
}

// suggestWord also knows Helm's spelling for Argo CD's, and the reverse.
func suggestWord(word string, words []string) string {
	for _, candidate := range words {
		if strings.EqualFold(strings.ReplaceAll(word, "-", ""), strings.ReplaceAll(candidate, "-", "")) {
			word = candidate
		}
	}
	return suggest.From(word, words)
}

// checkSupport returns the hook less the phases that this version never runs.
func (p *pass) checkSupport(m manifest) argocd.Hook {
	hook := m.hook
	for _, phase := range []struct {
		name, since string
		set         *bool
		needs       argocd.Behavior
	}{
		{"PreDelete", "3.3", &hook.PreDelete, argocd.PreDeleteHooks},
		{"PostDelete", "2.10", &hook.PostDelete, argocd.PostDeleteHooks},
	} {
		if !*phase.set {
			continue
		}
		annotation, rule := m.hookAnnotation(phase.name), unsupportedHook
		if annotation.Key() == argocd.HelmHookAnnotation {
			rule = rule.as(Warning)
		}
		switch {
		case !p.Version.Has(phase.needs):
			p.report(rule, annotation.Pos(), fmt.Sprintf("Argo CD %s never runs %s hooks", p.Version, phase.name), "upgrade to "+phase.since+", or do this work another way")
		case len(argocd.Words(annotation.Text())) > 1 && !p.Version.Has(argocd.DeleteHookLists):
			p.report(rule, annotation.Pos(), fmt.Sprintf("Argo CD %s never runs a %s hook that names other phases too", p.Version, phase.name),
				"make a copy of the object for that phase alone, or upgrade to 3.3.5")
		default:
			continue
		}
		*phase.set = false
	}
	return hook
}

func (p *pass) checkLeftBehind(m manifest) {
	h := m.hook
	if !h.Sync || !m.runs() || m.name == "" || h.BeforeHookCreation || h.HookSucceeded && h.HookFailed || m.hasOption("Replace=true") && m.hasOption("Force=true") {
		return
	}
	annotation, fix := m.annotation(argocd.DeletePolicyAnnotation), "add BeforeHookCreation to the policy"
	if !annotation.Exists() {
		annotation, fix = m.annotation(argocd.HelmDeletePolicyAnnotation), "add before-hook-creation to the policy"
	}
	rule, message := hookLeftBehind, "after a success this hook stays, and the next sync takes that result without running it"
	if h.HookSucceeded {
		message = "after a failure this hook stays, and the next sync fails on it without running it"
	}
	if ttl, _ := m.shortestTTL(); ttl != nil {
		rule, message = rule.as(Note), message+", until its TTL passes"
	}
	p.report(rule, annotation.Pos(), message, fix)
}

func (p *pass) checkReplace(m manifest) {
	// A hook that is never there already is created, and not replaced.
	h := m.hook
	alwaysNew := h.IsHook && (h.BeforeHookCreation || h.HookSucceeded && h.HookFailed || !h.Sync || m.name == "")
	if m.kind != jobKind || !m.hasOption("Replace=true") || alwaysNew || m.Get("spec", "manualSelector").Decode() == true {
		return
	}
	rule := replaceWithoutForce
	if ttl, _ := m.shortestTTL(); ttl != nil || h.HookSucceeded {
		rule = rule.as(Warning) // it may be gone in time
	}
	const message = "a Job cannot be replaced, since its selector is immutable, so any sync that finds it there fails"
	switch at := m.annotation(argocd.SyncOptionsAnnotation).Pos(); {
	case !p.Version.Has(argocd.ForceOption):
		p.report(rule, at, message, "make the Job a hook, or upgrade to 2.12 for Force=true")
	case !m.hasOption("Force=true"):
		p.report(rule, at, message, "write Force=true,Replace=true")
	}
}
