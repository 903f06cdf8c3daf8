package lint

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
)

var (
	deleteHookHealth = Rule{
		ID: "delete-hook-health", Severity: Error,
		Doc: "On 2.10 and 2.11, a PostDelete hook's kind has no health, and the controller panics. A script for the kind among the files cures it, as the bundle does for accounts and RBAC. It is a note for a custom kind.",
	}
	deleteHookOrder = Rule{ID: "delete-hook-order", Severity: Warning, Doc: "A delete hook has a sync wave, and Argo CD creates all delete hooks at once. Helm's weight on an object that does not run is a note."}
	deleteHookName  = Rule{ID: "delete-hook-name", Severity: Error, Doc: "A delete hook has only a `generateName`. Argo CD never finds it by name, and creates it again and again."}
)

// kindsWithHealth are the built-in kinds that Argo CD 2.11 checks.
var kindsWithHealth = []health.GroupKind{
	podKind, "Service", "PersistentVolumeClaim", "apps/Deployment", "apps/StatefulSet", "apps/ReplicaSet", "apps/DaemonSet", jobKind, workflowKind,
	"extensions/Ingress", "networking.k8s.io/Ingress", "autoscaling/HorizontalPodAutoscaler", "apiregistration.k8s.io/APIService",
}

var builtinChecks = sync.OnceValue(health.Builtin)

// An unhealthyHook is a finding that stands unless some file has a script.
type unhealthyHook struct {
	kind health.GroupKind
	Finding
}

func (p *pass) checkDeleteHook(m manifest) {
	if m.name == "" && m.Get("metadata", "generateName").Exists() {
		p.report(deleteHookName, m.Get("metadata", "generateName").Pos(),
			"Argo CD looks for a delete hook by name, never finds this one, and creates it again and again", "give it a name")
	}
	p.checkOrder(m)
	p.noteUnhealthy(m)
	p.noteNeeded(m)
}

func (p *pass) checkOrder(m manifest) {
	for _, name := range []string{"argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"} {
		if value, set := m.annotations[name]; set && !m.hook.Sync && strings.TrimSpace(value) != "0" {
			rule := deleteHookOrder
			if !m.runs() && strings.HasPrefix(name, "helm") {
				rule = rule.as(Note) // a Pod that needs it waits for it
			}
			p.report(rule, m.annotation(name).Pos(), "this has no effect: Argo CD creates all the delete hooks of a phase at once",
				"remove it; if the order matters, do the steps in one Job")
		}
	}
}

func (p *pass) noteUnhealthy(m manifest) {
	if !p.Version.Has(argocd.NilHealthPanic) || slices.Contains(kindsWithHealth, m.kind) {
		return
	}
	inBundle := slices.ContainsFunc(builtinChecks(), func(c health.Check) bool { return c.GroupKind == m.kind })
	if p.Admission && inBundle {
		return
	}
	rule, has := deleteHookHealth, "has"
	if !isBuiltin(m.kind) {
		rule, has = rule.as(Note), "may have"
	}
	fix := fmt.Sprintf(`add %s with: return {status = "Healthy"}`, argocd.Key{Field: argocd.Health, GroupKind: m.kind})
	if inBundle {
		fix = "install the bundle from hookhealth generate"
	}
	message := fmt.Sprintf("%s %s no health, so Argo CD %s panics on this hook and the Application never finishes deleting", m.kind, has, p.Version)
	if f, ok := p.finding(rule, m.hookAnnotation("PostDelete").Pos(), message, fix+", or upgrade to 2.12"); ok {
		p.unhealthy = append(p.unhealthy, unhealthyHook{m.kind, f})
	}
}

func (f *facts) withoutHealth() (findings []Finding) {
	for _, hook := range f.unhealthy {
		if !slices.ContainsFunc(f.configured, func(c argocd.Customizations) bool { return len(c.Lookup(hook.kind)) > 0 }) {
			findings = append(findings, hook.Finding)
		}
	}
	return findings
}
