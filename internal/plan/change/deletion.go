package change

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// Deletion plans the end of an Application, given whether it is itself deleted. The finalizer and
// the options that count are the live ones.
func (w World) Deletion(app State, when When) *Plan {
	p := &Plan{End: Succeeds, Start: map[When]Start{Surely: Deleted, OnRequest: DeletedOnRequest, Never: NeverDeleted}[when]}
	var objects []*order.Object
	byID := map[kube.ID]*Object{}
	for i, m := range app.Manifests {
		o := &Object{ID: w.ID(app.Application, m.Object), Old: m.Object, Data: w.dataOf(&app.Manifests[i], app), step: noStep}
		if !app.Cascades() && m.StaysAfterSync() {
			o.Stays = Orphaned
		}
		// An Application that holds itself is spared by its own cascade.
		isItself := m.Kind == argocd.ApplicationKind && o.ID.Name == app.Name && o.Namespace == app.Namespace
		p.Objects, byID[m.ID] = append(p.Objects, o), o
		if !isItself {
			objects = append(objects, m.Object)
		}
	}
	p.Steps = slices.DeleteFunc(plan.Deletion(w.Instance, app.Application, objects).Steps, func(step plan.Step) bool {
		return step.Phase == order.Delete && !app.Cascades()
	})
	for i, step := range p.Steps {
		for j, e := range step.Entries {
			o := byID[e.ID]
			step.Entries[j].Object, step.Entries[j].Action = o.Name(), plan.Run
			if step.Phase == order.Delete {
				step.Entries[j].Action, o.Deleted, o.NeedsConfirmation = plan.Delete, when, w.confirmationOf(o.Old, app.Application)
			}
			if o.step == noStep {
				o.step, o.Action = i, step.Entries[j].Action
			}
		}
	}
	p.awaitConfirmation()
	return p
}

func (w World) confirmationOf(o *order.Object, app *argocd.Application) string {
	if o.Protection("Delete=", app) == argocd.SyncOptionConfirmDelete {
		return argocd.SyncOptionConfirmDelete
	}
	if o.Protection("Prune=", app) == argocd.SyncOptionConfirmPrune && w.Version.Has(argocd.DefaultProtections) {
		return argocd.SyncOptionConfirmPrune
	}
	return ""
}

// awaitConfirmation has one object hold the whole cascade.
func (p *Plan) awaitConfirmation() {
	i := slices.IndexFunc(p.Objects, func(o *Object) bool { return o.NeedsConfirmation != "" })
	if i < 0 {
		return
	}
	p.End, p.Obstacle, p.isHeld = AwaitsConfirmation, p.Objects[i], true
	p.stop = slices.IndexFunc(p.Steps, func(step plan.Step) bool { return step.Phase == order.Delete })
	for _, o := range p.Objects {
		o.Deleted = min(o.Deleted, OnRequest)
	}
}
