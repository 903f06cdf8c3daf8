// Package ruleset leads from a compiled script's answer back to the rule that gave it.
//
// Start with [New] and [Set.Answered]. The Lua alone decides which rule that is.
// Package celrules says why the others did not match.
package ruleset

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

// A Set is the rules of one check. It is safe for concurrent use.
type Set struct {
	health.Check
	numbered func() (*lua.Script, error)
}

// New returns the rules of a check whose script runs in sandbox.
func New(check health.Check, sandbox lua.Options) *Set {
	compile := func() (*lua.Script, error) { return compileNumbered(check, sandbox) }
	return &Set{Check: check, numbered: sync.OnceValues(compile)}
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

// Answered returns the index of the rule with which the check's script gave result
// for obj.
func (s *Set) Answered(obj map[string]any, result health.Result) (int, error) {
	// Most results can have come from only one rule, which saves a second run.
	candidates := s.ableToGive(result)
	if len(candidates) == 1 {
		return candidates[0], nil
	}

	script, err := s.numbered()
	if err != nil {
		return 0, err
	}
	numbered, err := script.Eval(obj)
	if err != nil {
		return 0, err
	}
	index, err := strconv.Atoi(numbered.Message)
	if err != nil || !slices.Contains(candidates, index) {
		return 0, fmt.Errorf("the rule that matches cannot give %s", result)
	}
	return index, nil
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
