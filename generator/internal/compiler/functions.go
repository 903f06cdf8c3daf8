package compiler

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/hookhealth/hookhealth/health/celrules"
)

// A row says how one of CEL's functions or operators is lowered. Most new ones
// need only a helper in Lua, and the kinds that it takes and gives.
type row struct {
	// takes has the kind of each argument, the receiver first. Any other is an error.
	takes  []kind
	gives  kind
	helper *helper
	// lower, if it is set, takes the place of the fields above.
	lower func(call) value
}

// functions is a function, and no variable, because lowering refers back to it.
func functions() map[string]row {
	oneString := []kind{stringKind}
	twoStrings := []kind{stringKind, stringKind}
	return map[string]row{
		operators.LogicalNot:    {lower: lowerNot},
		operators.LogicalAnd:    {lower: lowerAnd},
		operators.LogicalOr:     {lower: lowerOr},
		operators.Conditional:   {lower: lowerConditional},
		operators.Equals:        {lower: lowerEquals},
		operators.NotEquals:     {lower: lowerNotEquals},
		operators.Less:          {lower: lowerOrder("<", ">=")},
		operators.LessEquals:    {lower: lowerOrder("<=", ">")},
		operators.Greater:       {lower: lowerOrder(">", "<=")},
		operators.GreaterEquals: {lower: lowerOrder(">=", "<")},
		operators.In:            {lower: lowerIn},

		operators.Add:      {lower: lowerAdd},
		operators.Subtract: {lower: lowerArithmetic("-")},
		operators.Multiply: {lower: lowerArithmetic("*")},
		operators.Divide:   {lower: lowerDivide},
		operators.Modulo:   {lower: lowerModulo},
		operators.Negate:   {lower: lowerNegate},

		operators.Index:     {lower: lowerIndex},
		operators.OptIndex:  {lower: lowerOptionalIndex},
		operators.OptSelect: {lower: lowerOptionalSelect},
		"hasValue":          {lower: lowerHasValue},
		"value":             {lower: lowerValue},
		"orValue":           {lower: lowerOrValue},
		"or":                {lower: lowerOptionalOr},
		"optional.of":       {lower: lowerOptionalOf},
		"optional.none":     {lower: lowerOptionalNone},

		"int":    {lower: lowerInt},
		"double": {lower: lowerDouble},
		"string": {lower: lowerString},
		"size":   {lower: lowerSize},

		"join":       {takes: []kind{listKind, stringKind}, gives: stringKind, helper: joinHelper},
		"startsWith": {takes: twoStrings, gives: boolKind, helper: startsWithHelper},
		"endsWith":   {takes: twoStrings, gives: boolKind, helper: endsWithHelper},
		"contains":   {takes: twoStrings, gives: boolKind, helper: containsHelper},
		"split":      {takes: twoStrings, gives: listKind, helper: splitHelper},
		"lowerAscii": {takes: oneString, gives: stringKind, helper: lowerASCIIHelper},
		"trim":       {takes: oneString, gives: stringKind, helper: trimHelper},
	}
}

// A call is a function or operator that is being lowered.
type call struct {
	place
	expr ast.Expr
	// args has the receiver first.
	args []ast.Expr
}

func (p place) call(e ast.Expr) value {
	c := call{place: p, expr: e, args: celrules.Arguments(e)}
	name := e.AsCall().FunctionName()
	row, isKnown := p.functions[name]
	switch {
	case name == "matches":
		return p.refuse(e, "matches() is not supported, because Lua's patterns are not RE2",
			"use startsWith, or with openLibs contains or endsWith")
	case name == "first":
		return p.refuse(e, "first() is not supported", "write [?0]")
	case !isKnown:
		return p.refuse(e, name+"() is not supported", celrules.SeeManual)
	case row.lower != nil:
		return row.lower(c)
	case len(c.args) > len(row.takes):
		return p.refuse(e, name+"() is not supported with so many arguments", "")
	case row.helper.needsOpenLibs && !p.check.Source.OpenLibs:
		p.values(c.args) // They may have faults of their own.
		return c.needsOpenLibs(name + "()")
	}
	return row.apply(p.values(c.args))
}

func (c call) needsOpenLibs(what string) value {
	fix := "put openLibs: true in the rule file"
	if c.check.Source.Flux {
		fix = "Flux's format has no switch for that, so write a rule file with openLibs: true"
	}
	return c.refuse(c.expr, what+" needs Lua's string library", fix)
}

// apply calls the helper where each argument is of the right kind.
func (r row) apply(args []value) value {
	for i, arg := range args {
		args[i] = arg.as(r.takes[i])
	}
	ok, result := allOK(args), r.helper.call(codesOf(args)...)
	if r.gives == boolKind {
		return test(ok, result)
	}
	v := typed(r.gives, result, ok)
	v.hidden.emptyList = r.gives == listKind
	if r.helper.mayFail {
		return v.settled()
	}
	return v
}
