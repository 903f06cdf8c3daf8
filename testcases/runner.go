package testcases

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A runner runs the tests of one tree. It is safe for concurrent use.
type runner struct {
	Options
	tree       *tree
	configured *argocdcm.Scripts                 // from the config, or else the bundle
	rules      map[*argocdcm.Script]*ruleset.Set // of the scripts that were compiled from rules
	source     *builtin.Source                   // nil without ArgoCDSource
	// ignoreRules compiles on first use, so that a bad jq expression fails only the tests of it.
	ignoreRules func() (*ignore.Rules, error)

	hasBuiltinFixtures bool
}

func newRunner(configs []*yamlfile.File, options Options, paths []string) (*runner, error) {
	if options.Update && len(paths) == 0 {
		return nil, errors.New("the built-in fixtures cannot be updated; name a folder")
	}
	var source *builtin.Source
	if options.ArgoCDSource != "" {
		var err error
		source, err = builtin.OpenSource(options.ArgoCDSource, options.Version)
		if err != nil {
			return nil, err
		}
		options.Version = cmp.Or(options.Version, source.Version)
	}
	sandbox := lua.Options{OpenLibs: options.OpenLibs, Version: options.Version}
	tree, err := openTree(paths, sandbox)
	if err != nil {
		return nil, err
	}
	switch {
	case len(configs) > 0:
		// Messages name the file in which a new script belongs.
		options.Config = configs[len(configs)-1].Name
	case options.Bundle == nil:
		if options.Bundle, err = generator.NewBundle(health.Builtin()); err != nil {
			return nil, err
		}
	}
	configured, err := argocdcm.LoadScripts(configs, options.Bundle.Customizations(), sandbox)
	if err != nil {
		return nil, err
	}
	if source != nil {
		configured.Shipped = source.Catalog
	}
	bundle := options.Bundle
	if bundle == nil {
		// A config's scripts are the only ones, so each health.lua is passed over.
		tree.scripts = nil
	}
	if bundle == nil && options.Cover {
		// A config has no rules, but it may hold hookhealth's own scripts, whose rules are known.
		if bundle, err = generator.NewBundle(slices.Concat(health.Builtin(), health.Optional())); err != nil {
			return nil, err
		}
	}
	ignoreRules := func() (*ignore.Rules, error) { return ignore.New(configured.Config, options.Version) }
	return &runner{
		Options: options, tree: tree, configured: configured, source: source, ignoreRules: sync.OnceValues(ignoreRules),
		rules: ruleset.Behind(configured, bundle), hasBuiltinFixtures: len(paths) == 0,
	}, nil
}

// An outcome is a case, with what the rest of the report is made from.
type outcome struct {
	Case
	test        test
	script      *argocdcm.Script
	lines       []int // of the script, that the fixture reached
	rule        int   // the number of the rule that answered, or 0 if that is not known
	crashes     []Crash
	reorderings []Reordering
	secrets     redact.Secrets // of the fixture
	unscripted  bool           // no script answers for the fixture's kind
}

func (r *runner) run(t test) (o outcome) {
	defer func(start time.Time) { o.Took = time.Since(start) }(time.Now())
	if !r.Version.Has(argocd.DeletionMessages) {
		t.deletionMessage = ""
	}
	o = outcome{test: t, Case: Case{Input: t.input, Test: position(t.pos), Want: t.want}}
	o.WantDeletionMessage = t.deletionMessage
	o.Check = folderKind(t.pos.File)
	if isIgnoreFile(t.pos.File) {
		o.Ignored = &Ignored{Want: []string{}, Got: []string{}}
	}
	if t.err != nil {
		o.Error = t.err.Error()
		if located, ok := errors.AsType[*yamlfile.Error](t.err); ok {
			o.Test = position(located.Pos)
			o.Error = located.Text()
		}
		return o
	}
	fixture, obj, err := r.tree.readFixture(t.input)
	if err != nil {
		o.Error = err.Error()
		if errors.Is(err, fs.ErrNotExist) && strings.Contains(filepath.ToSlash(t.input), `\`) {
			o.Error += `; write inputPath with /, since only Windows takes \`
		}
		return o
	}
	o.Check, o.secrets = health.GroupKindOf(obj), redact.SecretsOf(obj)
	if o.Ignored != nil {
		r.runIgnored(&o, fixture, obj)
	} else {
		r.runScript(&o, obj)
	}
	return o
}

// runScript compares the answer of a fixture's script with an entry's.
func (r *runner) runScript(o *outcome, obj map[string]any) {
	t := o.test
	found := r.lookup(o.Check, t.pos.File)
	if len(found) == 0 {
		script, err := r.argoCDScript(o.Check, t.pos.File)
		if err != nil {
			o.Error = err.Error()
			return
		}
		if script == nil {
			o.unscripted = true
			o.Error = r.noScript(o.Check, t.pos.File)
			return
		}
		o.ArgoCDScript = script.Origin
		found = []*argocdcm.Script{script}
	}
	o.script = found[0]
	o.Check = o.script.GroupKind
	if t.tellsApart(found, obj) {
		o.Error = argocdcm.Overlap(found) + "; their answers differ, so narrow the wildcards until only one matches"
		return
	}

	trace := r.evaluate(o, obj)
	if !o.OK {
		o.explain(trace, obj)
		o.Hint = cmp.Or(o.Hint, argocdcm.Overlap(found), t.hint(o.Got))
	} else if r.Version.Has(argocd.DeletionMessages) {
		o.Hint = t.laxness(o.Answer())
	}
	r.findRule(o, obj)
	if r.Mutate && trace.Err == nil {
		long := longCollections(obj, trace.Reads)
		small := o.shrink(obj, long)
		o.crashes = o.mutate(obj, trace.Reads, long, small)
		o.reorderings = o.reorder(obj, trace.Reads, small)
	}
}

// tellsApart reports whether it matters to a test which of some scripts answers.
func (t test) tellsApart(scripts []*argocdcm.Script, obj map[string]any) bool {
	ask := func(script *argocdcm.Script) health.Result {
		// A failure shows in the answer, as Unknown.
		answer, _ := script.Eval(obj)
		return t.compared(answer)
	}
	return slices.ContainsFunc(scripts[1:], func(rival *argocdcm.Script) bool { return ask(rival) != ask(scripts[0]) })
}

// evaluate runs the script of an outcome, and records its answer there. The trace
// has more than that answer only if something is going to read it.
func (r *runner) evaluate(o *outcome, obj map[string]any) lua.Trace {
	// The answer comes from a plain run, since tracing could make a script miss its
	// deadline.
	got, err := o.script.Eval(obj)
	o.Got, o.GotDeletionMessage, o.GotNil = health.Result{Status: got.Status, Message: got.Message}, got.DeletionMessage, got.Nil
	o.OK = err == nil && o.test.isMetBy(got)

	var trace lua.Trace
	coversLines := r.Cover && r.rules[o.script] == nil
	toMeasure := err == nil && (coversLines || r.Mutate)
	toExplain := !o.OK && !isStopped(err)
	if toMeasure || toExplain {
		trace = o.script.Trace(obj)
	}
	trace.Result, trace.Err = got, err
	o.lines = trace.Lines
	return trace
}

// isStopped reports whether a script ran into a limit, which a second run would only
// reach again.
func isStopped(err error) bool {
	return errors.Is(err, lua.ErrDeadline) || errors.Is(err, lua.ErrOwnLimit)
}

// explain records where and why a case failed.
func (o *outcome) explain(trace lua.Trace, obj map[string]any) {
	failure := failureOf(trace.Err)
	o.Error, o.Hint = failure.Summary, failure.Fix
	o.Script = position(o.script.Pos(cmp.Or(failure.Line, trace.LastLine)))
	o.Printed = trace.Printed
	if o.script.NeedsOpenLibs(obj, trace.Err) {
		o.Hint = "the script uses a library that is closed in argocd-cm; " +
			"set useOpenLibs for it there, or test with --open-libs"
	}
}

// isLeftOut reports whether a built-in fixture has no script or list because the user
// chose to do without that check. A bundle may leave out any check, and a config
// only the optional ones and the lists, which it needs only if TTLs are parked.
func (r *runner) isLeftOut(o outcome) bool {
	if o.Ignored != nil {
		return !r.hasShippedList(o.Check)
	}
	if !o.unscripted {
		return false
	}
	return r.Bundle != nil || health.IsOptional(o.Check)
}

// failureOf returns the parts of a script's error, which are zero if it is nil.
func failureOf(err error) lua.Error { return *cmp.Or(argocdcm.FailureOf(err), &lua.Error{}) }
