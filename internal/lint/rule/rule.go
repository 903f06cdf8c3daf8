// Package rule says what a lint rule is. It holds no rules itself.
//
// A [Rule] checks one type of subject, such as a setting, a script or all the
// objects of an Application. A package of rules reads its input into such
// subjects once, and hands each to the [Set] of rules for that type.
package rule

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// A Rule is one kind of finding, and the check that finds it in a Subject.
type Rule[Subject any] struct {
	ID string
	// Severity is the most that its findings have.
	Severity finding.Severity
	// Order is its place in its family's table in the manual. The numbers go up
	// in tens to leave room, and rules with the same number are sorted by ID.
	Order int
	// BreaksLoad is set if Argo CD then rejects every customization.
	BreaksLoad bool
	// Check must not change its subject, which the other rules read too.
	Check func(Subject) []Problem
	// Doc is its line in the manual, in Markdown.
	Doc string
}

// For returns a rule with another check, for the same fault in another type of subject.
func For[Other, Subject any](r Rule[Subject], check func(Other) []Problem) Rule[Other] {
	return Rule[Other]{ID: r.ID, Severity: r.Severity, Order: r.Order, BreaksLoad: r.BreaksLoad, Check: check, Doc: r.Doc}
}

// A Problem is what a check found.
type Problem struct {
	At Place
	// Severity is set for a case that is less sure than the rule's usual one.
	Severity finding.Severity
	// Message gives the fault and its consequence, and Fix the edit that cures it.
	Message, Fix string
}

// A Set is the rules for one type of subject. The zero value is empty.
type Set[Subject any] struct {
	rules []Rule[Subject]
}

// Add is called from the init function of the rule's own file, so that there is
// no list of rules to keep up to date.
func (s *Set[Subject]) Add(r Rule[Subject]) {
	s.rules = append(s.rules, r)
}

// Check runs every rule, and leaves out what a comment has switched off.
func (s *Set[Subject]) Check(subject Subject) []finding.Finding {
	var findings []finding.Finding
	for _, r := range s.rules {
		for _, problem := range r.Check(subject) {
			if problem.At.Ignores(r.ID) {
				continue
			}
			findings = append(findings, finding.Finding{
				Rule:     r.ID,
				Severity: cmp.Or(problem.Severity, r.Severity),
				File:     problem.At.File,
				Line:     problem.At.Line,
				Column:   problem.At.Column,
				Object:   problem.At.Object,
				Message:  problem.Message,
				Fix:      problem.Fix,
				Source:   problem.At.source,
			})
		}
	}
	return findings
}
