package script

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A probe is limited by work and not by time, so that a busy machine finds what an idle one does.
const (
	// maxWork is several times what any check that Argo CD ships needs.
	maxWork = 1_000_000
	// workPerRun is about what it costs to start a script and read its result.
	workPerRun = 100
)

func (p *probe) run(object map[string]any) run {
	r := runOn(p.Script, object)
	p.charge(r)
	return r
}

func (p *probe) charge(r run) {
	p.work += workPerRun + r.statements
	// Each further run of such a script could take a second.
	if r.wasStopped() {
		p.work = maxWork
	}
}

func (p *probe) isSpent() bool { return p.work >= maxWork }

// unfinished is a rule's note that the probe was spent before it had tried every order of a field.
func (p *probe) unfinished(ruleID, field string) rule.Problem {
	return rule.Problem{
		At:       p.atLine(0),
		Severity: finding.Note,
		Message:  p.sayf("the search for results that depend on the order of %s reached its limit, and may have missed one", field),
		Fix: fmt.Sprintf(`try real objects with hookhealth test --mutate, and then put "# hookhealth:ignore %s" above the script's key`,
			ruleID),
	}
}
