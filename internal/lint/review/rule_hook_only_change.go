package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var hookOnlyChangeRule = rule.Rule[Object]{
	ID:       "hook-only-change",
	Severity: finding.Warning,
	If: func(o Object) bool {
		isIdle := o.App.Start == change.InSync || o.App.Start == change.OnlyPrunes
		return isIdle && o.New != nil && o.New.IsHook && o.New.IsSynced() && o.IsChanged()
	},
	Check: func(o Object) []rule.Problem {
		return problem(o.At(),
			fmt.Sprintf("%s is a hook, and a change to hooks alone starts no sync of %s, so it does not run until something else changes",
				o.Name(), o.App.Subject),
			"change an ordinary object of the Application along with it, such as an annotation on a ConfigMap, or sync by hand")
	},
	Doc: "A hook is new or has changed, and nothing else that would start a sync has. Argo CD does not compare hooks.",
}
