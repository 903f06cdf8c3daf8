// Package eval works out the health that Argo CD would give an object, from
// the first thing that it asks to the last.
package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An Evaluation is an object's health, and where it came from.
type Evaluation struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	health.Result
	// Source is the key that answered, [Terminating], or "" if nothing did.
	Source  string         `json:"source"`
	Effects argocd.Effects `json:"effects,omitzero"`
	// Error is the script's failure, with its place.
	Error string `json:"error,omitempty"`
	Note  string `json:"note,omitempty"`
}

// Terminating is the source of an answer that no script was asked for.
const Terminating = "deletionTimestamp"

// An Evaluator stands for one Argo CD. It is safe for concurrent use.
type Evaluator struct {
	Scripts *scripts.Set
	Version argocd.Version
}

// Document evaluates an object, or each object in a list.
func (e Evaluator) Document(doc *yamlfile.Document) ([]Evaluation, error) {
	objects, err := doc.Objects()
	evaluations := make([]Evaluation, len(objects))
	for i, obj := range objects {
		evaluations[i] = e.object(obj)
	}
	return evaluations, err
}

func (e Evaluator) object(obj map[string]any) Evaluation {
	gk := health.GroupKindOf(obj)
	metadata, _ := obj["metadata"].(map[string]any)
	text := func(key string) string { s, _ := metadata[key].(string); return s }
	v := Evaluation{Namespace: text("namespace"), Name: cmp.Or(text("name"), text("generateName"))}
	_, v.Kind = gk.Split()

	found := e.Scripts.Lookup(gk)
	switch {
	case e.Version.SkipsHealthCheck(obj):
		v.Result, v.Source, v.Note = argocd.PendingDeletion(), Terminating, "Argo CD runs no script for this terminating object"
	case len(found) == 0:
		v.Note = fmt.Sprintf("no script applies to %s; Argo CD may have a built-in check for it", gk)
		return v
	default:
		v.run(found[0], obj)
		v.Note = strings.Trim(scripts.Overlap(found)+"; "+v.Note, "; ")
	}
	v.Effects = e.Version.Effects(v.Status, v.Error != "")
	return v
}

func (v *Evaluation) run(script *scripts.Script, obj map[string]any) {
	var err error
	v.Source = script.Origin
	switch v.Result, err = script.Eval(obj); {
	case err != nil:
		v.Error = fmt.Sprintf("%s: %s", script.Pos(scripts.Line(err)), scripts.Summary(err))
		if script.NeedsOpenLibs(obj, err) {
			v.Note = "the script uses a library that is closed; set useOpenLibs for it"
		}
	case v.Status == "":
		v.Note = "the script gave no status, or a status or message that is not a string"
	}
}
