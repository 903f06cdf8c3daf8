// Package compiler translates a check's CEL rules to Lua that cannot crash.
//
// It works in four passes:
//
//  1. Package celrules parses the CEL.
//  2. The files lower*.go turn it into a tree of Lua expressions (tree.go). Each
//     CEL value carries its type and the condition under which it is not an error
//     (value.go). Every function and operator is a row in functions.go.
//  3. simplify.go folds constants and drops guards that are known to hold.
//     share.go gives a local to what is used twice, in the scope where it belongs,
//     and leaves out what no rule reads.
//  4. print.go writes the text, and layout.go breaks it into lines.
//
// A CEL condition is true, false or an error. Each is lowered twice, as "certainly
// true" and as "certainly false", so that !, && and || follow CEL's error rules
// with Lua's plain "and" and "or".
//
// The Lua must agree with [celrules.Reference]. What cannot is refused.
package compiler

import (
	"errors"
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
)

// A script is a check on its way to being printed.
type script struct {
	// helpers are filled in by share, in an order in which they can be defined.
	helpers []*helper
	rules   []rule
}

type rule struct {
	description string
	// locals are filled in by share. They are those that no earlier rule needed.
	locals []local
	// when is nil for the last rule.
	when    *node
	status  health.Status
	message *node
}

// Compile returns the Lua for a check. Its error joins one for each expression
// that cannot be compiled.
func Compile(check health.Check) (string, error) {
	if err := checkRules(check); err != nil {
		return "", fmt.Errorf("%s: %w", check.GroupKind, err)
	}
	parsed, err := celrules.Parse(check)
	if err != nil {
		return "", err
	}
	s, err := lower(parsed)
	if err != nil {
		return "", err
	}
	simplify(s)
	if err := share(s); err != nil {
		return "", fmt.Errorf("%s: %w", check.GroupKind, err)
	}
	return printScript(s), nil
}

// checkRules is for a check that a program has built, and no parser has seen.
func checkRules(check health.Check) error {
	last := len(check.Rules) - 1
	if last < 0 || check.Rules[last].When.Text != "" {
		return errors.New("the last rule must have no condition")
	}
	for _, rule := range check.Rules {
		if !rule.Status.Valid() {
			return fmt.Errorf("unknown status %q", rule.Status)
		}
	}
	return nil
}
