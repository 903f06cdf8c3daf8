// Package eval works out the health that Argo CD would give an object: which check
// runs, what it answers, and what that does to a sync.
//
// Start with [New] and [Evaluator.Object], or with [Comparer.Object] for the same object under
// two Argo CDs. Package report prints the results.
package eval

import (
	"fmt"
	"time"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// Terminating is the source of the answer for an object that is being deleted,
// unless a script has the last word on it.
const Terminating = "deletionTimestamp"

// An Evaluator stands for one Argo CD. It is safe for concurrent use.
type Evaluator struct {
	argocd.Instance
	// SourceFix is the fix of each answer that needs Argo CD's source, if that was not given.
	SourceFix string
	// Now is the time that Argo CD's Go checks see.
	Now time.Time
	// IgnoreErr is why no ignored field is listed, if the config's lists are broken.
	IgnoreErr error
	// Explain asks why each rule before the one that answered did not. Only a
	// bundle's scripts have rules.
	Explain bool

	scripts *argocdcm.Scripts
	source  *builtin.Source
	rules   map[*argocdcm.Script]*ruleset.Set
	ignore  *ignore.Rules
}

// New returns an Argo CD with some configs, and with a bundle laid over them unless that is nil.
// The source may be nil too.
func New(sandbox lua.Options, source *builtin.Source, configs []*yamlfile.File, bundle *generator.Bundle) (Evaluator, error) {
	scripts, err := argocdcm.LoadScripts(configs, bundle.Customizations(), sandbox)
	if err != nil {
		return Evaluator{}, err
	}
	e := Evaluator{Instance: scripts.Instance, scripts: scripts, source: source, rules: ruleset.Behind(scripts, bundle)}
	if source != nil {
		// It is more to be trusted than the table, since it is of one patch.
		e.Shipped = source.Catalog
	}
	e.ignore, e.IgnoreErr = ignore.New(e.Config, e.Version)
	return e, nil
}

// Object evaluates one object.
func (e Evaluator) Object(object kube.Object) Evaluation {
	gk, obj := object.Kind, object.Unstructured()
	v := Evaluation{Namespace: object.Namespace, Name: object.Name}
	_, v.Kind = gk.Split()

	stock := e.stockAnswer(obj)
	found := e.scripts.Lookup(gk)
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

	if check, hasCheck := e.Catalog().Lookup(gk); hasCheck {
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

// leaveToStock records that no script of argocd-cm applies. The status stays empty,
// unless it is the one that any terminating object gets.
func (e Evaluator) leaveToStock(v *Evaluation, stock Answer, obj map[string]any) {
	gk := health.GroupKindOf(obj)
	_, hasCheck := e.Catalog().Lookup(gk)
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

// An Evaluation is an object's health, and where it came from.
type Evaluation struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	health.Result
	// Source is the key that answered, [Terminating], or "" if that is left to Builtin.
	Source string `json:"source"`
	// Effects are those of the health that Argo CD ends up with, if that is known.
	Effects argocd.Effects `json:"effects,omitzero"`
	// Error is the script's failure, with its place.
	Error string `json:"error,omitempty"`
	Note  string `json:"note,omitempty"`
	// DeletionMessage is the script's, whether or not Argo CD shows it.
	DeletionMessage string `json:"deletionMessage,omitempty"`
	// FallsThrough is set if the status is empty because the script returned nil.
	FallsThrough Fallback `json:"fallsThrough,omitempty"`
	// Rule is the rule that answered, if the script was compiled from rules.
	Rule *Rule `json:"rule,omitempty"`
	// Skipped holds the rules before that one, if the evaluator explains.
	Skipped []Rule `json:"skipped,omitempty"`
	// Builtin is nil if Argo CD has no check for the kind.
	Builtin *Builtin `json:"builtin,omitempty"`
	// Ignored holds JSON pointers to the fields that are left out of a diff.
	Ignored []string `json:"ignored,omitempty"`
	// IgnoredIfDifferent holds the fields that each of managedFieldsManagers owns.
	IgnoredIfDifferent map[string][]string `json:"ignoredIfDifferent,omitempty"`
	// DependsOnVersion is set if no version was given, and an older one gives another status.
	DependsOnVersion bool `json:"-"`
}

// A Fallback is what Argo CD does about a script that returns nil, from 3.6.
type Fallback string

// The fallbacks.
const (
	// GoCheck means that Argo CD's own check answers: see [Evaluation.Builtin].
	GoCheck Fallback = "go-check"
	// NoHealth means that the kind has no such check.
	NoHealth Fallback = "no-health"
)

func (v *Evaluation) set(answer Answer) {
	v.Result, v.Source, v.Error, v.Effects = answer.Result, answer.Source, answer.Error, answer.Effects
}

// Answer returns the health that Argo CD ends up with: the script's, or else the
// built-in check's.
func (v *Evaluation) Answer() Answer {
	isLeftToBuiltin := v.Source == "" || v.FallsThrough == GoCheck
	if isLeftToBuiltin && v.Builtin != nil {
		return v.Builtin.Answer
	}
	noHealth := v.Source == "" || v.FallsThrough == NoHealth
	return Answer{Result: v.Result, Source: v.Source, NoHealth: noHealth, Error: v.Error, Effects: v.Effects}
}

func (v *Evaluation) addNote(note string) {
	if v.Note != "" && note != "" {
		v.Note += "; "
	}
	v.Note += note
}

// redact takes an object's credentials out of all that can quote it.
func (v *Evaluation) redact(secrets redact.Secrets) {
	secrets.Clean(&v.Message, &v.DeletionMessage, &v.Error, &v.Note)
	if v.Builtin != nil {
		secrets.Clean(&v.Builtin.Message, &v.Builtin.Error)
	}
	// A rule can take the key that is missing from the object, as in a[spec.key].
	if v.Rule != nil {
		secrets.Clean(&v.Rule.Error, &v.Rule.Field)
	}
	for i := range v.Skipped {
		secrets.Clean(&v.Skipped[i].Error, &v.Skipped[i].Field)
	}
}
