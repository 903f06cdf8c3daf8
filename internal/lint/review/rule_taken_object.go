package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var takenObjectRule = rule.Rule[Application]{
	ID:       "taken-object",
	Severity: finding.Warning,
	If: func(a Application) bool {
		return !a.IsDeletion() && a.Manifest.HasSyncOption(argocd.SyncOptionFailOnShared)
	},
	Check: checkTakenObject,
	Doc:   "An Application with `FailOnSharedResource=true` takes over an object from another.",
}

func checkTakenObject(a Application) []rule.Problem {
	var taken []string
	holder := ""
	for _, o := range a.Objects {
		if o.Action == plan.Create && o.Kind != order.CRDKind && a.Holder(o) != "" {
			taken, holder = append(taken, o.Name()), a.Holder(o)
		}
	}
	if taken == nil {
		return nil
	}
	return problem(a.At,
		fmt.Sprintf("%s has %s, so its whole sync fails for as long as %s has %s",
			a.Subject, argocd.SyncOptionFailOnShared, holder, suggest.Some(taken, 3)),
		"first merge a change that takes "+argocd.SyncOptionFailOnShared+" off the Application, and put it back after the move")
}
