package compiler

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// A loop works out one or more comprehensions over the same range. Those that
// read nothing but their own item share one, as they would if written by hand.
type loop struct {
	results   block // declared ahead of it
	over      code
	key, item code
	body      *block
}

func (l *loop) render(indent string) string {
	return l.results.render(indent) +
		line(fmt.Sprintf("for %s, %s in pairs(%s) do", l.key, l.item, l.over)).render(indent) +
		l.body.render(indent+"  ") +
		line("end").render(indent)
}

// iterate calls add with a loop over v, a translator for its body and the item.
func (t translator) iterate(v value, itemHint string, shared bool, add func(*loop, translator, value)) {
	over := t.view(v)
	l := t.block.loops[over.text]
	isNew := l == nil || !shared
	if isNew {
		suffix := ""
		if depth := t.block.depth(); depth > 0 {
			suffix = strconv.Itoa(depth + 1)
		}
		l = &loop{over: over, key: atom("key%s", suffix), item: atom("item%s", suffix), body: newBlock(t.block)}
		// CEL ranges over a list's items, and over a map's keys.
		l.body.add(fmt.Sprintf(`if type(%[1]s) == "string" then %[2]s = %[1]s end`, l.key, l.item))
	}
	inner := t
	inner.block = l.body
	add(l, inner, value{code: l.item, ok: always, total: true, hint: itemHint})
	if isNew { // after add, which may have defined variables that the body reads
		t.block.statements = append(t.block.statements, l)
		if shared {
			t.block.loops[over.text] = l
		}
	}
}

// search names a local that holds where test holds for some item of v, or for
// every item if some is false.
func (t translator) search(v value, itemHint string, shared, some bool, hint string, test func(translator, value) code) code {
	var result code
	t.iterate(v, itemHint, shared, func(l *loop, inner translator, item value) {
		start, stop := never, test(inner, item)
		if !some {
			start, stop = v.is(table), not(stop)
		}
		result = t.result(l, start, stop.text, hint, func(name code) string {
			return fmt.Sprintf("if %s then %s = %t end", stop, name, some)
		})
	})
	return result
}

// result adds a result to a loop, unless the loop has the same one already.
func (t translator) result(l *loop, start code, rule, hint string, update func(name code) string) code {
	identity := start.text + "; " + rule
	if name, ok := l.body.locals[identity]; ok {
		return name
	}
	name := t.fresh(hint)
	l.body.locals[identity] = name
	l.results.add(fmt.Sprintf("local %s = %s", name, start))
	l.body.add(update(name))
	return name
}

// macro returns the name of the macro that a comprehension came from.
func (t translator) macro(e ast.Expr) string {
	call, _ := t.tree.SourceInfo().GetMacroCall(e.ID())
	return call.AsCall().FunctionName()
}

func (t translator) bind(name string, v value) translator {
	t.bound = maps.Collect(maps.All(t.bound))
	t.bound[name] = v
	return t
}

func (t translator) quantifier(e ast.Expr, want bool) code {
	macro := t.macro(e)
	if macro != operators.Exists && macro != operators.All {
		return t.unsupported(e).ok
	}
	c := e.AsComprehension()
	predicate := c.LoopStep().AsCall().Args()[1] // of "result || predicate"
	some, hint := want == (macro == operators.Exists), "every"
	if some {
		hint = "found"
	}
	return t.search(t.value(c.IterRange()), c.IterVar(), t.readsOnly(predicate, c.IterVar()), some, t.nameFor(e, want, hint),
		func(t translator, item value) code { return t.bind(c.IterVar(), item).is(predicate, want) })
}

func (t translator) filter(e ast.Expr) value {
	c := e.AsComprehension()
	predicate := c.LoopStep().AsCall().Args()[0] // of "predicate ? result + [item] : result"
	v := t.value(c.IterRange())
	var kept code
	t.iterate(v, c.IterVar(), t.readsOnly(predicate, c.IterVar()), func(l *loop, inner translator, item value) {
		inner = inner.bind(c.IterVar(), item)
		keep, drop := inner.is(predicate, true), inner.is(predicate, false)
		start := provided(v.is(table), atom("{}"))
		kept = t.result(l, start, keep.text+"; "+drop.text, t.nameFor(e, true, "kept"), func(name code) string {
			// One item for which the predicate is an error makes the whole an error.
			return fmt.Sprintf("if %[2]s then\n  %[1]s[#%[1]s + 1] = %[4]s\nelseif not (%[3]s) then\n  %[1]s = nil\nend",
				name, and(name, keep), drop, l.item)
		})
	})
	return value{code: kept, ok: kept, kind: table, built: true, hint: kept.text}
}

func (t translator) readsOnly(e ast.Expr, name string) bool {
	only := true
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		only = only && (e.Kind() != ast.IdentKind || e.AsIdent() == name)
	}))
	return only
}
