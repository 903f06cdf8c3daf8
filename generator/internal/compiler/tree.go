package compiler

import "slices"

// A node is a Lua expression. Nodes are shared, so a tree is really a graph
// without cycles, and stays small however often CEL's error rules repeat a part.
type node struct {
	op   op
	args []*node

	text   string  // of an opString or an opName, or an operator's symbol
	number float64 // of an opNumber
	helper *helper // of an opHelper
	// depth ties an opItem to its opFunction. It counts the functions around that.
	depth int
	// locals come before an opFunction's result. They are filled in by share.
	locals []local

	// safe is set if the node cannot raise an error, wherever it runs. Only such a
	// node may be moved into a local.
	safe bool
	// isWhole is set on a guarded value. It is not merged into a chain that tests
	// it, so that the test and the use can share it.
	isWhole bool
	// name is what to call a local that holds the node. If isVariable is set, the
	// user chose it, and the node gets a local even if it is used only once.
	name       string
	isVariable bool
}

type op int

const (
	opNil op = iota
	opTrue
	opFalse
	opNumber
	opString
	opName     // obj, a function of Lua's own, or a local
	opHelper   // the name of a helper
	opItem     // the parameter of an enclosing opFunction
	opFunction // of one item, returning args[0]
	opList
	opMap // whose args are keys and values in turn
	opIndex
	opCall // of args[0]
	opUnary
	opBinary
	opAnd
	opOr
)

// A local is a statement that names an expression.
type local struct {
	// target is a name, or a field in a scope that has run out of locals.
	target, value *node
}

// safeIfArgsAre makes a node that raises no error of its own.
func safeIfArgsAre(n *node) *node {
	n.safe = !slices.ContainsFunc(n.args, func(arg *node) bool { return !arg.safe })
	return n
}

func null() *node { return &node{op: opNil, safe: true} }

func boolean(b bool) *node {
	if b {
		return &node{op: opTrue, safe: true}
	}
	return &node{op: opFalse, safe: true}
}

func number(f float64) *node { return &node{op: opNumber, number: f, safe: true} }

func text(s string) *node { return &node{op: opString, text: s, safe: true} }

func global(name string) *node { return &node{op: opName, text: name, safe: true} }

func item(depth int) *node { return &node{op: opItem, depth: depth, safe: true} }

func function(depth int, parameter string, result *node) *node {
	return safeIfArgsAre(&node{op: opFunction, depth: depth, name: parameter, args: []*node{result}})
}

func listOf(items ...*node) *node { return safeIfArgsAre(&node{op: opList, args: items, name: "list"}) }

func mapOf(keysAndValues ...*node) *node {
	return safeIfArgsAre(&node{op: opMap, args: keysAndValues, name: "lookup"})
}

// index needs a table that is certainly one.
func index(table, key *node) *node {
	return safeIfArgsAre(&node{op: opIndex, args: []*node{table, key}})
}

func (h *helper) ref() *node { return &node{op: opHelper, helper: h, safe: true} }

func (h *helper) call(args ...*node) *node {
	n := safeIfArgsAre(&node{op: opCall, args: append([]*node{h.ref()}, args...), name: h.result})
	n.safe = n.safe && h.takesAnything
	return n
}

// builtin calls a function of Lua's own that takes any value.
func builtin(name string, arg *node) *node {
	return safeIfArgsAre(&node{op: opCall, args: []*node{global(name), arg}})
}

func hasType(n *node, luaType string) *node { return equals(builtin("type", n), text(luaType)) }

func equals(a, b *node) *node { return safeIfArgsAre(binary(a, "==", b)) }

func differs(a, b *node) *node { return safeIfArgsAre(binary(a, "~=", b)) }

func not(n *node) *node { return safeIfArgsAre(unary("not", n)) }

// binary and unary raise an error on the wrong types, so they need a guard.
func binary(a *node, symbol string, b *node) *node {
	return &node{op: opBinary, text: symbol, args: []*node{a, b}}
}

func unary(symbol string, n *node) *node { return &node{op: opUnary, text: symbol, args: []*node{n}} }

func and(terms ...*node) *node { return safeIfArgsAre(&node{op: opAnd, args: terms}) }

func or(terms ...*node) *node { return safeIfArgsAre(&node{op: opOr, args: terms}) }

// guarded gives n where ok holds, and nil or false elsewhere. Ok must rule out
// every error that n could raise.
func guarded(ok, n *node) *node {
	if ok == n {
		return n
	}
	return &node{op: opAnd, args: []*node{ok, n}, safe: true}
}

// named suggests a name for a local, unless the user has chosen one.
func (n *node) named(name string) *node {
	if !n.isVariable {
		n.name = name
	}
	return n
}

func (n *node) is(op op, symbol string) bool { return n.op == op && n.text == symbol }

func (n *node) isLiteral() bool { return n.op <= opString }

// calls returns the helper that a node calls, or nil.
func (n *node) calls() *helper {
	if n.op != opCall {
		return nil
	}
	return n.args[0].helper
}

// typeTested returns x if the node is type(x) == "...", and otherwise nil.
func (n *node) typeTested() *node {
	if n.is(opBinary, "==") && n.args[0].op == opCall && n.args[0].args[0].is(opName, "type") {
		return n.args[0].args[1]
	}
	return nil
}
