package eval

import (
	"errors"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin/gocheck"
)

// GoSource is the source of an answer from one of Argo CD's checks in Go.
const GoSource = "built-in Go check"

// A Builtin is what Argo CD answers with no customization, for a kind that it has
// a check for.
type Builtin struct {
	Language argocd.Language `json:"language"`
	Answer
	// Hidden is set if a script in argocd-cm answers in its place.
	Hidden bool `json:"hidden,omitempty"`
}

// NeedsSource reports whether the answer is unknown for want of Argo CD's source.
func (b *Builtin) NeedsSource() bool { return b != nil && b.Gap.Reason == noSource }

const noSource = "Argo CD has a built-in Lua check for this kind, and its source was not given"

// builtinCheck trusts the source over the table, since the source is of one patch.
func (e Evaluator) builtinCheck(gk health.GroupKind) (argocd.Builtin, bool) {
	if e.Source != nil {
		return e.Source.Lookup(gk)
	}
	return e.Version.Catalog().Lookup(gk)
}

// stockAnswer returns an object's health in an Argo CD with no customization.
func (e Evaluator) stockAnswer(obj map[string]any) Answer {
	gk := health.GroupKindOf(obj)
	check, hasCheck := e.builtinCheck(gk)
	switch {
	case !hasCheck || e.Version.SkipsHealthCheck(obj):
		return e.settle(Answer{NoHealth: true}, obj)
	case check.Language == argocd.Go:
		return e.goAnswer(obj)
	case e.Source == nil:
		return Answer{Gap: Gap{Reason: noSource, Fix: e.SourceFix}}
	}
	script, err := e.Source.Script(gk)
	if err != nil {
		return Answer{Gap: Gap{Reason: err.Error(), Fix: "make the file readable, or get the source again"}}
	}
	return e.scriptAnswer(script, obj)
}

func (e Evaluator) goAnswer(obj map[string]any) Answer {
	result, err := gocheck.Health(e.Version, obj, e.Now)
	switch {
	case errors.Is(err, gocheck.ErrCheckFails):
		return e.withEffects(Answer{Result: result, Source: GoSource, Error: err.Error()})
	case err != nil:
		return Answer{Source: GoSource, Gap: Gap{Reason: err.Error(), Fix: "correct the object, or take it from kubectl get -o yaml"}}
	}
	return e.settle(Answer{Result: result, Source: GoSource}, obj)
}
