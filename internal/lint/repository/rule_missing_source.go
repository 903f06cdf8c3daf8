package repository

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var missingSourceRule = rule.Rule[Failure]{
	ID:       "missing-source",
	Severity: finding.Error,
	If:       func(f Failure) bool { return f.IsMissing },
	Check:    func(f Failure) []rule.Problem { return f.problems("correct the name, or add what it names") },
	Doc:      "An Application's path, value file, revision or chart does not exist, or a file that its kustomization lists does not.",
}
