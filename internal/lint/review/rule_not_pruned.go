package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var notPrunedRule = rule.Rule[Object]{
	ID:       "not-pruned",
	Severity: finding.Warning,
	If: func(o Object) bool {
		isLeft := o.Stays == change.Unpruned || o.Stays == change.Untracked || o.Stays == change.Leftover
		return isLeft && !o.losesData() && o.App.Heir(o.Object) == ""
	},
	Check: checkNotPruned,
	Doc: "An object leaves Git and stays in the cluster, since pruning is off, or it is a CRD or a hook. " +
		"It is a note unless it is a CRD or holds data.",
}

func checkNotPruned(o Object) []rule.Problem {
	const byHand = "delete it with kubectl if it is to go"
	p := rule.Problem{At: o.At(), Message: o.Name() + " has left Git, and stays in the cluster, since "}
	switch o.Stays {
	case change.Untracked:
		p.Message, p.Fix = p.Message+"Argo CD never prunes a CRD", byHand+", which deletes every object of its kind"
	case change.Leftover:
		p.Message, p.Fix = p.Message+"Argo CD never prunes a hook", byHand
	default:
		p.Message, p.Fix = p.Message+o.App.Subject+" does not prune by itself", "sync with pruning if it is to go"
		if o.Data.Loss != "" {
			p.Message += fmt.Sprintf("; any sync with pruning deletes it, and with it %s", o.Data.Loss)
			p.Fix = protectFirst(argocd.SyncOptionNoPrune)
		}
	}
	if o.Data.Loss == "" {
		p.Severity = finding.Note
	}
	return []rule.Problem{p}
}
