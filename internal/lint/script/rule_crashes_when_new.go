package script

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var crashesWhenNewRule = rule.Rule[*program]{
	ID:       "crashes-when-new",
	Severity: finding.Warning,
	Check:    checkCrashesWhenNew,
	Doc:      "A script fails on an object that has no status yet.",
}

func checkCrashesWhenNew(p *program) []rule.Problem {
	const consequence = "; it reads Unknown, which fails a sync hook"
	if p.crash != nil {
		return []rule.Problem{{
			At:      p.atLine(p.crash.Line),
			Message: p.sayf("this fails on %s: %s", p.aNewObject(), p.crash.Summary) + consequence,
			Fix:     `test each field for nil first, and return {status = "Progressing"} until it is there`,
		}}
	}
	if crash := p.crashOnEmpty; crash != nil {
		return []rule.Problem{{
			At:       p.atLine(crash.Line),
			Severity: finding.Note,
			Message:  p.sayf("this fails on an object whose status is empty: %s", crash.Summary) + consequence,
			Fix:      "test the field for nil first, unless the controller always writes it",
		}}
	}
	return nil
}
