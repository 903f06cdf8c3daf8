// Package schema holds lint's rules that compare a check or an ignore list with the
// CRD of its kind.
//
// The packages that know Lua, CEL and jq each turn their subject into a [Reader], so
// the rules here know none of those. Each rule is in a file named rule_*.go.
package schema

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Schemas",
	Doc: "These run for each kind whose CRD is in the input, and pass over what lies under " +
		"`x-kubernetes-preserve-unknown-fields`. A field or a value that is one slip from the right one is an error. One that is " +
		"further off is a warning, since it may be meant for another release of the operator. Manifests are not validated.",
	Rules: []rule.Any{
		fieldNotInSchemaRule, valueNotInEnumRule, unlikeTypesRule, nearKindRule, unreadableCRDRule,
	},
}

// A Key is a place that says which kind something is for.
type Key struct {
	Kind health.GroupKind
	// Name is what a message calls it.
	Name string
	At   rule.Place
	// Rename returns the fix that makes it name another kind.
	Rename func(health.GroupKind) string
}

// WriteGroupAndKind is the [Key.Rename] of a place that has the two in fields of their own.
func WriteGroupAndKind(gk health.GroupKind) string {
	group, kind := gk.Split()
	if health.GroupKind(kind).IsGlob() {
		kind = strconv.Quote(kind)
	}
	return fmt.Sprintf("write group: %q and kind: %s", group, kind)
}

// A Reader is a check or an ignore list.
type Reader struct {
	Kind health.GroupKind
	// Name is what a message calls it.
	Name string
	// Effect says what comes of reading a field that is never there.
	Effect string
	// Reads is called only if the kind has a CRD.
	Reads func() []Read
}

// A Read is one use of a field.
type Read struct {
	// Path may have the steps [fieldpath.Item] and [fieldpath.LoopItem].
	Path []string
	// Inherited counts the steps of the path that are written elsewhere, as in a variable.
	Inherited int
	// Value is the string, float64 or bool that the field is compared with, if any.
	Value any
	// Other is the path of the field that it is compared with, if any.
	Other []string
	// IsOrdering is set if the comparison is one such as "<".
	IsOrdering bool
	// At is called only for a problem, since a place takes time to find.
	At func() rule.Place
}

// Known is what the whole input tells of kinds.
type Known struct {
	CRDs crd.Set
	// Exists reports whether a kind without a CRD is known to be real.
	Exists func(health.GroupKind) bool
}

type keyed struct {
	Key
	Known
}

// CheckKey runs the rules on a key.
func (k Known) CheckKey(key Key) []finding.Finding { return rule.Check(Family, keyed{key, k}) }

type subject struct {
	Reader
	root  crd.Field
	reads []Read
}

// Check runs the rules on a reader.
func (k Known) Check(r Reader) []finding.Finding {
	root, _ := k.CRDs.Root(r.Kind) // The rule unreadable-crd reports an error.
	if root.IsOpen() {
		return nil
	}
	// A line can make the same comparison twice.
	return slices.CompactFunc(rule.Check(Family, &subject{Reader: r, root: root, reads: r.Reads()}), finding.Equal)
}

func (s *subject) sayf(format string, args ...any) string {
	return fmt.Sprintf("in %s, ", s.Name) + fmt.Sprintf(format, args...)
}

// known returns the field at a path, if the CRD has it and says all that it can hold.
func (s *subject) known(path []string) (crd.Field, bool) {
	field := s.root.At(path...)
	return field, path != nil && !field.IsOpen()
}

// compares reports whether the reader also compares a field with a value that passes a test.
func (s *subject) compares(path []string, passes func(value any) bool) bool {
	return slices.ContainsFunc(s.reads, func(r Read) bool { return r.Value != nil && slices.Equal(r.Path, path) && passes(r.Value) })
}

func spell(path []string) string {
	steps := slices.Clone(path)
	for i, step := range steps {
		if step == fieldpath.LoopItem {
			steps[i] = fieldpath.Item
		} else if _, err := strconv.Atoi(step); err == nil {
			steps[i] = "[" + step + "]"
		}
	}
	return fieldpath.Spell(steps)
}

// correct returns the fix for a word that is near another, and whether it is surely a slip.
func correct(word, near string) (fix string, isSlip bool) {
	fix = fmt.Sprintf("write %s in place of %s", near, word)
	// Two edits can turn a word into its opposite, as "un" does.
	if suggest.Slips(word, near) > 1 {
		return fix + ", if that is meant", false
	}
	return fix, true
}

// maxChoices is how many names a fix lists.
const maxChoices = 12
