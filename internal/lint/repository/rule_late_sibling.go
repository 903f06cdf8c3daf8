package repository

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var lateSiblingRule = rule.Rule[member]{
	ID:       "late-sibling",
	Severity: finding.Warning,
	If:       func(m member) bool { return m.Parent != nil },
	Check:    checkLateSibling,
	Doc: "An Application needs a CRD or a Namespace that only a sibling in a later wave of their parent makes. " +
		"On a new cluster its sync fails, and if Applications have a health check, the parent waits for ever.",
}

func checkLateSibling(m member) (problems []rule.Problem) {
	isLater := func(other *Application) bool { return other.Parent == m.Parent && other.wave() > m.wave() }
	var said []*Application
	for _, o := range m.Objects {
		for _, need := range m.needs(o) {
			makers := m.makers[need]
			if len(makers) == 0 || slices.ContainsFunc(makers, func(maker *Application) bool { return !isLater(maker) }) {
				continue
			}
			if maker := slices.MinFunc(makers, func(a, b *Application) int { return a.wave() - b.wave() }); !slices.Contains(said, maker) {
				said, problems = append(said, maker), append(problems, m.tooEarly(o, need, maker))
			}
		}
	}
	return problems
}

func (m member) tooEarly(o *order.Object, need objectKey, maker *Application) rule.Problem {
	what, consequence := need.Subject(), "its first sync fails"
	if need.Kind == order.CRDKind {
		what = "the CRD of " + need.Name
	}
	if m.Check(argocd.ApplicationKind).Exists() {
		consequence = "it cannot sync, and " + m.Parent.subject() + " waits for it for ever"
	}
	return rule.Problem{
		At: m.at("metadata", "annotations", argocd.SyncWaveAnnotation),
		Message: fmt.Sprintf("%s is in wave %d, and its %s needs %s, which %s makes in wave %d, so on a new cluster %s",
			m.subject(), m.wave(), o.Subject(), what, maker.subject(), maker.wave(), consequence),
		Fix: fmt.Sprintf("annotate %s with %s: \"%d\"", m.subject(), argocd.SyncWaveAnnotation, maker.wave()+1),
	}
}

func (a *Application) wave() int { return order.Wave(a.Annotations) }

// needs returns what must be in the cluster before an object can be applied.
func (m member) needs(o *order.Object) []objectKey {
	if !o.IsSynced() {
		return nil
	}
	needs := []objectKey{m.kindKey(string(o.Kind))}
	namespace := m.keyOf(m.Application, o).Namespace
	// Kubernetes makes some Namespaces, and Argo CD's own is there before any Application.
	isThere := namespace == "default" || strings.HasPrefix(namespace, "kube-") || namespace == m.Namespace && m.Target == m.Host
	if _, isKnown := m.scope(o.Kind); !isThere && (isKnown || o.Namespace != "") {
		needs = append(needs, m.namespaceKey(namespace))
	}
	return needs
}

// makes returns the kinds and the Namespaces that a sync brings.
func (a *Application) makes() (made []objectKey) {
	if a.HasSyncOption(argocd.SyncOptionNamespace) {
		made = append(made, a.namespaceKey(a.Destination.Namespace))
	}
	for _, o := range a.Objects {
		if o.Kind == order.NamespaceKind && o.IsSynced() {
			made = append(made, a.namespaceKey(o.Name))
		} else if o.Kind == order.CRDKind && o.IsSynced() {
			made = append(made, a.kindKey(string(o.Defines)))
		}
	}
	return made
}

func (a *Application) namespaceKey(name string) objectKey {
	return objectKey{a.Target, kube.ID{Kind: order.NamespaceKind, Name: name}}
}

func (a *Application) kindKey(kind string) objectKey {
	return objectKey{a.Target, kube.ID{Kind: order.CRDKind, Name: kind}}
}
