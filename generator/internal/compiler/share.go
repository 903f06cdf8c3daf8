package compiler

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
)

// share is the second half of the third pass. It turns the graph into a tree, in
// which a local stands for each node that is used twice. A local goes into the
// innermost function whose item it reads, or else before the first rule that needs
// it. What no rule reaches is never visited, and so gets none.
func share(s *script) error {
	var roots []*node
	for _, r := range s.rules {
		if r.when != nil {
			roots = append(roots, r.when)
		}
		roots = append(roots, r.message)
	}
	sh := &sharer{items: map[*node]itemSet{}, names: map[string]bool{}, parameters: map[string]bool{}}
	for _, n := range postOrder(roots, func(*node) bool { return true }) {
		sh.items[n] = sh.itemsOf(n)
		if n.helper != nil {
			s.helpers = withHelper(s.helpers, n.helper)
		}
	}
	for _, h := range s.helpers {
		sh.names[h.name] = true
	}

	top := sh.newScope(nil, roots)
	for n, isWanted := range top.wanted {
		if isWanted && n.isVariable {
			sh.variables = append(sh.variables, n.name)
		}
	}
	for i := range s.rules {
		r := &s.rules[i]
		earlier := len(top.locals)
		if r.when != nil {
			r.when = top.rewrite(r.when)
		}
		r.message = top.rewrite(r.message)
		r.locals = top.locals[earlier:]
	}
	if sh.size > maxSize {
		return errors.New("the check is too large to compile; move nested conditions into variables")
	}
	return nil
}

const (
	// maxSize stops nested loops, whose Lua can double at each level.
	maxSize = 100_000
	// maxLocals leaves room in Lua's 200 registers for helpers and for arguments.
	maxLocals = 100
	// longLoop is the size from which a loop is too long to read inside a condition.
	longLoop = 14
)

func withHelper(helpers []*helper, h *helper) []*helper {
	if slices.Contains(helpers, h) {
		return helpers
	}
	for _, needed := range h.needs {
		helpers = withHelper(helpers, needed)
	}
	return append(helpers, h)
}

// postOrder lists each node that passes a test once, after its arguments.
func postOrder(roots []*node, include func(*node) bool) []*node {
	var order []*node
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if seen[n] || !include(n) {
			return
		}
		seen[n] = true
		for _, arg := range n.args {
			visit(arg)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// An itemSet has a bit for the depth of each enclosing loop whose item a node reads.
type itemSet uint64

// level is 0 for the top of the script, and one more than the depth for a function.
func (s itemSet) level() int { return bits.Len64(uint64(s)) }

// A sharer holds what all scopes have in common.
type sharer struct {
	items map[*node]itemSet
	// names has every helper and local, and parameters every function's parameter.
	// No local shadows anything, so moving one can never change what a name means.
	names, parameters map[string]bool
	// variables are the names that the user chose, which no other local may take.
	variables []string
	size      int
}

func (sh *sharer) itemsOf(n *node) itemSet {
	var set itemSet
	for _, arg := range n.args {
		set |= sh.items[arg]
	}
	switch n.op {
	case opItem:
		return 1 << n.depth
	case opFunction:
		return set &^ (1 << n.depth)
	default:
		return set
	}
}

// A scope is the top of the script, or the body of a function.
type scope struct {
	*sharer
	parent    *scope
	level     int
	parameter string

	// wanted has the nodes that are to get a local here, and named those that have one.
	wanted map[*node]bool
	named  map[*node]*node
	locals []local
}

// newScope takes nil for the function at the top of the script.
func (sh *sharer) newScope(function *node, roots []*node) *scope {
	s := &scope{sharer: sh, wanted: map[*node]bool{}, named: map[*node]*node{}}
	isInScope := func(*node) bool { return true }
	if function != nil {
		s.level = function.depth + 1
		isInScope = func(n *node) bool { return sh.items[n]&(1<<function.depth) != 0 }
	}

	uses := map[*node]int{}
	asTable := map[*node]bool{}
	for _, root := range roots {
		uses[root]++
	}
	for _, n := range slices.Backward(postOrder(roots, isInScope)) {
		// A variable that is only ever indexed lends its name to its table.
		onlyIndexed := uses[n] == 1 && asTable[n]
		s.wanted[n] = !onlyIndexed && s.deservesLocal(n, uses[n])
		if s.wanted[n] && n.calls() == tblHelper {
			asTable[n.args[1]] = true
		}
		copies := min(uses[n], 100)
		if s.wanted[n] {
			copies = 1
		}
		for _, arg := range n.args {
			uses[arg] += copies
			if sh.items[arg].level() < sh.items[n].level() {
				// The loop would work it out again for each item.
				uses[arg]++
			}
		}
	}
	return s
}

func (s *scope) deservesLocal(n *node, uses int) bool {
	switch {
	case !n.safe || n.op == opFunction || len(n.args) == 0:
		return false
	case n.isVariable:
		return true
	case n.op == opIndex || n.op == opUnary || n.op == opBinary:
		return false
	case n.op != opCall:
		return uses > 1
	case n.calls() == nil || n.calls().isCheap:
		return false
	case n.calls() == tblHelper && n.args[1].op == opItem:
		return uses > 3
	}
	// A long chain of ?: would otherwise nest deeper than Lua has registers for.
	isChoice := func(n *node) bool { return n.calls() == chooseHelper }
	if isChoice(n) && slices.ContainsFunc(n.args, isChoice) {
		return true
	}
	isLoop := n.args[len(n.args)-1].op == opFunction
	return uses > 1 || (isLoop && len(postOrder(n.args, func(*node) bool { return true })) > longLoop)
}

// home returns the nearest scope in which all that a node reads is known.
func (s *scope) home(n *node) *scope {
	for s.level != s.items[n].level() {
		s = s.parent
	}
	return s
}

func (s *scope) rewrite(n *node) *node {
	s.size++
	if s.size > maxSize {
		return null()
	}
	home := s.home(n)
	if n.op == opItem {
		return global(home.parameter)
	}
	if name, ok := home.named[n]; ok {
		return name
	}
	if !home.wanted[n] {
		return s.rewriteParts(n)
	}
	value := home.rewriteParts(n)
	name := fresh(n, func(name string) bool {
		isReserved := !n.isVariable && slices.Contains(s.variables, name)
		return isReserved || s.names[name] || s.parameters[name]
	})
	s.names[name] = true
	home.named[n] = home.define(name, value)
	return home.named[n]
}

// define adds a local, or past the most that Lua has room for, a field of one.
func (s *scope) define(name string, value *node) *node {
	if len(s.locals) == maxLocals {
		table := fresh(&node{name: "more"}, func(name string) bool { return s.names[name] || s.parameters[name] })
		s.names[table] = true
		s.locals = append(s.locals, local{target: global(table), value: mapOf()})
	}
	target := global(name)
	if len(s.locals) > maxLocals {
		target = index(s.locals[maxLocals].target, text(name))
	}
	s.locals = append(s.locals, local{target: target, value: value})
	return target
}

func (s *scope) rewriteParts(n *node) *node {
	copied := *n
	inner := s
	if n.op == opFunction {
		inner = s.newScope(n, n.args)
		inner.parent = s
		inner.parameter = fresh(n, func(name string) bool { return s.names[name] || s.hasParameter(name) })
		s.parameters[inner.parameter] = true
	}
	copied.args = make([]*node, len(n.args))
	for i, arg := range n.args {
		copied.args[i] = inner.rewrite(arg)
	}
	if n.op == opFunction {
		copied.text = inner.parameter
		copied.locals = inner.locals
	}
	return &copied
}

func (s *scope) hasParameter(name string) bool {
	return s != nil && (s.parameter == name || s.parent.hasParameter(name))
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	keywords   = []string{
		"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
		"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
	}
	// globals are those that a rule's own code reads. Helpers are defined before
	// any local, so no local can hide one from them.
	globals = []string{"obj", "type", "tostring"}
)

func isIdentifier(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(keywords, name)
}

// maxName keeps a long field's name from filling the lines that use it.
const maxName = 24

// fresh returns a node's own name, with a number if that is taken.
func fresh(n *node, isTaken func(string) bool) string {
	base := n.name
	if !identifier.MatchString(base) || (len(base) > maxName && !n.isVariable) {
		base = "value"
		if n.calls() == tblHelper {
			base = "entry"
		}
	}
	if !n.isVariable && base[0] >= 'A' && base[0] <= 'Z' {
		base = string(base[0]-'A'+'a') + base[1:]
	}
	name := base
	for i := 2; isTaken(name) || !isIdentifier(name) || slices.Contains(globals, name); i++ {
		name = fmt.Sprint(base, i)
	}
	return name
}
