package script

import (
	"fmt"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

var neverDegradedRule = rule.Rule[*program]{
	ID:       "never-degraded",
	Severity: finding.Warning,
	If:       isWritten,
	Check:    checkNeverDegraded,
	Doc: "A script has no path to Degraded although its kind can fail, or a check gives a failed Job or Workflow another answer. A " +
		"sync then hangs on a failure or passes it.",
}

func checkNeverDegraded(p *program) []rule.Problem {
	statuses, areKnown := p.statuses()
	if !areKnown || statuses[health.Degraded] || checkMissedFailure(p.sampled) != nil {
		return nil
	}
	sign := p.failureInSchema()
	// With one status it is an exemption, which hides-builtin or ignores-status reports.
	if sign == "" && len(statuses) > 1 {
		sign = knownFailures[p.GroupKind]
	}
	if sign == "" {
		return nil
	}
	return []rule.Problem{{
		At:      p.atLine(0),
		Message: p.sayf("no path answers Degraded, so a sync hangs or goes on when %s", sign),
		Fix:     fmt.Sprintf(`return {status = "Degraded"} when %s`, sign),
	}}
}

// checkMissedFailure also finds a path to Degraded that a real failure does not take.
func checkMissedFailure(c sampled) []rule.Problem {
	for _, failed := range failures {
		consequence := "a sync that waits for it never ends"
		switch c.statusOf(failed) {
		case health.Progressing, health.Suspended:
		case health.Healthy:
			consequence = "a sync goes on as if it had succeeded"
		default:
			continue
		}
		fix := fmt.Sprintf(`return {status = "Degraded"} when %s, ahead of the other answers`, knownFailures[failed.kind])
		if c.isRuleFile {
			fix = fmt.Sprintf(`put this rule first: {when: "%s", status: Degraded}`, failureInCEL[failed.kind])
		}
		if c.kind == failed.kind {
			fix += "; or remove the check, since Argo CD has its own"
		}
		return c.problem(failed, consequence, fix)
	}
	return nil
}

var failureInCEL = map[health.GroupKind]string{
	job:      "conditions.Failed.status == 'True'",
	workflow: "status.phase in ['Failed', 'Error']",
}

// statuses returns those that a script can give, if it writes each of them out.
func (p *program) statuses() (statuses map[health.Status]bool, areKnown bool) {
	statuses = map[health.Status]bool{}
	luaast.Walk(p.chunk, luaast.Visitor{Expr: func(expr ast.Expr) ast.Expr {
		if text, _ := constantOf(expr).(string); slices.Contains(health.Statuses(), health.Status(text)) {
			statuses[health.Status(text)] = true
		}
		return expr
	}})
	isComputed := func(v flow.Value) bool { return v.Kind == flow.Unknown }
	isNil := func(v flow.Value) bool { return v.Kind == flow.Nil }
	for _, r := range p.returns {
		leavesItToGo := nilGoesToGoCheck(p.Script) && slices.ContainsFunc(r.Value, isNil)
		computesIt := slices.ContainsFunc(r.Status, isComputed) || slices.ContainsFunc(r.Value, isComputed)
		if !r.InFunction && (leavesItToGo || (computesIt && p.explored().passesStatusOn(statuses))) {
			return nil, false
		}
	}
	return statuses, len(statuses) > 0
}

// passesStatusOn reports whether a word of an object may have become the status, given
// those that the script names.
func (x *exploration) passesStatusOn(named map[health.Status]bool) bool {
	return x.isSpent() || slices.ContainsFunc(x.runs, func(r run) bool {
		return r.failure == nil && !r.result.Nil && (!r.hasValidStatus() || !named[r.result.Status])
	})
}

// knownFailures says how the kinds that are common as hooks show a failure.
var knownFailures = map[health.GroupKind]string{
	job:                      `the condition Failed is "True"`,
	"Pod":                    `status.phase is "Failed"`,
	"apps/Deployment":        `the condition Progressing has the reason "ProgressDeadlineExceeded"`,
	workflow:                 `status.phase is "Failed" or "Error"`,
	"tekton.dev/PipelineRun": `the condition Succeeded is "False"`,
	"tekton.dev/TaskRun":     `the condition Succeeded is "False"`,
}

// failureInSchema says how the CRD's status shows a failure, or is "".
func (p *program) failureInSchema() string {
	status := p.schema.At("status")
	for _, key := range status.Keys() {
		values := status.At(key).Enum()
		if i := slices.IndexFunc(values, crd.IsFailure); i >= 0 {
			return fmt.Sprintf("status.%s is %q", key, values[i])
		}
	}
	types := status.At("conditions", fieldpath.Item, "type").Enum()
	if i := slices.IndexFunc(types, crd.IsFailure); i >= 0 {
		return fmt.Sprintf(`the condition %s is "True"`, types[i])
	}
	for _, key := range []string{"failureReason", "failureMessage"} {
		if slices.Contains(status.Keys(), key) {
			return fmt.Sprintf("status.%s is set", key)
		}
	}
	return ""
}
