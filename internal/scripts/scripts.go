// Package scripts pairs health scripts with the place they are written, and
// finds the one that answers for a kind.
package scripts

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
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

// InFile returns the script that is all of a file.
func InFile(gk health.GroupKind, name, source string, options lua.Options) *Script {
	return newScript(Script{
		GroupKind: gk, Origin: name, Source: source, Options: options,
		locate: func(line int) yamlfile.Pos { return yamlfile.Pos{File: name, Line: line} },
	})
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

// Trace is [lua.Script.Trace] in the same way.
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
	// A closed library is a nil global, or a string without methods.
	if s.Options.OpenLibs || failure == nil || !strings.Contains(failure.Error(), "attempt to ") {
		return false
	}
	_, err := s.WithOpenLibs().Eval(obj)
	return err == nil || Summary(err) != Summary(failure)
}

// Line returns the line of a script's failure, or 0.
func Line(err error) int {
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		return failure.Line
	}
	return 0
}

var syntaxPrefix = regexp.MustCompile(`(?s)^<string> line:\d+\(column:\d+\) near (.*):   (.*?)\s*$`)

// Summary returns a script's failure without its line and traceback.
func Summary(err error) string {
	message, _, _ := strings.Cut(err.Error(), "\nstack traceback:")
	if strings.HasPrefix(message, "<string> at EOF:") {
		return "syntax error at the end of the script; an end, a bracket or a quote is missing"
	}
	message = strings.TrimPrefix(message, fmt.Sprintf("<string>:%d:", Line(err)))
	return strings.TrimSpace(syntaxPrefix.ReplaceAllString(message, "$2 near $1"))
}
