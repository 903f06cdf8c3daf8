// Package lua runs health scripts as Argo CD does: on gopher-lua, with the same
// libraries, the same view of the object, the same reading of the result and
// the same deadline.
//
// [Compile] a script once, then [Script.Eval] it on any number of objects. The
// sandbox is stricter than Argo CD's in one way: a script cannot reach files or
// processes, or exhaust memory. The package knows nothing of rules or
// ConfigMaps.
package lua

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// Options selects the sandbox. The zero value is what the newest Argo CD gives
// a script in argocd-cm.
type Options struct {
	// OpenLibs is Argo CD's useOpenLibs: it adds string, math, os and the rest.
	OpenLibs bool
	// Version is the Argo CD to behave as.
	Version argocd.Version
}

// A Script is a compiled health script. It is safe for concurrent use, and no
// evaluation can see what another did.
type Script struct {
	options Options
	plain   *program
	traced  func() (*program, error)
	// stuck counts the evaluations that were left behind, each using a core.
	stuck atomic.Int64
}

// Compile prepares a script. A failure is an [*Error].
func Compile(source string, options Options) (*Script, error) {
	plain, err := compile(source, chunkName, false)
	if err != nil {
		return nil, compileError(err, source)
	}
	traced := sync.OnceValues(func() (*program, error) { return compile(source, chunkName, true) })
	return &Script{options: options, plain: plain, traced: traced}, nil
}

// Eval returns the health of an unstructured object, which it does not change.
// If the script fails, the error is an [*Error] and the result is what Argo CD
// then shows: Unknown, with the error as its message.
func (s *Script) Eval(obj map[string]any) (health.Result, error) {
	return s.run(s.plain, obj, nil)
}

// maxStuck is how many cores one script may take up for good.
const maxStuck = 3

var errOftenStuck = fmt.Errorf("not run, because %d evaluations of this script are stuck in a pattern match", maxStuck)

func (s *Script) run(p *program, obj map[string]any, trace *tracer) (health.Result, error) {
	if s.stuck.Load() >= maxStuck {
		return s.failure(errOftenStuck)
	}
	answer, err := supervise(func(e *evaluation) (health.Result, error) {
		e.trace = trace
		return s.execute(e, p, obj)
	})
	if errors.Is(err, errStuck) {
		s.stuck.Add(1)
	}
	if err != nil {
		return s.failure(err)
	}
	return answer, nil
}

// execute gives a VM the globals that Argo CD would, and runs the program on it.
func (s *Script) execute(e *evaluation, p *program, obj map[string]any) (health.Result, error) {
	l := newState(p, s.options)
	l.SetContext(e)
	if s.options.Version.Has(argocd.ActionParams) {
		l.SetGlobal("actionParams", l.CreateTable(0, 0))
	}
	l.SetGlobal("obj", e.object.open(l, obj, p.reflective, e.trace))

	l.Push(l.NewFunctionFromProto(p.proto))
	if err := l.PCall(0, glua.MultRet, nil); err != nil {
		return health.Result{}, err
	}
	defer release(l, p)
	return e.answer(l.Get(-1), s.options.Version)
}

func (s *Script) failure(err error) (health.Result, error) {
	failure := runError(err, s.options.Version.Has(argocd.StackTraces))
	return unknown(failure.Message), failure
}

// A program is a compiled script. The VM has no hooks, so calls to ours are
// compiled in: at the two operations that can allocate without bound, and at each
// statement if the script is traced.
type program struct {
	proto *glua.FunctionProto
	// globals are the global names that the script mentions.
	globals []string
	// reflective is set if the script can look at its own environment or at
	// metatables. It would notice a reused VM or an object that fills as it is
	// read, so it gets neither.
	reflective bool
	// lines are those on which a statement starts, if the script is traced.
	lines []int
}

func compile(source, name string, traced bool) (p *program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p = nil
			err = fmt.Errorf("gopher-lua cannot compile the script: %v", cause)
		}
	}()
	chunk, err := luaast.Parse(source, name)
	if err != nil {
		return nil, err
	}

	p = &program{}
	chunk = luaast.Walk(chunk, luaast.Visitor{
		Global: func(name *ast.IdentExpr) {
			p.globals = append(p.globals, name.Value)
			p.reflective = p.reflective || reflectiveGlobals[name.Value]
		},
		Expr: guardExpr,
		Stmt: func(s ast.Stmt) []ast.Stmt {
			guardAssignment(s)
			_, isLabel := s.(*ast.LabelStmt)
			if !traced || isLabel {
				return []ast.Stmt{s}
			}
			p.lines = append(p.lines, s.Line())
			return []ast.Stmt{lineCall(s.Line()), s}
		},
	})
	p.globals = sortedSet(p.globals)
	p.lines = sortedSet(p.lines)

	p.proto, err = glua.Compile(chunk, name)
	if err != nil {
		return nil, err
	}
	link(p.proto)
	return p, nil
}

func sortedSet[T string | int](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
