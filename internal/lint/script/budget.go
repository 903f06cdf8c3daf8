package script

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A budget limits a search by work and not by time, so that a busy machine finds what an
// idle one does.
type budget struct {
	*program
	// work is what the runs have cost so far, in statements of Lua.
	work int
}

const (
	// maxWork is several times what any check that Argo CD ships needs.
	maxWork = 1_000_000
	// workPerRun is about what it costs to start a script and read its result.
	workPerRun = 100
)

func (b *budget) run(object map[string]any) run {
	r := runOn(b.Script, object)
	b.charge(r)
	return r
}

func (b *budget) charge(r run) {
	b.work += workPerRun + r.statements
	// Each further run of such a script could take a second.
	if r.wasStopped() {
		b.work = maxWork
	}
}

func (b *budget) isSpent() bool { return b.work >= maxWork }

// unfinished is a rule's note that a search was cut short.
func (b *budget) unfinished(ruleID, sought string) rule.Problem {
	return rule.Problem{
		At:       b.atLine(0),
		Severity: finding.Note,
		Message:  b.sayf("the search for %s reached its limit, and may have missed one", sought),
		Fix: fmt.Sprintf(`try real objects with hookhealth test --mutate, and then put "# hookhealth:ignore %s" above the script's key`,
			ruleID),
	}
}
