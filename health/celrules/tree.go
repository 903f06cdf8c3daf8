package celrules

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
)

// Arguments returns a call's arguments, the receiver first.
func Arguments(call ast.Expr) []ast.Expr {
	c := call.AsCall()
	if c.IsMemberFunction() {
		return append([]ast.Expr{c.Target()}, c.Args()...)
	}
	return c.Args()
}

// Children returns the parts of a node that is no macro. Those of a map are its values.
func Children(node ast.Expr) []ast.Expr {
	switch node.Kind() {
	case ast.SelectKind:
		return []ast.Expr{node.AsSelect().Operand()}
	case ast.ListKind:
		return node.AsList().Elements()
	case ast.MapKind:
		var values []ast.Expr
		for _, entry := range node.AsMap().Entries() {
			values = append(values, entry.AsMapEntry().Value())
		}
		return values
	default:
		return Arguments(node)
	}
}

// IsBinding reports whether a macro only names a value, as cel.bind and optMap do
// by way of a loop that never runs.
func IsBinding(c ast.ComprehensionExpr) bool { return c.LoopCondition().AsLiteral() == types.False }
