package eval

import "github.com/hookhealth/hookhealth/health"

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
func (c Comparer) Object(obj map[string]any) Comparison {
	var result Comparison
	result.Group, result.Kind = health.GroupKindOf(obj).Split()
	result.Namespace, result.Name = nameOf(obj)

	askBefore := func() Answer { return c.Before.Answer(obj) }
	askAfter := func() Answer { return c.After.Answer(obj) }
	result.Before, result.After = askBoth(askBefore, askAfter)
	result.DependsOnVersion = c.Before.dependsOnVersion(obj, result.Before) || c.After.dependsOnVersion(obj, result.After)
	if result.Changed() {
		result.Consequences = c.consequences(obj, result.Before, result.After)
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
