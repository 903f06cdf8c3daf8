package celrules

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// This file says which field of the object a node is.

// A Field is something that an expression reads.
type Field struct {
	// name is how a message spells it.
	name string
	// A field is a key of its parent, or else it is the value of source, or else it is
	// one of the names [WholeObject] and [Conditions].
	parent *Field
	key    string
	source ast.Expr
	// path is as [Expression.Path].
	path []string
	// isFiltered is set if it holds only some items, or keys, of what is at the path.
	isFiltered, hasDefault bool
}

var (
	objectField     = &Field{name: WholeObject, key: WholeObject, path: []string{}}
	conditionsField = &Field{name: Conditions, key: Conditions, path: []string{"status", "conditions"}}
)

func (f *Field) child(key string) *Field {
	name := f.name + "." + key
	switch {
	case f == objectField && slices.Contains(topLevelFields, key):
		name = key
	case !fieldpath.IsPlainKey(key):
		name = fmt.Sprintf("%s['%s']", f.name, key)
	}
	step := key
	if f == conditionsField {
		step = fieldpath.Item
	}
	return &Field{name: name, parent: f, key: key, source: f.source, path: f.pathTo(step)}
}

func (f *Field) pathTo(step string) []string {
	if f.path == nil {
		return nil
	}
	return append(slices.Clip(f.path), step)
}

// Keys leads from [WholeObject] or [Conditions] to the field. It is nil for one that
// only its own expression can reach, such as that of a loop's item.
func (f *Field) Keys() []string {
	switch {
	case f.source != nil:
		return nil
	case f.parent == nil:
		return []string{f.key}
	}
	return append(f.parent.Keys(), f.key)
}

// isNeverZero reports whether a field's absence says nothing of the object's state.
// Many operators write no observedGeneration, for which kstatus does not wait
// either, and the API server gives every live object the other two.
func (f *Field) isNeverZero() bool {
	return f.key == "observedGeneration" || f.name == "metadata.generation" || f.name == "metadata.uid"
}

func union(a, b []*Field) []*Field {
	for _, f := range b {
		if !slices.ContainsFunc(a, func(known *Field) bool { return known.name == f.name }) {
			a = append(slices.Clip(a), f)
		}
	}
	return a
}

// fieldAt returns the field that a node which has been visited is. A computed value
// goes by the name of what it is computed from.
func (e *Expression) fieldAt(node ast.Expr) *Field {
	if self := e.origins[node.ID()].self; self != nil {
		return self
	}
	parts := Children(node)
	switch {
	case node.Kind() == ast.ComprehensionKind:
		parts = []ast.Expr{node.AsComprehension().IterRange()}
	case node.AsCall().FunctionName() == operators.Conditional:
		parts = parts[1:]
	}
	if len(parts) == 0 {
		return &Field{name: "(a value)", source: node}
	}
	first := e.fieldAt(parts[0])
	field := &Field{name: first.name, source: node, isFiltered: e.Macro(node) == operators.Filter}
	field.hasDefault = node.AsCall().FunctionName() == "orValue" && isConstant(parts[1])
	if (field.isFiltered || field.hasDefault) && first != conditionsField {
		field.path = first.path
	}
	return field
}

func isConstant(node ast.Expr) bool { return node.Kind() == ast.LiteralKind || isZero(node) }

// Path leads from the top of the object to the field that a node reads or tests. It is
// nil if the node is computed, and may have the steps [fieldpath.Item] and [fieldpath.LoopItem].
func (e *Expression) Path(node ast.Expr) []string {
	if node.AsSelect().IsTestOnly() {
		return e.operands[node.ID()].fields[0].path
	}
	return e.fieldAt(node).path
}

// HasDefault reports whether a constant may stand in for the field at a node's path.
func (e *Expression) HasDefault(node ast.Expr) bool { return e.fieldAt(node).hasDefault }

// itemOf returns an item of a list or map, which node reads.
func (e *Expression) itemOf(container, node ast.Expr) *Field {
	of, step := e.fieldAt(container), fieldpath.Item
	if node.Kind() == ast.ComprehensionKind || of.isFiltered {
		step = fieldpath.LoopItem
	}
	item := &Field{name: of.name + "[]", source: node}
	// A loop over the conditions gets their types.
	if step == fieldpath.Item || of != conditionsField {
		item.path = of.pathTo(step)
	}
	return item
}
