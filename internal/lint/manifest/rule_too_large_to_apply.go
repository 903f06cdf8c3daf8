package manifest

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var tooLargeToApplyRule = rule.Rule[*Object]{
	ID:       "too-large-to-apply",
	Severity: finding.Error,
	Stop:     change.Stop{At: change.OnApply, Cause: "is too large to apply"},
	If: func(o *Object) bool {
		return isApplied(o) && o.planned.IsSynced() && !isSettings(o) && mayBeTooLarge(o)
	},
	Check: checkTooLargeToApply,
	Doc: "An object is too large for a client-side apply, which keeps a copy of it within Kubernetes' 256 KiB of annotations. No " +
		"ConfigMap or Secret can pass 1 MiB.",
}

// isSettings is true of the objects that the rule too-large is for.
func isSettings(o *Object) bool {
	return o.planned.Kind == "ConfigMap" && o.planned.Name == argocd.ConfigMapName || o.planned.Kind == "argoproj.io/ArgoCD"
}

// mayBeTooLarge spares most objects the encoding. JSON takes at most six bytes for one, and an annotation counts twice.
func mayBeTooLarge(o *Object) bool { return 7*o.root.Size() > validation.TotalAnnotationSizeLimitB }

func checkTooLargeToApply(o *Object) []rule.Problem {
	object := kube.Fields(o.root.Decode().(map[string]any))
	problem := rule.Problem{At: o.At(o.root.Get("metadata", "name"))}
	if stored := kube.DataSize(object); stored > corev1.MaxSecretSize {
		problem.Message = fmt.Sprintf("%s has %d KiB of values, and Kubernetes stores at most 1024 KiB", o.subject(), kube.KiB(stored))
		problem.Fix = "split it into several, or keep the data elsewhere"
		return []rule.Problem{problem}
	}
	applied := kube.AppliedSize(object)
	if applied <= validation.TotalAnnotationSizeLimitB || o.isReplaced() || o.planned.IsAppliedOnServer(o.Owner) {
		return nil
	}
	problem.Message = fmt.Sprintf("a client-side apply of %s needs %d KiB of annotations, and fails over 256 KiB",
		o.subject(), kube.KiB(applied))
	problem.Fix = fmt.Sprintf("annotate %s with %s", o.subject(), o.planned.AddOption(argocd.SyncOptionServerSide))
	if !o.hasSyncOption(argocd.SyncOptionClientSide) {
		problem.Fix += "; or add " + argocd.SyncOptionServerSide + " to the syncOptions of its Application"
		if o.Owner == nil {
			problem.Severity = finding.Warning
			problem.Message += "; this holds if its Application does not have " + argocd.SyncOptionServerSide
		}
	}
	return []rule.Problem{problem}
}
