// Package rule says what a lint rule is. It holds no rules itself.
//
// A [Rule] checks one type of subject, such as a setting, a script or all the
// objects of an Application. A package of rules reads its input into such
// subjects once, and hands each to [Check] with its [Family].
package rule

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// A Rule is one kind of finding, and the check that finds it in a Subject.
type Rule[Subject any] struct {
	ID string
	// Severity is the most that its findings have.
	Severity finding.Severity
	// BreaksLoad is set if Argo CD then rejects every customization.
	BreaksLoad bool
	// Stop is what becomes of a sync in which the rule finds an error.
	Stop change.Stop
	// If, unless it is nil, says which subjects the rule is for.
	If func(Subject) bool
	// Check must not change its subject, which the other rules read too.
	Check func(Subject) []Problem
	// Doc is its entry in docs/reference/lint.md, in Markdown.
	Doc string
}

// For returns a rule with another check, for the same fault in another type of subject.
func For[Other, Subject any](r Rule[Subject], check func(Other) []Problem) Rule[Other] {
	return Rule[Other]{ID: r.ID, Severity: r.Severity, BreaksLoad: r.BreaksLoad, Stop: r.Stop, Check: check, Doc: r.Doc}
}

// A Problem is what a check found.
type Problem struct {
	At Place
	// Severity is set for a case that is less sure than the rule's usual one.
	Severity finding.Severity
	// Message gives the fault and its consequence, and Fix the edit that cures it.
	Message, Fix string
}

// A Family is the rules that share a section of docs/reference/lint.md.
type Family struct {
	Title string
	// Doc opens that section, in Markdown. It has what the rules are about, and the limits that they share.
	Doc   string
	Rules []Any
}

// Table returns each rule once, though [For] may have listed it for several types of subject.
func (f Family) Table() []Info {
	table := make([]Info, len(f.Rules))
	for i, r := range f.Rules {
		table[i] = r.info()
	}
	return slices.Compact(table)
}

// Any is a [Rule] for any type of subject.
type Any interface{ info() Info }

// Info is what the manual says of a [Rule].
type Info struct {
	ID         string
	Severity   finding.Severity
	BreaksLoad bool
	Stop       change.Stop
	Doc        string
}

func (r Rule[Subject]) info() Info {
	return Info{ID: r.ID, Severity: r.Severity, BreaksLoad: r.BreaksLoad, Stop: r.Stop, Doc: r.Doc}
}

// Check runs each of a family's rules that is for the type of the subject, and leaves
// out what a comment has switched off.
func Check[Subject any](family Family, subject Subject) []finding.Finding {
	var findings []finding.Finding
	for _, listed := range family.Rules {
		r, isForSubject := listed.(Rule[Subject])
		if !isForSubject || r.If != nil && !r.If(subject) {
			continue
		}
		for _, problem := range r.Check(subject) {
			if problem.At.Ignores(r.ID) {
				continue
			}
			findings = append(findings, problem.At.Put(finding.Finding{
				Rule:     r.ID,
				Severity: cmp.Or(problem.Severity, r.Severity),
				Object:   problem.At.Object,
				Message:  problem.Message,
				Fix:      problem.Fix,
			}))
		}
	}
	return findings
}
