package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// It is about the workload, so that accepting the loss of the claim does not accept the hang too.
var claimInUseRule = rule.Rule[Object]{
	ID:       "claim-in-use",
	Severity: finding.Error,
	If:       func(o Object) bool { return o.App.End == change.Hangs && o.App.Obstacle.MountedBy == o.Object },
	Check:    checkClaimInUse,
	Doc:      "A sync waits until a volume claim is deleted, and a workload still mounts it.",
}

func checkClaimInUse(o Object) []rule.Problem {
	claim := o.App.Obstacle.Name()
	return problem(o.At(),
		fmt.Sprintf("%s still mounts %s when Argo CD deletes that, so the sync of %s waits for ever", o.Name(), claim, o.App.Subject),
		fmt.Sprintf("first merge a change that only takes %s out of its volumes, and let that sync", claim))
}
