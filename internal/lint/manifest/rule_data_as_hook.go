package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var dataAsHookRule = rule.Rule[Application]{
	ID:       "data-as-hook",
	Severity: finding.Error,
	Check:    checkDataAsHook,
	Doc: "A volume claim, a volume, a StatefulSet, a well-known operator's database, a Namespace or a CRD is a sync hook, so each " +
		"sync deletes it and creates it anew. Neither `helm.sh/resource-policy: keep` nor `Delete=false` protects it. What only hooks " +
		"mount, or `HookSucceeded` deletes, is taken for scratch space.",
}

const (
	volumeClaimKind health.GroupKind = "PersistentVolumeClaim"
	statefulSetKind health.GroupKind = "apps/StatefulSet"
)

// lossOf says what deleting an object of a kind costs, or "" if it holds no data.
func lossOf(kind health.GroupKind) string {
	switch {
	case kind == volumeClaimKind || kind == "PersistentVolume":
		return "the sync hangs while it is in use, and otherwise its data may be lost"
	case kind == order.NamespaceKind:
		return "everything in it goes too"
	case kind == order.CRDKind:
		return "every object of its kind goes too"
	case kind == statefulSetKind:
		return "all its Pods stop, and lose whatever is not on a retained volume"
	case kinds.IsDatabase(kind):
		return "it goes down, and its operator may delete the data"
	}
	return ""
}

func checkDataAsHook(app Application) []rule.Problem {
	byClaim := map[string][]mount{}
	for _, object := range app.Objects {
		for _, m := range object.mounts {
			byClaim[m.claim] = append(byClaim[m.claim], m)
		}
	}

	var problems []rule.Problem
	for _, object := range app.Objects {
		isRecreated := object.hookAt != nil && object.Declared.Sync() && object.BeforeHookCreation && !object.IsGenerated
		if !isRecreated || object.HookSucceeded || lossOf(object.Kind) == "" {
			continue
		}
		var mounts []mount
		if object.Kind == volumeClaimKind {
			mounts = mountsIn(object.Namespace, byClaim[object.Name])
		}
		lasting := slices.IndexFunc(mounts, func(m mount) bool { return m.outlastsSync })
		if mounts != nil && lasting < 0 {
			continue
		}

		problem := rule.Problem{
			At:       *object.hookAt,
			Severity: finding.Warning,
			Message: fmt.Sprintf("%s is a hook, so Argo CD deletes it and creates it anew at every sync: %s",
				object.Subject(), lossOf(object.Kind)),
			Fix: "remove its hook annotations; if a PreSync hook needs it, give that hook " +
				argocd.HookAnnotation + ": Sync",
		}
		if mounts != nil {
			problem.Message += "; " + mounts[lasting].workload + " mounts it"
			// Two files of one folder may belong to different Applications.
			if app.IsWhole || mounts[lasting].file == object.hookAt.File {
				problem.Severity = finding.Error
			}
		}
		problems = append(problems, problem)
	}
	return problems
}

// A mount is one workload's use of a volume claim.
type mount struct {
	claim, namespace string
	workload, file   string
	outlastsSync     bool
}

// mountsIn returns the mounts that may be in a namespace. An object without one goes
// to the Application's, which could be any.
func mountsIn(namespace string, mounts []mount) []mount {
	var found []mount
	for _, m := range mounts {
		if m.namespace == namespace || m.namespace == "" || namespace == "" {
			found = append(found, m)
		}
	}
	return found
}

func (o *Object) mounts() []mount {
	neverRuns := o.hook.IsHook && !o.hook.Sync() && !o.hook.Delete()
	if !isApplied(o) || neverRuns {
		return nil
	}
	var mounts []mount
	for _, pod := range append(o.templates(), o.root) {
		for _, volume := range pod.Get("spec", "volumes").Items() {
			claim := volume.Get("persistentVolumeClaim", "claimName")
			if !claim.Exists() {
				continue
			}
			// The strings are copied so that they cannot keep the document in memory.
			mounts = append(mounts, mount{
				claim:        strings.Clone(claim.Text()),
				namespace:    o.planned.Namespace,
				workload:     o.subject(),
				file:         o.File,
				outlastsSync: !o.hook.IsHook || !o.runs(),
			})
		}
	}
	return mounts
}
