// Package ruleset leads from a compiled script's answer back to the rule that gave it.
//
// Start with [Behind] and [Set.Answered]. The Lua decides which rule that is. Package
// celrules says why the others did not match, and which one kept Healthy back.
package ruleset

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/lua"
)

// A Set is the rules of one check. It is safe for concurrent use.
type Set struct {
	health.Check
	// Reference runs the rules in cel-go.
	Reference func() (*celrules.Reference, error)
	numbered  func() (*lua.Script, error)
}

// Behind returns the rules of each script that is a bundle's.
func Behind(scripts *argocdcm.Scripts, bundle *generator.Bundle) map[*argocdcm.Script]*Set {
	compiled := bundle.Customizations()
	sets := map[*argocdcm.Script]*Set{}
	for _, script := range scripts.All() {
		if ours, isBundled := compiled[script.GroupKind]; !isBundled || !script.Is(ours.Health) {
			continue
		}
		check, _ := bundle.Check(script.GroupKind)
		compile := func() (*lua.Script, error) { return compileNumbered(check, script.Options) }
		parse := func() (*celrules.Reference, error) { return newReference(check) }
		sets[script] = &Set{Check: check, Reference: sync.OnceValues(parse), numbered: sync.OnceValues(compile)}
	}
	return sets
}

func newReference(check health.Check) (*celrules.Reference, error) {
	parsed, err := celrules.Parse(check)
	if err != nil {
		return nil, err
	}
	return celrules.NewReference(parsed)
}

// compileNumbered compiles a check with each rule's index for its message.
func compileNumbered(check health.Check, sandbox lua.Options) (*lua.Script, error) {
	check.Rules = slices.Clone(check.Rules)
	for i := range check.Rules {
		check.Rules[i].Message = strconv.Itoa(i)
		check.Rules[i].MessageExpression = health.Expression{}
	}
	source, err := generator.Compile(check)
	if err != nil {
		return nil, err
	}
	return lua.Compile(source, sandbox)
}

// An Answer says which rules led to a result, by their indexes.
type Answer struct {
	// Matched is the first rule that matches.
	Matched int
	// Rule decided the result. It is an earlier one if Matched would answer Healthy, and
	// this one is true with its missing fields read as zero values.
	Rule int
}

// IsHeldBack reports whether a missing field kept the result from being Healthy.
func (a Answer) IsHeldBack() bool { return a.Rule != a.Matched }

// Answered says how the check's script came to give result for obj.
func (s *Set) Answered(obj map[string]any, result health.Result) (Answer, error) {
	// Most results can have come from only one rule, which saves a second run.
	candidates := s.ableToGive(result)
	if len(candidates) == 1 && !celrules.IsAboutMissingField(result.Message) {
		return Answer{Matched: candidates[0], Rule: candidates[0]}, nil
	}

	script, err := s.numbered()
	if err != nil {
		return Answer{}, err
	}
	numbered, err := script.Eval(obj)
	if err != nil {
		return Answer{}, err
	}
	if celrules.IsAboutMissingField(numbered.Message) {
		return s.heldBack(obj)
	}
	index, err := strconv.Atoi(numbered.Message)
	if err != nil || !slices.Contains(candidates, index) {
		return Answer{}, fmt.Errorf("the rule that matches cannot give %s", result)
	}
	return Answer{Matched: index, Rule: index}, nil
}

func (s *Set) heldBack(obj map[string]any) (Answer, error) {
	reference, err := s.Reference()
	if err != nil {
		return Answer{}, err
	}
	x := reference.Explain(obj)
	if x.Doubted < 0 {
		return Answer{}, fmt.Errorf("cel-go gives %s", x.Result)
	}
	return Answer{Matched: x.Matched, Rule: x.Doubted}, nil
}

func (s *Set) ableToGive(result health.Result) []int {
	var indexes []int
	for i, rule := range s.Rules {
		messageFits := rule.Message == result.Message || rule.MessageExpression.Text != ""
		if rule.Status == result.Status && messageFits {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// IsWritten reports whether the check's author wrote the rule at index. The rules
// that only spell out what Flux does around its three expressions are not.
func (s *Set) IsWritten(index int) bool {
	rule := s.Rules[index]
	return !s.Flux || (rule.FluxField != "" && !s.IsErrorInFailed(index))
}

// IsErrorInFailed reports whether the rule at index is the second of the two for
// Flux's failed, which matches only an error in it.
func (s *Set) IsErrorInFailed(index int) bool {
	rule := s.Rules[index]
	return rule.FluxField == "failed" && rule.MatchErrors
}

// Name returns what a rule of Flux's is called, since its author sees no numbers.
// It is "" for a rule in our own format.
func (s *Set) Name(index int) string {
	rule := s.Rules[index]
	switch {
	case !s.Flux:
		return ""
	case rule.FluxField != "":
		return rule.FluxField
	case rule.When.Text != "":
		return "observedGeneration"
	}
	return "default"
}

// Description returns the rule's own description, or one for a rule that Flux implies.
func (s *Set) Description(index int) string {
	rule := s.Rules[index]
	switch {
	case s.IsWritten(index):
		return rule.Description
	case s.IsErrorInFailed(index):
		return "it ended with an error, which Flux takes for in progress"
	case rule.When.Text != "":
		return "Flux first waits while status.observedGeneration differs from metadata.generation"
	}
	return "current is not true, so Flux waits"
}
