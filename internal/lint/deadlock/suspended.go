package deadlock

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// pauseFields has the field of the spec that keeps Argo CD's check for a kind from ever answering Healthy.
var pauseFields = map[health.GroupKind]string{
	"apps/Deployment":                           "paused",
	"argoproj.io/Rollout":                       "paused",
	"cluster.x-k8s.io/Cluster":                  "paused",
	"cluster.x-k8s.io/MachineDeployment":        "paused",
	jobKind:                                     "suspend",
	workflowKind:                                "suspend",
	"helm.toolkit.fluxcd.io/HelmRelease":        "suspend",
	"kustomize.toolkit.fluxcd.io/Kustomization": "suspend",
	"source.toolkit.fluxcd.io/GitRepository":    "suspend",
	"source.toolkit.fluxcd.io/HelmRepository":   "suspend",
	"source.toolkit.fluxcd.io/OCIRepository":    "suspend",
}

func (r reader) readPause(root *yamlfile.Node) {
	name, canPause := pauseFields[r.Kind]
	// Kueue resumes the Jobs of its queues.
	if !canPause || root.Get("metadata", "labels", "kueue.x-k8s.io/queue-name").Exists() {
		return
	}
	if field := root.Get("spec", name); field.Decode() == true {
		r.pausedAt = new(r.ctx.At(field))
	}
}

// findSuspended reports the objects that a sync waits for, and that their own manifests hold back.
func (f *firstSync) findSuspended(found problems) {
	dependents := sync.OnceValue(f.dependents)
	for _, o := range f.awaited {
		if o.pausedAt == nil || !f.hasCheck(o.Kind) {
			continue
		}
		var doubts []doubt
		if podLives[o.Kind] == podsOnce {
			doubts = append(doubts, doubt{condition: "nothing else resumes it"})
		} else if f.HasOwnCheck(o.Kind) {
			doubts = append(doubts, ownCheckWaits(o))
		}
		if !f.IsWhole && !o.IsHook && f.neighbours[o.Pos.File].last == f.stepOf[o] {
			doubts = append(doubts, oneApplication)
		}
		field := "spec." + pauseFields[o.Kind]
		message := fmt.Sprintf("%s in %s has %s: true, so it is never Healthy, and the sync waits for it for ever", o, f.first(o), field)
		found.add(waitsForSuspended, newProblem(*o.pausedAt, message, f.unpause(o, field, dependents()[o]), doubts))
	}
}

// unpause leaves the choice to the user, since the object may be held back for a reason.
func (f *firstSync) unpause(o *Object, field string, dependents []*Object) string {
	edit := fmt.Sprintf("remove %s from %s; or if it is not to run yet, ", field, o)
	last := f.lastStep()
	if o.IsHook || last.Phase != argocd.Sync {
		return edit + "take it out of the Application"
	}
	if slices.ContainsFunc(last.Tasks, func(task order.Task) bool { return task.IsHook }) {
		last.Wave++
	}
	moved := append([]string{"it"}, namesOf(dependents)...)
	return fmt.Sprintf("%sgive %s %s, since no sync waits for its last wave", edit, listOf(moved, "and"), inWave(last.Wave))
}

// dependents has, for each workload, the autoscalers and APIServices that must not come before it.
func (f *firstSync) dependents() map[*Object][]*Object {
	all := map[*Object][]*Object{}
	for _, o := range f.awaited {
		for _, n := range o.needs {
			switch n.rule {
			case apiServiceBeforeBackend:
				n.kind = backend
			case autoscalerBeforeTarget:
			default:
				continue
			}
			for _, offered := range f.someOffers(n.ref) {
				all[offered.provider] = append(all[offered.provider], o)
			}
		}
	}
	return all
}
