package generator

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// An ownCheck is a check from one of the user's rule files, with its Lua.
type ownCheck struct {
	check  health.Check
	script string
	file   string
}

// readRules reads and compiles the checks in files and folders. It goes on after a
// fault, so that one run reports them all.
func readRules(paths []string, stdin io.Reader, note func(string)) ([]ownCheck, error) {
	files, skipped, err := ruleFiles(paths)
	if err != nil {
		return nil, err
	}
	for _, message := range skipped {
		note(message)
	}
	var own []ownCheck
	var faults []error
	for _, file := range files {
		name, content, err := input.Read(file, stdin)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		checks, err := health.Parse(name, content)
		if err != nil {
			faults = append(faults, err)
		} else if len(checks) == 0 {
			note("skipped " + name + ": " + givesNoRule)
		}
		for _, check := range checks {
			script, err := Compile(check)
			if err != nil {
				faults = append(faults, err)
				continue
			}
			next := ownCheck{check: check, script: script, file: name}
			if err := next.agreesWith(own); err != nil {
				faults = append(faults, err)
				continue
			}
			own = append(own, next)
		}
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	if len(paths) > 0 && len(own) == 0 {
		return nil, fmt.Errorf("no checks in %s; want rule files, or Flux resources with healthCheckExprs",
			strings.Join(paths, ", "))
	}
	return own, nil
}

// agreesWith refuses a second check for a kind, unless its Lua is the same.
// Repeats are allowed because a Flux repository has a copy of a check wherever
// its kind is deployed.
func (c ownCheck) agreesWith(earlier []ownCheck) error {
	for _, other := range slices.Backward(earlier) {
		if other.check.GroupKind == c.check.GroupKind && other.script != c.script {
			return fmt.Errorf("%s: a second check for %s, unlike the one in %s; Argo CD takes one for each kind",
				c.file, c.check.GroupKind, other.file)
		}
	}
	return nil
}
