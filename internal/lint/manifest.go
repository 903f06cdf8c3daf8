package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	jobKind      health.GroupKind = "batch/Job"
	workflowKind health.GroupKind = "argoproj.io/Workflow"
	podKind      health.GroupKind = "Pod"
)

// A manifest is a rendered Kubernetes object.
type manifest struct {
	*yamlfile.Node
	kind            health.GroupKind
	namespace, name string
	annotations     map[string]string
	hook            argocd.Hook
}

func readManifest(root *yamlfile.Node) manifest {
	metadata := root.Get("metadata")
	m := manifest{
		Node: root, namespace: metadata.Get("namespace").Text(), name: metadata.Get("name").Text(), annotations: map[string]string{},
		kind: health.GroupKindOf(map[string]any{"apiVersion": root.Get("apiVersion").Text(), "kind": root.Get("kind").Text()}),
	}
	for _, field := range metadata.Get("annotations").Fields() {
		m.annotations[field.Key()] = field.Text()
	}
	m.hook = argocd.HookOf(m.annotations)
	return m
}

func (m manifest) displayName() string {
	return cmp.Or(m.name, m.Get("metadata", "generateName").Text())
}

func (m manifest) annotation(name string) *yamlfile.Node {
	return m.Get("metadata", "annotations", name)
}

// hookAnnotation returns the annotation that names one of the phases.
func (m manifest) hookAnnotation(argoCDPhases ...string) *yamlfile.Node {
	if slices.ContainsFunc(argocd.Words(m.annotations[argocd.HookAnnotation]), func(w string) bool { return slices.Contains(argoCDPhases, w) }) {
		return m.annotation(argocd.HookAnnotation)
	}
	return m.annotation(argocd.HelmHookAnnotation)
}

func (m manifest) hasOption(option string) bool {
	return slices.Contains(argocd.Words(m.annotations[argocd.SyncOptionsAnnotation]), option)
}

// runs reports whether the object runs to a result.
func (m manifest) runs() bool {
	return m.kind == jobKind || m.kind == workflowKind || m.kind == podKind
}

func (p *pass) checkManifest(m manifest) {
	p.noteProvided(m)
	p.checkHookWords(m)
	// A controller's child is in no Git, and a skipped object is never applied.
	if m.Get("metadata", "ownerReferences").Exists() || strings.TrimSpace(m.annotations[argocd.HookAnnotation]) == "Skip" {
		return
	}
	m.hook = p.checkSupport(m)
	p.checkTTL(m)
	p.checkReplace(m)
	p.checkLeftBehind(m)
	if m.hook.Delete() {
		p.checkDeleteHook(m)
	}
}
