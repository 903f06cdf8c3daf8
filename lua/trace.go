package lua

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
)

// A Trace is an evaluation, with what the script did on the way.
type Trace struct {
	// Result and Err are what [Script.Eval] returns.
	Result health.Result
	Err    error
	// Lines are the lines that ran, in ascending order.
	Lines []int
	// LastLine is the line of the last statement that ran.
	LastLine int
	// Statements counts those that ran. Unlike the time, it is the same on any machine.
	Statements int
	// Reads are the fields that the script could see, each as its keys and list
	// indexes from the top. Changing any other field changes nothing.
	Reads [][]string
	// Misses are the first fields that the script looked for in a map and did not find.
	Misses []Miss
	// Printed is the start of what the script passed to print.
	Printed string
}

// A Miss is a field that an object lacks, and a line that looked for it.
type Miss struct {
	Path []string
	Line int
}

// Trace is a slower [Script.Eval] that also says what the script did.
func (s *Script) Trace(obj map[string]any) Trace {
	p, err := s.traced()
	if err != nil {
		// The calls that record lines pushed the script past a limit of the VM.
		p = s.plain
	}
	t := &tracer{lines: map[int]bool{}}
	answer, err := s.run(p, obj, t)

	t.Lock()
	defer t.Unlock()
	return Trace{
		Result:     answer,
		Err:        err,
		Lines:      slices.Sorted(maps.Keys(t.lines)),
		LastLine:   t.last,
		Statements: t.statements,
		Reads:      t.reads,
		Misses:     t.misses,
		Printed:    t.printed.String(),
	}
}

// Lines returns the lines on which a statement starts, in ascending order.
func (s *Script) Lines() []int {
	p, err := s.traced()
	if err != nil {
		return nil
	}
	return slices.Clone(p.lines)
}

// A tracer gathers a [Trace]. It has a lock because a script that overran its
// deadline may still be writing to it.
type tracer struct {
	sync.Mutex
	lines      map[int]bool
	last       int
	statements int
	reads      [][]string
	misses     []Miss
	printed    strings.Builder
}

const (
	maxPrinted = 4 << 10
	maxMisses  = 256
)

func (t *tracer) miss(parent []string, key string) {
	t.Lock()
	defer t.Unlock()
	if len(t.misses) < maxMisses {
		t.misses = append(t.misses, Miss{Path: append(slices.Clip(parent), key), Line: t.last})
	}
}

func (t *tracer) read(path []string) {
	t.Lock()
	defer t.Unlock()
	t.reads = append(t.reads, path)
}

func recordLine(l *glua.LState) int {
	t := current(l).trace
	if t != nil {
		line := l.CheckInt(1)
		t.Lock()
		defer t.Unlock()
		t.last = line
		t.statements++
		t.lines[line] = true
	}
	return 0
}

// recordPrint stands in for print, which would write into the caller's output.
func recordPrint(l *glua.LState) int {
	t := current(l).trace
	if t == nil {
		return 0
	}
	t.Lock()
	defer t.Unlock()
	write := func(text string) {
		room := maxPrinted - t.printed.Len()
		t.printed.WriteString(text[:min(len(text), room)])
	}
	for i := range l.GetTop() {
		if i > 0 {
			write("\t")
		}
		write(l.Get(i + 1).String())
	}
	write("\n")
	return 0
}

// A hook is called as a string constant, which link swaps for the function. No
// name is added that a script could see or replace.
const (
	concatHook = "\x00concat"
	indexHook  = "\x00index"
	lineHook   = "\x00line"
)

var hooks = map[glua.LString]*glua.LFunction{
	concatHook: {IsG: true, GFunction: chargeOperand},
	indexHook:  {IsG: true, GFunction: checkIndex},
	lineHook:   {IsG: true, GFunction: recordLine},
}

// lineCall returns a statement that tells the trace that a line is about to run.
func lineCall(line int) ast.Stmt {
	number := &ast.NumberExpr{Value: strconv.Itoa(line)}
	number.SetLine(line)
	return &ast.FuncCallStmt{Expr: call(lineHook, number)}
}

// guardExpr adds hooks to a concatenation, and to the keys of a new table.
func guardExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StringConcatOpExpr:
		e.Lhs, e.Rhs = guard(concatHook, e.Lhs), guard(concatHook, e.Rhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			field.Key = guard(indexHook, field.Key)
		}
	}
	return expr
}

// guardAssignment adds a hook to each key that a statement writes to.
func guardAssignment(s ast.Stmt) {
	if assign, ok := s.(*ast.AssignStmt); ok {
		for _, target := range assign.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok {
				field.Key = guard(indexHook, field.Key)
			}
		}
	}
}

// guard passes e through a hook, unless e is a string that is already counted.
func guard(hook string, e ast.Expr) ast.Expr {
	switch e.(type) {
	case nil, *ast.StringExpr, *ast.StringConcatOpExpr:
		return e
	}
	return call(hook, e)
}

func call(hook string, arg ast.Expr) ast.Expr {
	c := &ast.FuncCallExpr{Func: &ast.StringExpr{Value: hook}, Args: []ast.Expr{arg}, AdjustRet: true}
	c.SetLine(arg.Line())
	c.Func.SetLine(arg.Line())
	return c
}

// link puts each hook in the place of the constant that names it.
func link(proto *glua.FunctionProto) {
	for i, constant := range proto.Constants {
		if name, ok := constant.(glua.LString); ok && hooks[name] != nil {
			proto.Constants[i] = hooks[name]
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		link(inner)
	}
}
