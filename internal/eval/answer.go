package eval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin/gocheck"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/lua"
)

// An Answer is the health that Argo CD ends up with, whichever check gave it.
type Answer struct {
	health.Result
	// Source is the key or file of the script that answered, [GoSource],
	// [Terminating], or "" if the kind has no check.
	Source string `json:"source"`
	// NoHealth tells an object with no health at all from one with an empty status.
	NoHealth bool `json:"noHealth,omitempty"`
	// Error is the check's failure, with its place if it is a script.
	Error   string         `json:"error,omitempty"`
	Effects argocd.Effects `json:"effects,omitzero"`
	// Gap is set if hookhealth cannot tell what Argo CD answers.
	Gap Gap `json:"unanswered,omitzero"`
}

// A Gap is why an answer is not known, and what would make it known.
type Gap struct {
	Reason string `json:"reason"`
	Fix    string `json:"fix,omitempty"`
}

// Known reports whether the answer is the one that Argo CD would give.
func (a Answer) Known() bool { return a.Gap == Gap{} }

// Label words the status. Two answers with the same label are no change, whatever
// their messages.
func (a Answer) Label() string {
	switch {
	case a.NoHealth:
		return "no health"
	case a.Error != "":
		return "Unknown (the check fails)"
	}
	return cmp.Or(string(a.Status), "an empty status")
}

func (a Answer) agrees(other Answer) bool { return a.Gap == other.Gap && a.Label() == other.Label() }

// Answer returns an object's health, with no credential in its message. It runs only
// the checks that Argo CD would.
func (e Evaluator) Answer(obj map[string]any) Answer {
	answer := e.answer(obj)
	redact.SecretsOf(obj).Clean(&answer.Message, &answer.Error)
	return answer
}

func (e Evaluator) answer(obj map[string]any) Answer {
	found := e.scripts.Lookup(health.GroupKindOf(obj))
	if len(found) == 0 {
		return e.stockAnswer(obj)
	}
	answer := e.scriptAnswer(found[0], obj)
	for _, rival := range found[1:] {
		if !e.scriptAnswer(rival, obj).agrees(answer) {
			return Answer{Gap: Gap{Reason: argocdcm.Overlap(found), Fix: "narrow the wildcards until only one matches"}}
		}
	}
	return answer
}

func (e Evaluator) scriptAnswer(script *argocdcm.Script, obj map[string]any) Answer {
	if e.Version.SkipsHealthCheck(obj) {
		return e.settle(Answer{}, obj)
	}
	returned, err := script.Eval(obj)
	switch {
	case errors.Is(err, lua.ErrForbidden):
		return Answer{Source: script.Origin, Gap: Gap{
			Reason: "the script reaches for files or commands, which Argo CD allows and hookhealth does not",
			Fix:    "run hookhealth eval on the object to find the call, and take it out of the script",
		}}
	case errors.Is(err, lua.ErrOwnLimit):
		return Answer{Source: script.Origin, Gap: Gap{
			Reason: "the script breaks a limit that hookhealth has and Argo CD does not: " + argocdcm.FailureOf(err).Summary,
			Fix:    "run hookhealth eval on the object to find the place, and make the script do less",
		}}
	}
	return e.interpret(script, obj, returned, err)
}

// interpret returns what Argo CD makes of a script's run.
func (e Evaluator) interpret(script *argocdcm.Script, obj map[string]any, returned health.Result, err error) Answer {
	answer := Answer{Result: health.Result{Status: returned.Status, Message: returned.Message}, Source: script.Origin}
	_, isTerminating := e.Version.TerminatingHealth(obj)
	switch {
	case err != nil:
		failure := argocdcm.FailureOf(err)
		answer.Error = fmt.Sprintf("%s: %s", script.Pos(failure.Line), failure.SummaryAndFix())
		return e.withEffects(answer)
	case isTerminating && returned.DeletionMessage != "":
		answer.Message = returned.DeletionMessage
		return e.withEffects(answer)
	case returned.Nil && argocd.HasGoCheck(health.GroupKindOf(obj)):
		return e.goAnswer(obj)
	}
	answer.NoHealth = returned.Nil
	return e.settle(answer, obj)
}

// settle completes an answer that does not count if the object is terminating.
func (e Evaluator) settle(answer Answer, obj map[string]any) Answer {
	pending, isTerminating := e.Version.TerminatingHealth(obj)
	if isTerminating {
		answer = Answer{Result: pending, Source: Terminating}
	}
	return e.withEffects(answer)
}

func (e Evaluator) withEffects(answer Answer) Answer {
	if answer.NoHealth {
		answer.Effects = e.Version.EffectsWithoutHealth()
	} else {
		answer.Effects = e.Version.Effects(answer.Status, answer.Error != "")
	}
	return answer
}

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

// stockAnswer returns an object's health in an Argo CD with no customization.
func (e Evaluator) stockAnswer(obj map[string]any) Answer {
	gk := health.GroupKindOf(obj)
	check, hasCheck := e.Catalog().Lookup(gk)
	switch {
	case !hasCheck || e.Version.SkipsHealthCheck(obj):
		return e.settle(Answer{NoHealth: true}, obj)
	case check.Language == argocd.Go:
		return e.goAnswer(obj)
	case e.source == nil:
		return Answer{Gap: Gap{Reason: noSource, Fix: e.SourceFix}}
	}
	script, err := e.source.Script(gk)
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

// dependsOnVersion reports whether the version is only assumed, and the oldest Argo CD would
// give an object another status than that of its answer.
func (e Evaluator) dependsOnVersion(obj map[string]any, answer Answer) bool {
	if !e.Version.IsAssumed() {
		return false
	}
	e.Version = argocd.Oldest()
	hasScript := len(e.scripts.Lookup(health.GroupKindOf(obj))) > 0
	if hasScript && !e.Version.SkipsHealthCheck(obj) {
		// Every version reads a script's status alike, but not the lack of one.
		return answer.Known() && (answer.Status == "" || answer.Source == GoSource)
	}
	oldest := e.answer(obj)
	return oldest.Known() != answer.Known() || oldest.Label() != answer.Label()
}
