package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var takenObjectRule = rule.Rule[Object]{
	ID:       "taken-object",
	Severity: finding.Warning,
	If: func(o Object) bool {
		return o.Action == plan.Create && o.Kind != order.CRDKind && o.App.Manifest.HasSyncOption(argocd.SyncOptionFailOnShared) &&
			o.App.Holder(o.Object) != ""
	},
	Check: func(o Object) []rule.Problem {
		return problem(o.At(),
			fmt.Sprintf("%s is marked as that of %s, so with %s the whole sync of %s fails for as long as it exists",
				o.Name(), o.App.Holder(o.Object), argocd.SyncOptionFailOnShared, o.App.Subject),
			"first merge a change that takes "+argocd.SyncOptionFailOnShared+" off the Application, and put it back after the move")
	},
	Doc: "An Application with `FailOnSharedResource=true` takes over an object from another.",
}
