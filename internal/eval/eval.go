// Package eval works out the health that Argo CD would give an object: which check
// runs, what it answers, and what that does to a sync.
//
// Start with [Evaluator.Files], or with [Comparer.Object] for the same object under
// two Argo CDs. Package report prints the results.
package eval

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Terminating is the source of the answer for an object that is being deleted,
// unless a script has the last word on it.
const Terminating = "deletionTimestamp"

// An Evaluator stands for one Argo CD. It is safe for concurrent use.
type Evaluator struct {
	Scripts *argocdcm.Scripts
	Version argocd.Version
	// Source holds Argo CD's own Lua checks, and may be nil. SourceFix is then the
	// fix of each answer that needs it.
	Source    *builtin.Source
	SourceFix string
	// Now is the time that Argo CD's Go checks see.
	Now time.Time
	// IgnoreErr is why no ignored field is listed, if the config's lists are broken.
	IgnoreErr error
	// Explain asks why each rule before the one that answered did not. Only a
	// bundle's scripts have rules.
	Explain bool

	rules  map[*argocdcm.Script]*ruleset.Set
	ignore *ignore.Rules
}

// Files evaluates the objects in some files and folders, as [input.MapObjects]
// reads them.
func (e Evaluator) Files(paths []string, stdin io.Reader) iter.Seq[input.Outcome[Evaluation]] {
	return input.MapObjects(paths, stdin, e.object)
}

func (e Evaluator) object(obj map[string]any) Evaluation {
	gk := health.GroupKindOf(obj)
	var v Evaluation
	_, v.Kind = gk.Split()
	v.Namespace, v.Name = nameOf(obj)

	stock := e.stockAnswer(obj)
	found := e.Scripts.Lookup(gk)
	switch {
	case e.Version.SkipsHealthCheck(obj):
		v.set(stock)
		v.addNote("Argo CD runs no script for this terminating object")
	case len(found) == 0:
		e.leaveToStock(&v, stock, obj)
	default:
		v.addNote(argocdcm.Overlap(found))
		e.run(&v, found[0], obj)
		e.addRule(&v, found[0], obj)
	}

	if check, hasCheck := e.builtinCheck(gk); hasCheck {
		v.Builtin = &Builtin{Language: check.Language, Answer: stock, Hidden: len(found) > 0 && v.FallsThrough != GoCheck}
	}
	v.DependsOnVersion = e.dependsOnVersion(obj, v.Answer())
	ignored := e.ignore.Find(obj)
	v.Ignored, v.IgnoredIfDifferent = ignored.Fields, ignored.Owned
	for _, problem := range ignored.Problems {
		v.addNote(problem)
	}
	v.redact(redact.SecretsOf(obj))
	return v
}

func nameOf(obj map[string]any) (namespace, name string) {
	metadata, _ := obj["metadata"].(map[string]any)
	text := func(key string) string {
		value, _ := metadata[key].(string)
		return value
	}
	return text("namespace"), cmp.Or(text("name"), text("generateName"))
}

// leaveToStock records that no script of argocd-cm applies. The status stays empty,
// unless it is the one that any terminating object gets.
func (e Evaluator) leaveToStock(v *Evaluation, stock Answer, obj map[string]any) {
	gk := health.GroupKindOf(obj)
	_, hasCheck := e.builtinCheck(gk)
	_, isTerminating := e.Version.TerminatingHealth(obj)
	v.Effects = stock.Effects
	switch {
	case stock.Source == Terminating:
		v.set(stock)
	case isTerminating && !stock.Known():
		v.set(e.settle(Answer{}, obj))
		v.addNote("the built-in check could still fail, or answer with a deletionMessage")
	case !hasCheck:
		v.addNote(fmt.Sprintf("no script applies to %s, and Argo CD %s has no check for it", gk, e.Version))
	}
}

// run records a script's answer, as Argo CD uses it for the object.
func (e Evaluator) run(v *Evaluation, script *argocdcm.Script, obj map[string]any) {
	returned, err := script.Eval(obj)
	answer := e.interpret(script, obj, returned, err)
	v.set(answer)
	v.DeletionMessage = returned.DeletionMessage

	_, isTerminating := e.Version.TerminatingHealth(obj)
	switch {
	case err != nil:
		if script.NeedsOpenLibs(obj, err) {
			v.addNote("the script uses a library that is closed; set useOpenLibs for it")
		}
	case answer.Source == Terminating:
		v.addNote("the script ran, and its status would count only with a deletionMessage")
	case answer.Source == GoSource:
		v.Result, v.Source, v.FallsThrough = health.Result{}, script.Origin, GoCheck
		v.addNote(fmt.Sprintf("%s returned nil, which leaves the object to the Go check", script.Origin))
	case isTerminating:
		v.addNote("the object is terminating, so the message is the script's deletionMessage")
	case answer.NoHealth:
		v.FallsThrough = NoHealth
		v.addNote("the script returned nil, and Argo CD has no Go check for this kind")
	case answer.Status == "":
		v.addNote("the script gave no status, or a status or message that is not a string")
	case returned.DeletionMessage != "":
		v.addNote("the deletionMessage is shown only for a terminating object without the hook finalizer")
	}
}
