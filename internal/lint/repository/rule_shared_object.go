package repository

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var sharedObjectRule = rule.Rule[member]{
	ID:       "shared-object",
	Severity: finding.Warning,
	Check:    checkSharedObject,
	Doc: "Two Applications sync one object to the same cluster. Each sync takes it from the other, which is then OutOfSync. " +
		"For a CRD, which Argo CD does not track, it is a note.",
}

func checkSharedObject(m member) (problems []rule.Problem) {
	var others []*Application
	shared := map[*Application][]objectKey{}
	for _, o := range m.Objects {
		key := m.keyOf(m.Application, o)
		other := m.holders[key][0]
		// Another rule speaks of two Applications of one name, and a hook is never compared.
		if other.key() == m.key() || o.Kind == argocd.ApplicationKind || o.IsHook || o.IsGenerated || !o.IsSynced() {
			continue
		}
		if shared[other] == nil {
			others = append(others, other)
		}
		shared[other] = append(shared[other], key)
	}
	for _, other := range others {
		problems = append(problems, m.sharing(other, shared[other]))
	}
	return problems
}

func (m member) sharing(other *Application, objects []objectKey) rule.Problem {
	problem, consequence := rule.Problem{At: m.at("metadata", "name")}, "each sync makes the other OutOfSync"
	if tracked := slices.DeleteFunc(slices.Clone(objects), func(o objectKey) bool { return o.Kind == order.CRDKind }); len(tracked) > 0 {
		objects = tracked
	} else {
		problem.Severity, consequence = finding.Note, "they undo each other's work once their copies differ"
	}
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = plan.Name(o.ID)
	}
	problem.Message = fmt.Sprintf("%s and %s both sync %s to one cluster, so %s",
		m.subject(), other.subject(), suggest.Some(names, 3), consequence)
	problem.Fix = "keep each object in one Application, or give the two different names or namespaces"
	if objects[0].Kind == order.NamespaceKind {
		problem.Fix = "keep the Namespace in one Application; first sync it with " + argocd.SyncOptionsAnnotation +
			": Prune=false, or taking it out of the other may delete it with all that it holds"
	}
	if m.Area != other.Area {
		problem.Severity, problem.Fix = finding.Note, "if one Argo CD has both, list their roots under apps.roots, and "+problem.Fix
	}
	return problem
}
