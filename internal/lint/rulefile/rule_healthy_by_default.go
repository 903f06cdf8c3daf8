package rulefile

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
)

var healthyByDefaultRule = rule.Rule[*Document]{
	ID:       "healthy-by-default",
	Severity: finding.Warning,
	Check:    checkHealthyByDefault,
	Doc: "A check waits on some statuses, but calls an object with no status Healthy, since no rule matches it even " +
		"with zeros for its fields. A sync then goes on before the operator has seen the object.",
}

func checkHealthyByDefault(d *Document) []rule.Problem {
	if d.check == nil || kinds.IsBuiltin(d.check.Source.GroupKind) {
		return nil
	}
	isUnder := func(top string) func(schema.Read) bool {
		return func(r schema.Read) bool { return len(r.Path) > 0 && r.Path[0] == top }
	}
	waits := slices.ContainsFunc(d.check.Rules, func(r celrules.Rule) bool {
		return r.Source.Status == health.Progressing && slices.ContainsFunc(d.readsOf(r.When), isUnder("status"))
	})
	// A real spec could make a rule match, as one with replicas does.
	if !waits || slices.ContainsFunc(d.reads(), isUnder("spec")) {
		return nil
	}
	reference, err := celrules.NewReference(d.check)
	created := map[string]any{"metadata": map[string]any{"name": "new", "generation": 1.0}}
	if err != nil || reference.Eval(created).Status != health.Healthy {
		return nil
	}
	rules := d.root.Get("rules").Items()
	return []rule.Problem{{
		At:      d.At(rules[len(rules)-1].Get("status")),
		Message: d.about("an object that has no status yet is Healthy, so a sync does not wait for it"),
		Fix:     `put this rule first: {when: "!has(object.status)", status: Progressing}`,
	}}
}
