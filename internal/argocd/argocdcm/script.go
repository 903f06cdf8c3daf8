package argocdcm

import (
	"errors"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A Script is a health script, compiled on first use. It is safe for concurrent
// use.
type Script struct {
	GroupKind health.GroupKind
	// Origin is the key of argocd-cm, or the file, that holds the script.
	Origin  string
	Source  string
	Options lua.Options

	locate   func(line int) yamlfile.Pos
	compiled func() (*lua.Script, error)
}

func newScript(s Script) *Script {
	s.compiled = sync.OnceValues(func() (*lua.Script, error) { return lua.Compile(s.Source, s.Options) })
	return &s
}

// ScriptInFile returns the script that is all of a file.
func ScriptInFile(gk health.GroupKind, name, source string, options lua.Options) *Script {
	return newScript(Script{
		GroupKind: gk, Origin: name, Source: source, Options: options,
		locate: func(line int) yamlfile.Pos { return yamlfile.Pos{File: name, Line: line} },
	})
}

// ScriptInNode returns the script that is a string in a YAML file.
func ScriptInNode(gk health.GroupKind, origin string, node *yamlfile.Node, options lua.Options) *Script {
	return newScript(Script{GroupKind: gk, Origin: origin, Source: node.Text(), Options: options, locate: node.PosOfLine})
}

// Compiled returns the script, ready to run.
func (s *Script) Compiled() (*lua.Script, error) { return s.compiled() }

// Pos returns where a line of the script stands in the user's file. Line 0 is
// the script as a whole. A generated script has no file.
func (s *Script) Pos(line int) yamlfile.Pos { return s.locate(line) }

// WithOpenLibs returns the same script as it would run with useOpenLibs.
func (s *Script) WithOpenLibs() *Script {
	open := *s
	open.Options.OpenLibs = true
	return newScript(open)
}

// Eval is [lua.Script.Eval], where a syntax error is a failure like any other.
func (s *Script) Eval(obj map[string]any) (health.Result, error) {
	compiled, err := s.compiled()
	if err != nil {
		return unknown(err), err
	}
	return compiled.Eval(obj)
}

// Trace is [lua.Script.Trace], where a syntax error is a failure like any other.
func (s *Script) Trace(obj map[string]any) lua.Trace {
	compiled, err := s.compiled()
	if err != nil {
		return lua.Trace{Result: unknown(err), Err: err}
	}
	return compiled.Trace(obj)
}

func unknown(err error) health.Result {
	return health.Result{Status: health.Unknown, Message: err.Error()}
}

// NeedsOpenLibs reports whether a failure on obj goes away, or becomes another,
// with the libraries open.
func (s *Script) NeedsOpenLibs(obj map[string]any, failure error) bool {
	// A closed library shows as a global that is nil, or as a string without methods.
	if s.Options.OpenLibs || !errors.Is(failure, lua.ErrWrongType) {
		return false
	}
	_, err := s.WithOpenLibs().Eval(obj)
	return err == nil || FailureOf(err).Summary != FailureOf(failure).Summary
}

// FailureOf returns the details of a script's error, or nil if there is none.
func FailureOf(err error) *lua.Error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		return failure
	}
	return &lua.Error{Message: err.Error(), Summary: err.Error()}
}
