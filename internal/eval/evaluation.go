package eval

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
)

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
