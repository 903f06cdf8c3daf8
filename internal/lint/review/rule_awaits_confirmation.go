package review

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var awaitsConfirmationRule = rule.Rule[Object]{
	ID:       "awaits-confirmation",
	Severity: finding.Warning,
	If:       Object.awaitsConfirmation,
	Check:    checkAwaitsConfirmation,
	Doc: "`Prune=confirm` or `Delete=confirm` holds a sync or a deletion until somebody confirms it in Argo CD. " +
		"It is a note for an object that holds no data.",
}

func (o Object) awaitsConfirmation() bool {
	holdsUp := func(other *change.Object) bool { return other.NeedsConfirmation != "" }
	isHeld := o.Deleted == change.OnRequest && o.Stays == 0 && o.Data.Loss != "" && !o.losesData()
	return o.App.IsDue() && o.App.Handover == "" && (holdsUp(o.Object) || isHeld && slices.ContainsFunc(o.App.Objects, holdsUp))
}

func checkAwaitsConfirmation(o Object) []rule.Problem {
	p := rule.Problem{
		At: o.At(), Message: fmt.Sprintf("%s waits until somebody confirms that it is to delete %s", o.App.Subject, o.Name()),
		Fix: `confirm that with "argocd app confirm-deletion" once this is merged`,
	}
	if o.Data.Loss == "" {
		p.Severity = finding.Note
	} else {
		p.Message, p.Fix = p.Message+", and with it "+o.Data.Loss, "put the manifest back, or "+p.Fix
	}
	return []rule.Problem{p}
}
