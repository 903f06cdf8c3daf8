package generator

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Selection chooses the checks of a bundle. The zero value chooses
// [health.Builtin].
type Selection struct {
	// Rules names the user's rule files, and folders of them. A check in them
	// replaces hookhealth's for the same kind.
	Rules []string
	// Stdin, if it is not nil, is what the path "-" in Rules stands for.
	Stdin io.Reader
	// Include names checks of [health.Optional] to add, as Kind or as group/Kind.
	Include []string
	// Exclude names checks of [health.Builtin] to leave out, in the same way. The name
	// "all" stands for every one.
	Exclude []string
	// Note, if it is not nil, is given a sentence on each file in Rules that gives no
	// check, and on each link there that is not followed.
	Note func(message string)
}

// ErrNoChecks is returned by [Load] for a selection that excludes every check.
var ErrNoChecks = errors.New("no check is left; keep at least one")

// An UnknownKindError is a name in a [Selection] that matches no check.
type UnknownKindError struct {
	// Excluded is true for a name in Exclude, and false for one in Include.
	Excluded bool

	name  string
	known []string
}

// Error gives the name, and those that would work.
func (e *UnknownKindError) Error() string {
	return fmt.Sprintf("unknown kind %q; %s", e.name, suggest.From(e.name, e.known))
}

// Load reads and compiles the selected checks. It also returns the kind of each
// check in the user's rule files, in the order in which they were read. Its error
// joins one for each fault in those files.
func Load(s Selection) (bundle *Bundle, own []health.GroupKind, err error) {
	shipped, err := s.shippedChecks()
	if err != nil {
		return nil, nil, err
	}
	rules, err := readRules(s.Rules, s.Stdin, s.note)
	if err != nil {
		return nil, nil, err
	}
	if len(shipped) == 0 && len(rules) == 0 {
		return nil, nil, ErrNoChecks
	}

	bundle, err = NewBundle(shipped)
	if err != nil {
		return nil, nil, err
	}
	for _, rule := range rules {
		bundle.add(rule.check, rule.script)
		own = append(own, rule.check.GroupKind)
	}
	return bundle, own, nil
}

func (s Selection) note(message string) {
	if s.Note != nil {
		s.Note(message)
	}
}

// shippedChecks returns the selected checks among those that hookhealth ships.
func (s Selection) shippedChecks() ([]health.Check, error) {
	builtin := health.Builtin()
	checks := slices.Clone(builtin)
	for _, name := range s.Exclude {
		if name == "all" {
			checks = nil
			continue
		}
		excluded, ok := findCheck(builtin, name)
		if !ok {
			return nil, &UnknownKindError{Excluded: true, name: name, known: kindNames(builtin)}
		}
		checks = slices.DeleteFunc(checks, func(c health.Check) bool { return c.GroupKind == excluded.GroupKind })
	}

	optional := health.Optional()
	for _, name := range s.Include {
		included, ok := findCheck(optional, name)
		if !ok {
			return nil, &UnknownKindError{name: name, known: kindNames(optional)}
		}
		checks = append(checks, included)
	}
	return checks, nil
}

// findCheck returns the check that is named as Kind or as group/Kind.
func findCheck(checks []health.Check, name string) (health.Check, bool) {
	for _, check := range checks {
		_, kind := check.GroupKind.Split()
		if name == kind || name == string(check.GroupKind) {
			return check, true
		}
	}
	return health.Check{}, false
}

func kindNames(checks []health.Check) []string {
	names := make([]string, len(checks))
	for i, check := range checks {
		_, names[i] = check.GroupKind.Split()
	}
	return names
}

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
