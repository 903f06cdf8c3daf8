package repository

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var renderFailedRule = rule.Rule[Failure]{
	ID:       "render-failed",
	Severity: finding.Error,
	If:       func(f Failure) bool { return !f.IsMissing },
	Check: func(f Failure) []rule.Problem {
		return f.problems("correct that, since nothing of it can be synced until then")
	},
	Doc: "Argo CD cannot render an Application or expand an ApplicationSet. The message has Helm's or Kustomize's own words.",
}

// A Failure is why an Application gives no manifests, or an ApplicationSet no Applications.
type Failure struct {
	At rule.Place
	// Subject is Kind/name. Fix may be empty.
	Subject, Cause, Fix string
	IsMissing           bool
}

// IsFailure reports whether a finding is about a [Failure].
func IsFailure(f finding.Finding) bool {
	return f.Rule == renderFailedRule.ID || f.Rule == missingSourceRule.ID
}

func (f Failure) problems(fix string) []rule.Problem {
	return []rule.Problem{{At: f.At, Message: f.Subject + " cannot be rendered: " + f.Cause, Fix: cmp.Or(f.Fix, fix)}}
}
