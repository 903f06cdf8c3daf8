package testcases

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Ignored is what an entry of an ignore_test.yaml expects, and what Argo CD would
// ignore in its fixture. Each field is a JSON pointer into the fixture.
type Ignored struct {
	Want []string `json:"want"`
	Got  []string `json:"got"`
	// WantIfDifferent and GotIfDifferent hold the fields that each of managedFieldsManagers
	// owns. They are compared if the entry has the field ignoredIfDifferent.
	WantIfDifferent map[string][]string `json:"wantIfDifferent,omitempty"`
	GotIfDifferent  map[string][]string `json:"gotIfDifferent,omitempty"`
	// Missing are wanted and were not found. Extra were found and are not wanted.
	Missing []Field `json:"missing,omitempty"`
	Extra   []Field `json:"extra,omitempty"`
	// Notes say what went wrong on the way, such as that a jq expression failed. They
	// do not fail the case, as Argo CD carries on too.
	Notes []string `json:"notes,omitempty"`
}

// A Field is a field of a fixture about which an entry and the config disagree.
type Field struct {
	Pointer string `json:"pointer"`
	// Manager is set if the disagreement is about what that manager owns.
	Manager string `json:"manager,omitempty"`
	// Fixture is where the field is written, and is zero if the fixture lacks it.
	Fixture Position `json:"fixture,omitzero"`
	// Within is the field around a missing one that was found in its place.
	Within string `json:"within,omitempty"`
}

// runIgnored compares the fields that are ignored in a fixture with an entry's.
func (r *runner) runIgnored(o *outcome, fixture *yamlfile.Node, obj map[string]any) {
	// Nothing is ignored in a List, so its entry would pass whatever the config.
	if strings.HasSuffix(fixture.Get("kind").Text(), "List") && fixture.Get("items").IsList() {
		o.Error = "the fixture is a List; save one object, by giving kubectl get its name"
		return
	}
	rules, err := r.ignoreRules()
	if err != nil {
		o.Error = err.Error()
		return
	}
	t, found := o.test, rules.Find(obj)
	result := o.Ignored
	result.Want = pointersIn(t.expected)
	result.Got = append(result.Got, found.Fields...)
	result.GotIfDifferent = found.Owned
	result.Notes = found.Problems
	result.compare(fixture, "", result.Want, result.Got)

	if t.checksOwned() {
		result.WantIfDifferent = t.wantedOwned()
		for _, manager := range result.managers() {
			result.compare(fixture, manager, result.WantIfDifferent[manager], result.GotIfDifferent[manager])
		}
	} else {
		result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return note == ignore.NoManagedFields })
	}
	if r.hasBuiltinFixtures {
		// The user's lists are joined to hookhealth's, so they may ignore more.
		result.Extra = nil
		result.Missing = slices.DeleteFunc(result.Missing, func(f Field) bool { return f.Within != "" })
	}

	o.OK = t.expected.Exists() && len(result.Missing) == 0 && len(result.Extra) == 0
	switch {
	case o.OK:
	case r.Config == "" && !rules.Covers(obj):
		// The user has probably left out a flag, so an update must not empty their lists.
		o.Error = fmt.Sprintf("no ignoreDifferences for %s, the fixture's own group and kind; "+
			"name yours with --config or --rules", o.Check)
	case !t.expected.Exists():
		o.Hint = "the entry has no list under ignored; write one, or run with --update"
	case !rules.Covers(obj):
		o.Hint = fmt.Sprintf("%s has no ignoreDifferences that Argo CD applies to %s", r.Config, o.Check)
	case slices.ContainsFunc(result.Missing, isInStatus):
		o.Hint = "the status that resource.compareoptions ignores is not listed"
	}
}

func isInStatus(f Field) bool { return f.Manager == "" && isInside(f.Pointer+"/", "/status") }

func isInside(pointer, outer string) bool { return strings.HasPrefix(pointer, outer+"/") }

// managers returns those that are wanted or were found, in order.
func (i *Ignored) managers() []string {
	managers := slices.AppendSeq(slices.Collect(maps.Keys(i.WantIfDifferent)), maps.Keys(i.GotIfDifferent))
	slices.Sort(managers)
	return slices.Compact(managers)
}

// compare records how two lists differ, whatever their order.
func (i *Ignored) compare(fixture *yamlfile.Node, manager string, want, got []string) {
	field := func(pointer string) Field {
		return Field{Pointer: pointer, Manager: manager, Fixture: locate(fixture, pointer)}
	}
	for _, pointer := range except(want, got) {
		missing := field(pointer)
		if outer := slices.IndexFunc(got, func(g string) bool { return isInside(pointer, g) }); outer >= 0 {
			missing.Within = got[outer]
		}
		i.Missing = append(i.Missing, missing)
	}
	for _, pointer := range except(got, want) {
		i.Extra = append(i.Extra, field(pointer))
	}
}

// except returns the items of a list that are not among others.
func except(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}

// locate returns where a pointer's field is written, or zero if it is not.
func locate(node *yamlfile.Node, pointer string) Position {
	for _, step := range ignore.Steps(pointer) {
		index, err := strconv.Atoi(step)
		if items := node.Items(); err == nil && index >= 0 && index < len(items) {
			node = items[index]
		} else {
			node = node.Get(step)
		}
	}
	if !node.Exists() {
		return Position{}
	}
	return position(node.Pos())
}

// differences returns a line for each field that is missing or extra.
func (i *Ignored) differences() []string {
	var lines []string
	for _, f := range i.Missing {
		switch {
		case f.Fixture == Position{}:
			lines = append(lines, fmt.Sprintf("missing: %s is not in the fixture", f.Pointer))
		case f.Within != "":
			lines = append(lines, fmt.Sprintf("missing: %s is not listed apart, as all of %s is %s (%s)",
				f.Pointer, f.Within, f.state(), f.Fixture))
		default:
			lines = append(lines, fmt.Sprintf("missing: %s is not %s (%s)", f.Pointer, f.state(), f.Fixture))
		}
	}
	for _, f := range i.Extra {
		lines = append(lines, fmt.Sprintf("extra: %s is %s (%s)", f.Pointer, f.state(), f.Fixture))
	}
	return lines
}

func (f Field) state() string {
	if f.Manager == "" {
		return "ignored"
	}
	return "owned by " + f.Manager
}

// hasShippedList reports whether the configured lists hold all that hookhealth's own
// check for a kind ignores. They do not if the user excluded that check.
func (r *runner) hasShippedList(gk health.GroupKind) bool {
	configured := r.configured.Config[gk].IgnoreDifferences.JSONPointers
	isLacking := func(c health.Check) bool {
		return c.GroupKind == gk && len(except(c.IgnoreDifferences, configured)) > 0
	}
	return !slices.ContainsFunc(slices.Concat(health.Builtin(), health.Optional()), isLacking)
}
