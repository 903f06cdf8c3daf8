package rulefile

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
)

var deadCheckRule = rule.Rule[*Document]{
	ID: "dead-check",
	// It is no error, because an aggregated API may go by any name.
	Severity: finding.Warning,
	Check:    checkDeadCheck,
	Doc:      "A check never applies, because its group is missing or wrong, or its kind is misspelt or plural.",
}

func checkDeadCheck(d *Document) []rule.Problem {
	if d.check == nil {
		return nil
	}
	written := d.check.Source.GroupKind
	meant, isMisspelt := kinds.Misspelt(written)
	if !isMisspelt {
		return nil
	}
	fix := schema.WriteGroupAndKind(meant)
	if group, _ := meant.Split(); group == kinds.UnknownGroup {
		fix = "set group to the part of the object's apiVersion before the slash"
	}
	return []rule.Problem{{
		At:      d.Summary().at,
		Message: fmt.Sprintf("the check for %s never applies: no object has that group and kind", written),
		Fix:     fix,
	}}
}
