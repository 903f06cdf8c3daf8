package eval

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// A Comparer stands for Argo CD before and after a change. It is safe for
// concurrent use.
type Comparer struct{ Before, After Evaluator }

// A Comparison is one object's health on both sides.
type Comparison struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Before    Answer `json:"before"`
	After     Answer `json:"after"`
	// Consequences say in words what a change does to a sync, if anything.
	Consequences []string `json:"consequences,omitempty"`
	// DependsOnVersion is set if a side was given no version, and an older one gives another status.
	DependsOnVersion bool `json:"-"`
}

// Answered reports whether both sides are known.
func (c Comparison) Answered() bool { return c.Before.Known() && c.After.Known() }

// Changed reports whether both sides are known, and differ in more than a message.
func (c Comparison) Changed() bool { return c.Answered() && !c.Before.agrees(c.After) }

// Object compares one object.
func (c Comparer) Object(object kube.Object) Comparison {
	obj := object.Unstructured()
	result := Comparison{Namespace: object.Namespace, Name: object.Name}
	result.Group, result.Kind = object.Kind.Split()

	askBefore := func() Answer { return c.Before.Answer(obj) }
	askAfter := func() Answer { return c.After.Answer(obj) }
	result.Before, result.After = askBoth(askBefore, askAfter)
	result.DependsOnVersion = c.Before.dependsOnVersion(obj, result.Before) || c.After.dependsOnVersion(obj, result.After)
	if result.Changed() {
		result.Consequences = c.consequences(object.Annotations(), result.Before, result.After)
	}
	return result
}

// askBoth returns the answers of two sides. Scripts read the real clock, so a timeout
// may pass between the two. That is no change, and asking again shows it.
func askBoth(askBefore, askAfter func() Answer) (before, after Answer) {
	before, after = askBefore(), askAfter()
	if !before.agrees(after) {
		before = askBefore()
	}
	return before, after
}

// The words for an effect, before and after a change.
var (
	pastWords = map[argocd.Effect]string{
		argocd.Succeeds: "passed", argocd.Waits: "waited", argocd.Fails: "failed",
		argocd.Done: "counted as done", argocd.Retried: "ran again", argocd.Unsupported: "never ran",
	}
	presentWords = map[argocd.Effect]string{
		argocd.Succeeds: "passes", argocd.Waits: "waits", argocd.Fails: "fails",
		argocd.Done: "counts as done", argocd.Retried: "runs again", argocd.Unsupported: "never runs",
	}
)

// consequences words what a change of health does to the parts that the object plays.
func (c Comparer) consequences(annotations map[string]string, before, after Answer) []string {
	was := effectsOfParts(c.Before.Version, annotations, before.Effects)
	is := effectsOfParts(c.After.Version, annotations, after.Effects)

	var sentences []string
	add := func(part string, past, present argocd.Effect) {
		if past != present {
			sentences = append(sentences, fmt.Sprintf("%s that %s now %s", part, pastWords[past], presentWords[present]))
		}
	}
	add("a wave", was.SyncWave, is.SyncWave)
	add("a sync hook", was.SyncHook, is.SyncHook)
	add("a delete hook", was.DeleteHook, is.DeleteHook)
	return sentences
}

// effectsOfParts keeps the effects of the parts that Argo CD v gives an object: an
// ordinary object is in a wave, a hook is waited for as a hook, and Skip is neither.
func effectsOfParts(v argocd.Version, annotations map[string]string, all argocd.Effects) argocd.Effects {
	kept := argocd.Effects{SyncWave: argocd.Unsupported, SyncHook: argocd.Unsupported, DeleteHook: argocd.Unsupported}
	hook := v.Hook(annotations)
	for _, phase := range hook.Phases {
		switch {
		case phase.IsDelete():
			kept.DeleteHook = all.DeleteHook
		case hook.IsHook:
			kept.SyncHook = all.SyncHook
		default:
			kept.SyncWave = all.SyncWave
		}
	}
	return kept
}

// Edited returns the kinds and wildcards whose script in argocd-cm was added, removed
// or changed, in order.
func (c Comparer) Edited() []health.GroupKind {
	before, after := c.Before.Config, c.After.Config
	var edited []health.GroupKind
	for _, script := range slices.Concat(c.Before.scripts.All(), c.After.scripts.All()) {
		old, current := before[script.GroupKind], after[script.GroupKind]
		if old.Health != current.Health || old.UseOpenLibs != current.UseOpenLibs {
			edited = append(edited, script.GroupKind)
		}
	}
	slices.Sort(edited)
	return slices.Compact(edited)
}

// Untried deletes from checks those that apply to a compared object on either side.
func (c Comparer) Untried(checks []health.GroupKind, compared Comparison) []health.GroupKind {
	gk := health.NewGroupKind(compared.Group, compared.Kind)
	for _, script := range slices.Concat(c.Before.scripts.Lookup(gk), c.After.scripts.Lookup(gk)) {
		checks = slices.DeleteFunc(checks, func(check health.GroupKind) bool { return check == script.GroupKind })
	}
	return checks
}
