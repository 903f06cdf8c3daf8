package manifest

import (
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var jobNotKeptRule = rule.Rule[*Object]{
	ID:       "job-not-kept",
	Severity: finding.Note,
	If:       isApplied,
	Check:    checkJobNotKept,
	Doc: "With `--admission-installed`, a Job that is no hook has a TTL, and nothing makes [the controller keep " +
		"it](../hooks.md#keeping-a-job). Give `--keep-jobs` as the controller has it. A Job whose Application is not known is judged " +
		"by the default sync policy.",
}

func checkJobNotKept(o *Object) []rule.Problem {
	isParkedJob := o.planned.Kind == jobKind && !o.hook.IsHook && o.ttl != nil && o.getsParked()
	if !isParkedJob || o.KeepJobs != lifecycle.KeepSafe {
		return nil
	}
	keeping := o.safeKeeping(o.syncPolicy())
	if keeping.Keep {
		return nil
	}

	message := o.subject() + " is deleted at its TTL, and the app is then OutOfSync"
	if o.Owner == nil && o.safeKeeping(lifecycle.Application{SelfHeals: true}).Keep {
		message += ", if its Application (which lint cannot see) has the default sync policy"
	}
	return []rule.Problem{{At: o.At(o.ttl.field), Message: message + ": " + keeping.Why, Fix: keeping.Fix}}
}
