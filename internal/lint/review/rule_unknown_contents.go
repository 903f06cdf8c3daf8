package review

import (
	"cmp"
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var unknownContentsRule = rule.Rule[Application]{
	ID:       "unknown-contents",
	Severity: finding.Warning,
	If: func(a Application) bool {
		return a.Unknown != "" && a.IsDeletion() && a.Start != change.NeverDeleted && (a.Manifest == nil || a.Manifest.Cascades())
	},
	Check: func(a Application) []rule.Problem {
		goes := cmp.Or(a.Handover, "goes")
		return problem(a.At, fmt.Sprintf("%s %s, with all that it holds, and its contents are unknown: %s", a.Subject, goes, a.Unknown),
			"look in Argo CD for any data that it holds; to keep every object, "+a.withoutCascade())
	},
	Doc: "An Application with the resources finalizer, or an ApplicationSet, is removed, and what it held cannot be rendered.",
}
