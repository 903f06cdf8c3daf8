package argocdcm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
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

// Is overlooks white space, which editors and YAML formatters change in a config.
func (s *Script) Is(source string) bool {
	return slices.Equal(strings.Fields(s.Source), strings.Fields(source))
}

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

// Scripts are the scripts of one argocd-cm. They are safe for concurrent use.
type Scripts struct {
	// Instance has all that argocd-cm says, scripts or not. That must not be changed.
	argocd.Instance
	scripts map[health.GroupKind]*Script
	// lookups keeps the []*Script for each health.GroupKind, as matching globs is slow.
	lookups sync.Map

	// source is read under sourceLock,
	// because it parses the blob and indexes lines on first use.
	source     *Source
	sourceLock sync.Mutex
}

// NewScripts returns the scripts among customizations. The source says where they
// are written. Options.OpenLibs opens the libraries for all.
func NewScripts(customizations argocd.Customizations, source *Source, options lua.Options) *Scripts {
	set := &Scripts{scripts: map[health.GroupKind]*Script{}, source: source}
	set.Version, set.Config = options.Version, customizations
	for gk, c := range customizations {
		if c.Health == "" {
			continue
		}
		script := Script{GroupKind: gk, Origin: customizations.Origin(gk), Source: c.Health, Options: options}
		script.Options.OpenLibs = options.OpenLibs || c.UseOpenLibs
		script.locate = set.locator(gk, c)
		set.scripts[gk] = newScript(script)
	}
	return set
}

// locator returns the function behind one script's [Script.Pos].
func (s *Scripts) locator(gk health.GroupKind, c argocd.Customization) func(line int) yamlfile.Pos {
	node := sync.OnceValue(func() *yamlfile.Node { return s.source.ScriptNode(gk, c) })
	return func(line int) yamlfile.Pos {
		s.sourceLock.Lock()
		defer s.sourceLock.Unlock()
		if line == 0 {
			return node().Pos()
		}
		return node().PosOfLine(line)
	}
}

// All returns every script, in order of kind.
func (s *Scripts) All() []*Script { return s.named(slices.Sorted(maps.Keys(s.scripts))) }

// Lookup returns the scripts that could answer for a kind. There are several
// only where globs overlap, and Argo CD picks among them at random.
func (s *Scripts) Lookup(gk health.GroupKind) []*Script {
	found, ok := s.lookups.Load(gk)
	if !ok {
		found, _ = s.lookups.LoadOrStore(gk, s.named(s.Check(gk).Scripts))
	}
	return found.([]*Script)
}

func (s *Scripts) named(kinds []health.GroupKind) []*Script {
	scripts := make([]*Script, len(kinds))
	for i, gk := range kinds {
		scripts[i] = s.scripts[gk]
	}
	return scripts
}

// Overlap words a lookup that found several scripts, and is "" for any other.
func Overlap(found []*Script) string {
	if len(found) < 2 {
		return ""
	}
	globs := make([]string, len(found))
	for i, s := range found {
		globs[i] = string(s.GroupKind)
	}
	return fmt.Sprintf("%s all match, and Argo CD picks among them at random", strings.Join(globs, ", "))
}

// LoadScripts returns the scripts of the argocd-cm that some files make, as [Layered] finds it,
// once a bundle's customizations are merged in. Either may be empty.
func LoadScripts(files []*yamlfile.File, bundle argocd.Customizations, options lua.Options) (*Scripts, error) {
	var source *Source
	config := argocd.Customizations{}
	if len(files) > 0 {
		var err error
		if source, err = Layered(files...); err != nil {
			return nil, err
		}
		if config, err = source.Load(); err != nil {
			return nil, err
		}
	}
	for gk, ours := range bundle {
		c := config[gk]
		c.Health, c.HealthKey, c.UseOpenLibs = ours.Health, ours.HealthKey, c.UseOpenLibs || ours.UseOpenLibs
		for _, pointer := range ours.IgnoreDifferences.JSONPointers {
			if !slices.Contains(c.IgnoreDifferences.JSONPointers, pointer) {
				c.IgnoreDifferences.JSONPointers = append(c.IgnoreDifferences.JSONPointers, pointer)
			}
		}
		config[gk] = c
	}
	scripts := NewScripts(config, source, options)
	for gk := range bundle {
		// The bundle's scripts are in no file.
		scripts.scripts[gk].locate = func(line int) yamlfile.Pos { return yamlfile.Pos{Line: line} }
	}
	return scripts, nil
}
