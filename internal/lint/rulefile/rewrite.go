package rulefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// rewrite returns the loop's call, without its list, in a form that passes over an
// item for which it would fail. Every other item is treated as before.
func (l loop) rewrite() string {
	if l.transform == nil {
		return fmt.Sprintf("%s(%s, %s)", l.macro, l.item, l.guarded(l.predicate, true).text)
	}
	var tests []clause
	if l.predicate != nil {
		tests = append(tests, l.guarded(l.predicate, true))
	}
	for _, r := range l.unguardedIn(l.transform) {
		tests = append(tests, clause{text: l.guard(r)})
	}
	return fmt.Sprintf("filter(%s, %s).map(%s, %s)", l.item, allOf(tests...).text, l.item, l.text(l.transform))
}

// A clause is a condition as text. It is loose if it needs parentheses beside &&.
type clause struct {
	text    string
	isLoose bool
	// terms are the operands, if allOf joined several.
	terms []string
}

// allOf joins clauses with &&, and leaves out any term that is already there.
func allOf(clauses ...clause) clause {
	if len(clauses) == 1 {
		return clauses[0]
	}
	var terms []string
	for _, c := range clauses {
		for _, term := range c.asTerms() {
			if !slices.Contains(terms, term) {
				terms = append(terms, term)
			}
		}
	}
	return clause{text: strings.Join(terms, " && "), terms: terms}
}

func (c clause) asTerms() []string {
	switch {
	case c.terms != nil:
		return c.terms
	case c.isLoose:
		return []string{"(" + c.text + ")"}
	default:
		return []string{c.text}
	}
}

func either(a, b clause) clause { return clause{text: a.text + " || " + b.text, isLoose: true} }

// guarded returns a condition that gives wanted just where e does, and the opposite
// where e fails. Each comparison gets its own guards, so that a field which only
// one side of || reads is not demanded of an item that satisfies the other.
func (l loop) guarded(e ast.Expr, wanted bool) clause {
	operands := children(e)
	reads := l.unguardedIn(e)
	plain := clause{text: l.text(e), isLoose: function(e) == operators.LogicalOr}
	name := function(e)
	switch {
	case name == operators.Conditional:
		plain.text = "(" + plain.text + ")"
		if len(reads) > 0 {
			then := l.guarded(operands[1], wanted)
			otherwise := l.guarded(operands[2], wanted)
			plain.text = fmt.Sprintf("((%s) ? %s : %s)", l.text(operands[0]), then.text, otherwise.text)
			reads = l.unguardedIn(operands[0])
		}
	case len(reads) == 0:
		return plain
	case name == operators.LogicalAnd:
		return allOf(l.guarded(operands[0], wanted), l.guarded(operands[1], wanted))
	case name == operators.LogicalOr:
		return either(l.guarded(operands[0], wanted), l.guarded(operands[1], wanted))
	case name == operators.LogicalNot:
		return clause{text: "!(" + l.guarded(operands[0], !wanted).text + ")"}
	}
	if len(reads) == 0 {
		return plain
	}

	var guards []clause
	for _, r := range reads {
		guards = append(guards, clause{text: l.guard(r)})
	}
	if wanted {
		return allOf(append(guards, plain)...)
	}
	return either(clause{text: "!(" + allOf(guards...).text + ")"}, plain)
}

// guard returns the test that a read will find its field.
func (l loop) guard(r read) string {
	if r.expr.Kind() == ast.SelectKind {
		return "has(" + l.text(r.expr) + ")"
	}
	operands := children(r.expr)
	return l.text(operands[1]) + " in " + l.text(operands[0])
}
