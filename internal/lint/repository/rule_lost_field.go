package repository

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var lostFieldRule = rule.Rule[Loss]{
	ID:       "lost-field",
	Severity: finding.Warning,
	Check:    checkLostField,
	Doc: "A rendered document has a second `kind`, `metadata` or `annotations`, or has one in the wrong case. " +
		"Argo CD drops a part of it without a word.",
}

// A Loss is a rendered document of which Argo CD reads only a part.
type Loss struct {
	rule.Context
	// Subject is what is left of it, as Kind/name.
	Subject string
	Fault   *yamlfile.Error
}

func checkLostField(l Loss) []rule.Problem {
	return []rule.Problem{{
		At:      l.AtPos(l.Fault.Pos),
		Message: "Argo CD loses a part of the document of " + l.Subject + ": " + l.Fault.Problem,
		Fix:     cmp.Or(l.Fault.Fix, "write each field once"),
	}}
}
