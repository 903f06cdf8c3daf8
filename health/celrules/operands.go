package celrules

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// An object does not show the type of a field that it lacks, so the use of the
// field decides which zero it is read as. This file finds those uses.

// An Operand is a part of an expression that a missing field makes an error, and
// that the reading [Zeroed] then replaces.
type Operand struct {
	Zero Zero
	// Other is the other side, for [LikeOther] and [Addend].
	Other ast.Expr

	// fields are those whose absence it may be.
	fields []*Field
}

// A Zero says what an [Operand] is replaced with.
type Zero int

// The zero values.
const (
	noZero Zero = iota
	False
	Nought
	EmptyString
	// Empty is an empty list or map.
	Empty
	// LikeOther is the zero of the other side's type, or 0 if that is missing too.
	LikeOther
	// Addend is as LikeOther, but the sum of two missing fields is missing.
	Addend
	// Placeholder keeps an item's place in a list or map, until a use decides its
	// type. To a use that does not, it is an empty map.
	Placeholder
)

// zeros has the zero for each argument of the functions that take one type.
var zeros = map[string][]Zero{
	operators.LogicalNot:  {False},
	operators.LogicalAnd:  {False, False},
	operators.LogicalOr:   {False, False},
	operators.Conditional: {False},

	operators.Equals:        {LikeOther, LikeOther},
	operators.NotEquals:     {LikeOther, LikeOther},
	operators.Less:          {LikeOther, LikeOther},
	operators.LessEquals:    {LikeOther, LikeOther},
	operators.Greater:       {LikeOther, LikeOther},
	operators.GreaterEquals: {LikeOther, LikeOther},
	operators.In:            {EmptyString, Empty},

	operators.Add:      {Addend, Addend},
	operators.Subtract: {Nought, Nought},
	operators.Multiply: {Nought, Nought},
	operators.Divide:   {Nought, Nought},
	operators.Modulo:   {Nought, Nought},
	operators.Negate:   {Nought},
	"int":              {Nought},
	"double":           {Nought},

	operators.OptSelect: {Empty},
	operators.OptIndex:  {Empty, EmptyString},
	"size":              {Empty},
	"join":              {Empty, EmptyString},

	"string":     {EmptyString},
	"lowerAscii": {EmptyString},
	"trim":       {EmptyString},
	"startsWith": {EmptyString, EmptyString},
	"endsWith":   {EmptyString, EmptyString},
	"contains":   {EmptyString, EmptyString},
	"split":      {EmptyString, EmptyString},
}

// An origin is where a node's value comes from.
type origin struct {
	// self is set if the node reads one field, or a name.
	self *Field
	// fields are those whose absence makes the node an error, and items those for
	// which it may hold a placeholder.
	fields, items []*Field
	// isOptional is found here, since the type checker takes a[?b] for dyn.
	isOptional bool
}

// An operandFinder fills in an expression's operands.
type operandFinder struct {
	*Expression
	// bound has the names that the enclosing macros define.
	bound map[string]origin
}

func (e *Expression) findOperands(want *cel.Type) {
	e.origins, e.operands, e.stored = map[int64]origin{}, map[int64]Operand{}, map[int64]bool{}
	zero := noZero
	if want == cel.BoolType {
		zero = False
	}
	operandFinder{Expression: e}.use(e.Tree.Expr(), Operand{Zero: zero})
}

// Operand returns what replaces a node that cannot be read, if anything does.
func (e *Expression) Operand(node ast.Expr) (Operand, bool) {
	operand, ok := e.operands[node.ID()]
	return operand, ok
}

// Stores reports whether a node is put into a list or map as the object's numbers
// are: as an int if it is whole. Only what is plainly a double stays one.
func (e *Expression) Stores(node ast.Expr) bool { return e.stored[node.ID()] }

func (f operandFinder) use(node ast.Expr, as Operand) origin {
	o := f.originOf(node)
	f.origins[node.ID()] = o
	if as.Zero != noZero && len(o.fields) > 0 && !o.isOptional {
		as.fields = o.fields
		f.operands[node.ID()] = as
	}
	return o
}

func (f operandFinder) pass(node ast.Expr) origin { return f.use(node, Operand{}) }

func (f operandFinder) originOf(node ast.Expr) origin {
	switch node.Kind() {
	case ast.IdentKind:
		return f.ident(node)
	case ast.SelectKind:
		return f.selection(node)
	case ast.ListKind:
		return f.container(node.AsList().Elements())
	case ast.MapKind:
		return f.container(Children(node))
	case ast.ComprehensionKind:
		return f.macro(node)
	case ast.CallKind:
		return f.call(node)
	default:
		return origin{}
	}
}

func (f operandFinder) ident(node ast.Expr) origin {
	if o, ok := f.bound[node.AsIdent()]; ok {
		return o
	}
	name := strings.TrimPrefix(node.AsIdent(), ".")
	switch v := f.variable(node); {
	case v != nil:
		return v.named(name, v.Tree.Expr())
	case name == WholeObject:
		return origin{self: objectField}
	case name == Conditions:
		return origin{self: conditionsField}
	case slices.Contains(topLevelFields, name):
		return reading(objectField.child(name), nil)
	}
	return origin{}
}

// named is the origin of a node that has been given a name.
func (e *Expression) named(name string, node ast.Expr) origin {
	o := e.origins[node.ID()]
	if o.self == nil {
		o.self = e.fieldAt(node)
		o.self.name = name
	}
	return o
}

func reading(field *Field, items []*Field) origin {
	if field.isNeverZero() {
		return origin{self: field, items: items}
	}
	return origin{self: field, fields: []*Field{field}, items: items}
}

func (f operandFinder) selection(node ast.Expr) origin {
	s := node.AsSelect()
	o := f.element(s.Operand(), f.pass(s.Operand()), s.FieldName())
	if s.IsTestOnly() {
		f.operands[node.ID()] = Operand{Zero: False, fields: []*Field{o.self}}
		return origin{}
	}
	return o
}

func (f operandFinder) element(operand ast.Expr, of origin, key string) origin {
	o := reading(f.fieldAt(operand).child(key), of.items)
	return o.within(of)
}

// within makes the read of a key optional if its operand is. It is then empty where
// the key is missing, and so no error.
func (o origin) within(operand origin) origin {
	if operand.isOptional {
		o.fields, o.isOptional = operand.fields, true
	}
	return o
}

func (f operandFinder) container(parts []ast.Expr) origin {
	var items []*Field
	for _, part := range parts {
		o := f.use(part, Operand{Zero: Placeholder})
		items = union(union(items, o.fields), o.items)
		f.stored[part.ID()] = !f.Tree.GetType(part.ID()).IsExactType(types.DoubleType)
	}
	return origin{items: items}
}

func (f operandFinder) bind(name string, o origin) operandFinder {
	f.bound = maps.Collect(maps.All(f.bound))
	f.bound[name] = o
	return f
}

func (f operandFinder) macro(node ast.Expr) origin {
	c := node.AsComprehension()
	if IsBinding(c) {
		f.pass(c.AccuInit())
		return f.bind(c.AccuVar(), f.named(c.AccuVar(), c.AccuInit())).pass(c.Result())
	}
	over := f.use(c.IterRange(), Operand{Zero: Empty})
	item := origin{self: f.itemOf(c.IterRange(), node), fields: over.items, items: over.items}
	step := f.bind(c.AccuVar(), origin{}).bind(c.IterVar(), item).pass(c.LoopStep())
	if f.Macro(node) == operators.Filter {
		// The step is "predicate ? result + [item] : result", and leaves the item as it is.
		kept := Arguments(Arguments(c.LoopStep())[1])[1]
		delete(f.stored, kept.AsList().Elements()[0].ID())
	}
	return origin{items: step.items}
}

func (f operandFinder) call(node ast.Expr) origin {
	name, args := node.AsCall().FunctionName(), Arguments(node)
	origins := make([]origin, len(args))
	var items []*Field
	for i, arg := range args {
		origins[i] = f.use(arg, f.argument(name, args, i))
		items = union(items, origins[i].items)
	}

	o := origin{items: items}
	switch name {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		of := origins[0]
		if name != operators.Index && !of.isOptional {
			of = origin{items: of.items, isOptional: true}
		}
		if key, isString := args[1].AsLiteral().(types.String); isString {
			return f.element(args[0], of, string(key))
		}
		return reading(f.itemOf(args[0], node), items).within(of)
	case "value":
		return reading(f.fieldAt(args[0]), items)
	case "orValue", "or", "optional.of", "optional.none":
		o.isOptional = name != "orValue"
		for _, part := range origins {
			o.fields = union(o.fields, part.fields)
		}
	case operators.Conditional:
		o.fields, o.isOptional = union(origins[1].fields, origins[2].fields), origins[1].isOptional
	case operators.Add:
		if len(origins[0].fields) > 0 && len(origins[1].fields) > 0 {
			o.fields = union(origins[0].fields, origins[1].fields)
		}
	}
	return o
}

// argument says what a function makes of an argument that is missing.
func (f operandFinder) argument(function string, args []ast.Expr, i int) Operand {
	if i >= len(zeros[function]) {
		return Operand{}
	}
	operand := Operand{Zero: zeros[function][i]}
	switch {
	case operand.Zero == LikeOther || operand.Zero == Addend:
		operand.Other = args[1-i]
	case function == operators.In && i == 0:
		// In a list that is written out, the first item stands for all.
		t := f.Tree.GetType(args[1].ID()).String()
		if items := args[1].AsList().Elements(); len(items) > 0 {
			t = "list(" + f.Tree.GetType(items[0].ID()).String() + ")"
		}
		switch t {
		case "list(int)", "list(double)":
			operand.Zero = Nought
		case "list(bool)":
			operand.Zero = False
		}
	}
	return operand
}
