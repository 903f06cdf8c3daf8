package installer

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var tooLargeRule = rule.Rule[installation]{
	ID:       "too-large",
	Severity: finding.Error,
	Check:    checkTooLarge,
	Doc: "`argocd-cm` has more than the 1 MiB of values that Kubernetes stores. " +
		"Past the 256 KiB that a client-side apply can hold, it is a warning.",
}

func checkTooLarge(in installation) []rule.Problem {
	excess := in.Excess()
	keepsNoCopy := in.Owner != nil && (in.Owner.HasSyncOption(argocd.SyncOptionServerSide) || in.Owner.HasSyncOption(argocd.SyncOptionReplace))
	if excess == nil || keepsNoCopy && !excess.IsFatal {
		return nil
	}
	problem := rule.Problem{At: in.At(in.Root), Message: excess.Problem, Fix: excess.Fix}
	if !excess.IsFatal {
		problem.Severity = finding.Warning
	}
	return []rule.Problem{problem}
}
