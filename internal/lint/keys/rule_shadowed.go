package keys

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var shadowedRule = rule.Rule[*Config]{
	ID:       "shadowed",
	Severity: finding.Warning,
	Check:    checkShadowed,
	Doc: "A key hides entries of an ignore list in the blob or in the operator's own fields. A hidden script " +
		"is a note.",
}

func checkShadowed(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, r := range c.repeats() {
		if r.isSameKey() {
			continue
		}
		line := r.later.node.Pos().Line
		if !r.later.isIgnoreList() {
			problems = append(problems, rule.Problem{
				At:       c.At(r.earlier.node),
				Severity: finding.Note,
				Message:  fmt.Sprintf("the key on line %d replaces %s", line, r.earlier.name()),
				Fix:      "remove one of the two",
			})
			continue
		}
		if lost, ok := firstLostItem(r); ok {
			problems = append(problems, rule.Problem{
				At:      c.At(r.earlier.node),
				Message: fmt.Sprintf("the key on line %d replaces %s, so %s is not ignored", line, r.earlier.name(), lost),
				Fix:     "move these entries to that key",
			})
		}
	}
	return problems
}

// firstLostItem returns an item of the earlier ignore list that the later one lacks.
func firstLostItem(r repeat) (string, bool) {
	kept := sets.New(ignoredItems(r.later)...)
	for _, item := range ignoredItems(r.earlier) {
		if !kept.Has(item) {
			return item, true
		}
	}
	return "", false
}

func ignoredItems(s *setting) []string {
	var items []string
	for _, list := range s.structure.Fields() {
		for _, item := range list.Items() {
			items = append(items, item.Text())
		}
	}
	return items
}
