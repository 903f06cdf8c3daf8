// Package compiler translates a check's CEL rules to Lua that cannot crash.
//
// A CEL condition is true, false or an error. Each is compiled as "certainly
// true" or as "certainly false" (condition.go), so that !, && and || follow
// CEL's error rules with Lua's plain and and or. A value carries the condition
// under which it is no error (value.go). Comprehensions become loops ahead of
// the rule that needs them (loop.go).
//
// The reference is cel-go on the object as Lua sees it: nulls dropped, whole
// numbers as ints, and an empty list as an empty map. What cannot be matched
// exactly is refused.
package compiler

import (
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/hookhealth/hookhealth/health"
)

// A compiler holds what the expressions of one check share.
type compiler struct {
	env       *cel.Env
	variables map[string]*variable
	top       *block
	names     map[string]bool
	helpers   map[string]bool
	steps     int
	err       error // the first; translation goes on with placeholders
}

// Compile returns the Lua for a check.
func Compile(check health.Check) (string, error) {
	if n := len(check.Rules); n == 0 || check.Rules[n-1].When.Text != "" {
		return "", fmt.Errorf("%s: the last rule must have no condition", check.GroupKind)
	}
	env, err := baseEnv()
	if err != nil {
		return "", err
	}
	c := newCompiler(env)
	for _, v := range check.Variables {
		if err := c.declare(v); err != nil {
			return "", err
		}
	}
	for i, rule := range check.Rules {
		if !rule.Status.Valid() {
			return "", fmt.Errorf("%s: unknown status %q", check.GroupKind, rule.Status)
		}
		if err := c.rule(rule, i == len(check.Rules)-1); err != nil {
			return "", err
		}
	}
	return c.helperText() + c.top.render(""), nil
}

func newCompiler(env *cel.Env) *compiler {
	return &compiler{
		env: env, variables: map[string]*variable{}, top: newBlock(nil),
		names: map[string]bool{}, helpers: map[string]bool{},
	}
}

func (c *compiler) rule(rule health.Rule, last bool) error {
	if len(c.top.statements) > 0 {
		c.top.add("")
	}
	matches, message := always, quote(rule.Message)
	if rule.When.Text != "" {
		t, err := c.parse(rule.When, cel.BoolType)
		if err != nil {
			return err
		}
		if matches = t.is(t.root(), !rule.MatchErrors); rule.MatchErrors {
			matches = not(matches)
		}
	}
	if rule.MessageExpression.Text != "" {
		t, err := c.parse(rule.MessageExpression, cel.StringType)
		if err != nil {
			return err
		}
		text := t.text(t.root())
		if !text.filled {
			text.ok = and(text.ok, compare(text.code, "~=", quote("")))
		}
		message = choice(provided(text.ok, text.code), message)
	}

	for line := range strings.FieldsFuncSeq(rule.Description, isControl) {
		c.top.add("-- " + strings.TrimSpace(line))
	}
	result := fmt.Sprintf("return {status = %s, message = %s}", quote(string(rule.Status)), message)
	if len(result) > lineWidth {
		result = fmt.Sprintf("return {\n  status = %s,\n  message = %s,\n}", quote(string(rule.Status)), message)
	}
	if last {
		c.top.add(result)
	} else {
		c.top.add(fmt.Sprintf("if %s then\n  %s\nend", matches, strings.ReplaceAll(result, "\n", "\n  ")))
	}
	return c.err
}
