package change

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan"
)

func (o *Object) becomesHook() bool { return isOrdinary(o.Old) && o.New != nil && o.New.Sync() }

// clears reports whether a hook's policy deletes it at the end of the sync. That takes its live namesake even if it has not run.
func (p *Plan) clears(hook *Object) bool {
	return p.End == Succeeds && hook.New.HookSucceeded || p.End == Fails && hook.New.HookFailed
}

// meetPrune settles an object that becomes a hook. Until that is applied, Argo CD also has a task to prune the live one.
func (p *pair) meetPrune() {
	// The two tasks of one phase share a result, so the hook counts as done if Argo CD pauses after the prune.
	isDropped := p.New.RunsIn(argocd.Sync) && (p.pruneStep < p.step || !p.isPruned && p.New.BeforeHookCreation)
	switch {
	case p.step < p.pruneStep:
		p.isPruned, p.Stays, p.NeedsConfirmation, p.Deleted = false, 0, "", p.deletedByApply()
	case isDropped && (p.isPruned || p.pruneStep == p.step):
		p.step, p.Action, p.Refusals = p.pruneStep, plan.Prune, nil
		p.isPruned, p.Stays, p.Deleted = true, 0, Surely
	case isDropped:
		p.step, p.Action, p.Refusals = p.pruneStep, "", nil
		if p.Deleted = p.deletedByApply(); p.Stays == Unpruned {
			p.Deleted = max(p.Deleted, OnRequest)
		}
	case p.isPruned:
		p.Action, p.Refusals = plan.Run, nil
	case p.New.IsSynced():
		p.Stays = 0
	}
}

// endHook adds what the end of the sync does with a hook that was live before.
func (p *Plan) endHook(o *pair) {
	// A SyncFail hook is applied over the object if the sync fails before it has pruned that.
	if o.isPruned && !p.reachesPrunes(o.pruneStep) && !o.New.IsSynced() && !o.New.BeforeHookCreation {
		o.Action = plan.Update
	}
	if p.clears(o.Object) || o.Action == plan.Run && p.Reaches(o.Object) {
		o.Stays, o.Deleted = 0, Surely
	}
}
