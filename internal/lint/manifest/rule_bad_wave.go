package manifest

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

var badWaveRule = rule.Rule[*Object]{
	ID:       "bad-wave",
	Severity: finding.Warning,
	Check:    checkBadWave,
	Doc:      "A sync wave or Helm weight is no integer, and Argo CD passes over it.",
}

func checkBadWave(o *Object) []rule.Problem {
	// Only a sync has a use for waves.
	isOutOfSyncs := o.saysSkip() || (o.declared.IsHook && !o.declared.Sync())
	if isOutOfSyncs {
		return nil
	}
	var problems []rule.Problem
	for _, name := range o.written(waveAnnotations...) {
		value := o.annotations[name]
		_, err := strconv.Atoi(value)
		if err == nil {
			// Argo CD does not look past the first integer.
			break
		}
		annotation := o.annotation(name)
		if rule.HasPlaceholder(o.SourceLine(annotation.Pos().Line)) || o.isNoString(annotation) {
			continue
		}
		problem := rule.Problem{
			At: o.At(annotation),
			Message: fmt.Sprintf("%s of %s is %q, which is no integer, so Argo CD passes over it and uses wave %d",
				name, o.subject(), value, order.Wave(o.annotations)),
			Fix: waveAdvice(value),
		}
		if value == "" {
			problem.Severity = finding.Note
		}
		problems = append(problems, problem)
	}
	return problems
}

func waveAdvice(value string) string {
	number, err := strconv.ParseFloat(strings.Trim(value, " \t\n\"'"), 64)
	if err == nil && number == math.Trunc(number) && math.Abs(number) <= math.MaxInt32 {
		return fmt.Sprintf(`write "%d"`, int(number))
	}
	return `write an integer in quotes, such as "1"`
}
