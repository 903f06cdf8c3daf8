package eval

import (
	"fmt"

	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
)

// A Rule is one rule of the check that answered.
type Rule struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Name is set for a rule that comes from an entry of Flux's.
	Name        string `json:"name,omitempty"`
	File        string `json:"file,omitempty"`
	Line        int    `json:"line,omitempty"`
	Description string `json:"description,omitempty"`
	When        string `json:"when,omitempty"`
	// HoldsBack is the number of the rule that would have answered Healthy, if this one
	// is true only with its missing fields read as zero values.
	HoldsBack int `json:"holdsBack,omitempty"`

	// The rest is what cel-go makes of the condition, if the evaluator explains.

	Result Truth  `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// Field is the field whose absence is the error.
	Field string `json:"field,omitempty"`
	// Variable names the variable in which the error arose.
	Variable string `json:"variable,omitempty"`
	// Disagrees is set if cel-go would match the rule and the Lua did not, or the reverse.
	Disagrees bool `json:"disagrees,omitempty"`
}

// A Truth is the value of a condition.
type Truth string

// The values of a condition.
const (
	True    Truth = "true"
	False   Truth = "false"
	Errored Truth = "error"
)

// addRule records which rule gave the evaluation its result, if one did.
func (e Evaluator) addRule(v *Evaluation, script *argocdcm.Script, obj map[string]any) {
	r, hasRules := e.rules[script]
	scriptAnswered := v.Error == "" && v.Source != Terminating
	if !hasRules || !scriptAnswered {
		return
	}
	answered, err := r.Answered(obj, v.Result)
	if err != nil {
		v.addNote(fmt.Sprintf("the rule that answered is not known: %v", err))
		return
	}
	v.Rule = describeRule(r, answered.Rule)
	if answered.IsHeldBack() {
		v.Rule.HoldsBack = answered.Matched + 1
	}
	if e.Explain {
		explain(v, r, answered, obj)
	}
}

func describeRule(r *ruleset.Set, index int) *Rule {
	rule := r.Rules[index]
	return &Rule{
		Number: index + 1, Name: r.Name(index), File: rule.File, Line: rule.Line,
		Description: r.Description(index), When: rule.When.Text,
	}
}

const whyTheyDiffer = "the Lua is what Argo CD runs, and it rounds integers past 2^53 and counts size() in bytes"

// explain adds cel-go's reasons for the rule that answered, and for the others that
// were tried before one matched.
func explain(v *Evaluation, r *ruleset.Set, answered ruleset.Answer, obj map[string]any) {
	reference, err := r.Reference()
	if err != nil {
		v.addNote(fmt.Sprintf("the rules cannot be explained: %v", err))
		return
	}
	verdicts := reference.Verdicts(obj, answered.Matched+1)
	v.Rule.setVerdict(verdicts[answered.Rule], !answered.IsHeldBack())
	disagrees := v.Rule.Disagrees
	for i, verdict := range verdicts[:answered.Matched] {
		rule := describeRule(r, i)
		rule.setVerdict(verdict, false)
		disagrees = disagrees || rule.Disagrees
		// Flux's failed makes two rules, and the first has already given the reason.
		if !r.IsErrorInFailed(i) && i != answered.Rule {
			v.Skipped = append(v.Skipped, *rule)
		}
	}

	result := reference.Eval(obj)
	if disagrees || result != v.Result {
		v.addNote(fmt.Sprintf("cel-go disagrees with the Lua, and gives %s; %s", result, whyTheyDiffer))
	}
}

func (r *Rule) setVerdict(verdict celrules.Verdict, matchedInLua bool) {
	r.Disagrees = verdict.Matches != matchedInLua
	switch {
	case verdict.Fault != nil:
		r.Result = Errored
		r.Error, r.Field, r.Variable = verdict.Fault.Message, verdict.Fault.Field, verdict.Fault.Variable
	case verdict.Matches:
		r.Result = True
	default:
		r.Result = False
	}
}
