package celrules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/hookhealth/hookhealth/health"
)

// A Doubt is how a rule that is not true might be, with its missing fields read as
// zero values. Most rules leave none, and need no Lua for it: no zero equals 'True'.
type Doubt struct {
	operands map[ast.Expr]bool
	fields   []*Field
}

// findDoubts gives each rule the doubt that it leaves to the Healthy rules after it.
func findDoubts(rules []Rule) {
	proofs := map[proof]facts{}
	// This is what holds whichever of those answers. It is nil until one is met.
	var ifHealthy facts
	for i, rule := range slices.Backward(rules) {
		s := &search{Doubt: Doubt{operands: map[ast.Expr]bool{}}, seen: map[visit]bool{}, proofs: proofs}
		isValid := rule.When != nil && rule.When.Err == nil
		switch {
		case rule.Source.Status == health.Healthy:
			proved := facts{}
			if isValid && !rule.Source.MatchErrors {
				proved = s.proves(rule.When, rule.When.Tree.Expr(), true)
			}
			if ifHealthy != nil {
				proved = proved.commonWith(ifHealthy)
			}
			ifHealthy = proved
		case isValid && ifHealthy != nil:
			s.in(rule.When, rule.When.Tree.Expr(), nonZero, ifHealthy)
			rules[i].Doubt = s.Doubt
		}
	}
}

// isOnlyAboutLists reports whether nothing but a list, where has() wants a map, can
// make the rule true. That is a wrong type and no missing field.
func (d Doubt) isOnlyAboutLists() bool { return len(d.operands) > 0 && len(d.fields) == 0 }

// Includes reports whether it can matter that an [Operand] is replaced.
func (d Doubt) Includes(operand ast.Expr) bool { return d.operands[operand] }

const isMissing = " is missing"

// IsAboutMissingField reports whether a message may be one of [Doubt.Messages].
func IsAboutMissingField(message string) bool { return strings.HasSuffix(message, isMissing) }

// A Message is what to say if the field at Keys is missing.
type Message struct {
	// Keys is as [Field.Keys]. The last message has none, and takes what is left.
	Keys []string
	Text string
}

// Messages returns the messages that name the missing field, in the order to try.
// There are none if no zero value can make the rule true.
func (d Doubt) Messages() []Message {
	if len(d.fields) == 0 {
		return nil
	}
	var messages []Message
	var others []string
	for _, f := range d.fields {
		if keys := f.Keys(); keys != nil {
			messages = append(messages, Message{Keys: keys, Text: f.name + isMissing})
		} else {
			others = append(others, f.name)
		}
	}
	if others != nil {
		return append(messages, Message{Text: strings.Join(others, " or ") + isMissing})
	}
	messages[len(messages)-1].Keys = nil
	return messages
}

// A need is what a node must be, if it is to help make the rule true.
type need int

const (
	anything need = iota
	// nonZero is true, for a bool. Where it is needed, a zero is as good as an error.
	nonZero
	untrue
	// unequal is as nonZero, except that the zero of another type does help.
	unequal
)

func (n need) opposite() need { return [...]need{anything, untrue, nonZero, anything}[n] }

// onlyIf is nonZero if the need is the given one.
func (n need) onlyIf(wanted need) need {
	if n == wanted {
		return nonZero
	}
	return anything
}

// A fact is that a field is present.
type fact struct {
	source ast.Expr
	name   string
}

func (f *Field) isPresent() fact { return fact{f.source, f.name} }

type facts map[fact]bool

func (f facts) with(more facts) facts {
	if len(more) == 0 {
		return f
	}
	both := maps.Clone(more)
	maps.Copy(both, f)
	return both
}

func (f facts) commonWith(other facts) facts {
	common := facts{}
	for known := range f {
		if other[known] {
			common[known] = true
		}
	}
	return common
}

// A search collects the operands of one rule whose zero could make it true. It may
// find too many, which costs Lua, but never too few.
type search struct {
	Doubt
	seen   map[visit]bool
	proofs map[proof]facts
}

type visit struct {
	variable *Expression
	need     need
	known    string
}

type proof struct {
	variable *Expression
	outcome  bool
}

// maxVisits is where a search stops telling the uses of a variable apart, since
// their number can double with each variable.
const maxVisits = 1000

func (s *search) in(e *Expression, node ast.Expr, n need, known facts) {
	if operand, ok := e.Operand(node); ok && n != nonZero && n != unequal {
		mayBeMissing := e.mayBeMissing(node, known)
		if mayBeMissing {
			s.fields = union(s.fields, operand.fields)
		}
		// What is known from has() rests on its being false for a list, too.
		if mayBeMissing || node.AsSelect().IsTestOnly() {
			s.operands[node] = true
		}
	}
	switch node.Kind() {
	case ast.IdentKind:
		s.inVariable(e.variable(node), n, known)
	case ast.SelectKind:
		s.in(e, node.AsSelect().Operand(), e.needOfOperand(node, n), known)
	case ast.ComprehensionKind:
		s.inMacro(e, node, n, known)
	case ast.CallKind:
		s.inCall(e, node, n, known)
	default:
		for _, child := range Children(node) {
			s.in(e, child, anything, known)
		}
	}
}

func (e *Expression) mayBeMissing(node ast.Expr, known facts) bool {
	if node.AsSelect().IsTestOnly() {
		node = node.AsSelect().Operand()
	}
	o := e.origins[node.ID()]
	return len(o.fields) > 0 && (o.self == nil || !known[o.self.isPresent()])
}

// needOfOperand is what a.b needs of a. An empty a has no b either, which is an
// error unless the result is optional.
func (e *Expression) needOfOperand(read ast.Expr, n need) need {
	if e.origins[read.ID()].isOptional || read.AsSelect().IsTestOnly() {
		return n.onlyIf(nonZero)
	}
	return nonZero
}

func (s *search) inVariable(v *Expression, n need, known facts) {
	if len(s.seen) > maxVisits {
		known = nil
	}
	var names []string
	for f := range known {
		names = append(names, fmt.Sprintf("%p %s", f.source, f.name))
	}
	slices.Sort(names)
	if key := (visit{v, n, strings.Join(names, "\n")}); v != nil && !s.seen[key] {
		s.seen[key] = true
		s.in(v, v.Tree.Expr(), n, known)
	}
}

func (s *search) inMacro(e *Expression, node ast.Expr, n need, known facts) {
	c := node.AsComprehension()
	if IsBinding(c) {
		s.in(e, c.AccuInit(), anything, known)
		s.in(e, c.Result(), n, known)
		return
	}
	over, step := anything, anything
	switch e.Macro(node) {
	case operators.Exists:
		over, step = n.onlyIf(nonZero), n
	case operators.All:
		over, step = n.onlyIf(untrue), n
	case operators.Map:
		over = n.onlyIf(nonZero)
	case operators.Filter:
		// An item that it cannot read is passed over, like one that it does not keep.
		s.in(e, c.IterRange(), n.onlyIf(nonZero), known)
		s.in(e, Arguments(c.LoopStep())[0], nonZero, known)
		return
	}
	s.in(e, c.IterRange(), over, known)
	s.in(e, c.LoopStep(), step, known)
}

func (s *search) inCall(e *Expression, node ast.Expr, n need, known facts) {
	switch name, args := node.AsCall().FunctionName(), Arguments(node); name {
	case operators.LogicalAnd, operators.LogicalOr:
		isAnd := name == operators.LogicalAnd
		onLeft := known
		if needsBoth := (isAnd && n == nonZero) || (!isAnd && n == untrue); needsBoth {
			onLeft = known.with(s.proves(e, args[1], isAnd))
		}
		s.in(e, args[0], n, onLeft)
		s.in(e, args[1], n, known.with(s.proves(e, args[0], isAnd)))
	case operators.Conditional:
		s.in(e, args[0], anything, known)
		s.in(e, args[1], n, known.with(s.proves(e, args[0], true)))
		s.in(e, args[2], n, known.with(s.proves(e, args[0], false)))
	default:
		for i, arg := range args {
			s.in(e, arg, e.needOfArgument(node, i, n), known)
		}
	}
}

func (e *Expression) needOfArgument(call ast.Expr, i int, n need) need {
	name, args := call.AsCall().FunctionName(), Arguments(call)
	if holds, isKnown := holdsForZero(name, args, i); isKnown {
		wanted := nonZero
		if holds {
			wanted = untrue
		}
		// These need the field to differ from a zero: x == 0 to be untrue, and x != 0 to be true.
		needsOtherThanZero := (name == operators.Equals && holds) || (name == operators.NotEquals && !holds)
		if n == wanted && needsOtherThanZero {
			return unequal
		}
		return n.onlyIf(wanted)
	}
	switch {
	case i > 0:
		return anything
	case name == operators.LogicalNot:
		return n.opposite()
	case name == operators.Index || name == operators.OptIndex || name == operators.OptSelect:
		return e.needOfOperand(call, n)
	case name == "size" && n == unequal:
		return nonZero
	case name == "size" || name == "hasValue" || name == "value" || (name == "orValue" && isZero(args[1])):
		return n.onlyIf(nonZero)
	}
	return anything
}

func isZero(node ast.Expr) bool {
	if literal := node.AsLiteral(); literal != nil {
		return literal.Equal(zeroLike(literal)) == types.True
	}
	return (node.Kind() == ast.ListKind || node.Kind() == ast.MapKind) && len(Children(node)) == 0
}

// holdsForZero returns what a test gives if its argument i is zero, where the other
// argument is written out.
func holdsForZero(function string, args []ast.Expr, i int) (holds, isKnown bool) {
	if len(args) != 2 {
		return false, false
	}
	other := args[1-i]
	switch function {
	case operators.In:
		mayBeZero := func(item ast.Expr) bool { return item.AsLiteral() == nil || isZero(item) }
		return false, i == 1 || (other.Kind() == ast.ListKind && !slices.ContainsFunc(Children(other), mayBeZero))
	case "startsWith", "endsWith", "contains":
		return false, i == 0 && other.AsLiteral() != nil && !isZero(other)
	}
	literal, isOrdered := other.AsLiteral().(interface {
		ref.Val
		traits.Comparer
	})
	if !isOrdered {
		return false, false
	}
	order, _ := literal.Compare(zeroLike(literal)).(types.Int)
	if i == 0 {
		order = -order
	}
	holds, isKnown = map[string]bool{
		operators.Equals: order == 0, operators.Less: order < 0, operators.Greater: order > 0,
		operators.NotEquals: order != 0, operators.LessEquals: order <= 0, operators.GreaterEquals: order >= 0,
	}[function]
	return holds, isKnown
}

// proves returns the fields that are present unless a condition, in the reading
// Zeroed, is the opposite of outcome.
func (s *search) proves(e *Expression, node ast.Expr, outcome bool) facts {
	if v := e.variable(node); v != nil {
		key := proof{v, outcome}
		if _, ok := s.proofs[key]; !ok {
			s.proofs[key] = s.proves(v, v.Tree.Expr(), outcome)
		}
		return s.proofs[key]
	}
	switch name, args := node.AsCall().FunctionName(), Arguments(node); name {
	case operators.LogicalNot:
		return s.proves(e, args[0], !outcome)
	case operators.LogicalAnd, operators.LogicalOr:
		left, right := s.proves(e, args[0], outcome), s.proves(e, args[1], outcome)
		if bothHold := outcome == (name == operators.LogicalAnd); bothHold {
			return left.with(right)
		}
		return left.commonWith(right)
	}
	proved := facts{}
	for f := e.tested(node, outcome); f != nil; f = f.parent {
		proved[f.isPresent()] = true
	}
	return proved
}

// tested returns the field without which a test is the opposite of outcome, and never
// an error. It is nil if there is none.
func (e *Expression) tested(node ast.Expr, outcome bool) *Field {
	if node.AsSelect().IsTestOnly() && outcome {
		return e.operands[node.ID()].fields[0]
	}
	name, args := node.AsCall().FunctionName(), Arguments(node)
	if name != operators.Equals && name != operators.NotEquals && name != operators.In {
		return nil
	}
	_, isOperand := e.Operand(args[0])
	if holds, isKnown := holdsForZero(name, args, 0); isOperand && isKnown && holds != outcome && e.isPlain(args[0]) {
		return e.origins[args[0].ID()].self
	}
	return nil
}

// isPlain reports whether a node is an error exactly where its own field is missing.
func (e *Expression) isPlain(node ast.Expr) bool {
	o := e.origins[node.ID()]
	return slices.Equal(o.fields, []*Field{o.self})
}
