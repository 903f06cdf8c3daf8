package rulefile

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	checkFields = []string{"group", "kind", "openLibs", "variables", "rules", "ignoreDifferences"}
	ruleFields  = []string{"description", "when", "status", "message", "messageExpression"}
)

// Recognize reports whether a document is meant as a check. Much other YAML has a
// kind and rules, so it allows for misspellings and for little else.
func Recognize(root *yamlfile.Node) bool {
	if root.Get("apiVersion").Exists() || root.Get("metadata").Exists() {
		return false
	}
	hasGroup := root.Get("group").Exists()
	hasKind := root.Get("kind").Exists()
	hasAPIGroup := strings.Contains(root.Get("group").Text(), ".")
	if !hasKind && !hasAPIGroup {
		return false
	}

	var rules []*yamlfile.Node
	for _, field := range root.Fields() {
		if resembles(field.Key(), "rules") {
			rules = append(rules, field.Items()...)
		}
	}
	// A group or a kind alone says little, so a status must then be spelt exactly.
	hasBoth := hasGroup && hasKind
	if !hasBoth && !slices.ContainsFunc(rules, hasExactStatus) {
		return false
	}
	if hasOnly(root, checkFields) {
		return slices.ContainsFunc(rules, isRule)
	}
	// With a field that no check has, it takes more to be sure.
	hasCondition := func(n *yamlfile.Node) bool { return isRule(n) && n.Get("when").Exists() }
	return hasBoth && slices.ContainsFunc(rules, hasCondition)
}

func hasExactStatus(n *yamlfile.Node) bool {
	return slices.Contains(health.Statuses(), health.Status(n.Get("status").Text()))
}

func isRule(n *yamlfile.Node) bool {
	status := n.Get("status").Text()
	isMeant := func(s health.Status) bool { return resembles(status, string(s)) }
	return slices.ContainsFunc(health.Statuses(), isMeant) && hasOnly(n, ruleFields)
}

// hasOnly reports whether each key of a mapping is known, or is a misspelling of one that is.
func hasOnly(mapping *yamlfile.Node, known []string) bool {
	isForeign := func(field *yamlfile.Node) bool { return !resembles(field.Key(), known...) }
	return !slices.ContainsFunc(mapping.Fields(), isForeign)
}

func resembles(word string, known ...string) bool {
	_, isClose := suggest.Closest(word, known)
	return isClose || slices.Contains(known, word)
}

// FluxKinds returns the kinds that a document's healthCheckExprs cover. The
// document may be meant only for Flux, so a fault in it is not reported.
func FluxKinds(file string, doc *yamlfile.Document, root *yamlfile.Node) []health.GroupKind {
	isEntry := func(item *yamlfile.Node) bool { return item.Get("current").Exists() }
	if !doc.Contains("healthCheckExprs") && !slices.ContainsFunc(root.Items(), isEntry) {
		return nil
	}
	checks, _ := health.Parse(file, doc.Alone())
	var kinds []health.GroupKind
	for _, check := range checks {
		kinds = append(kinds, check.GroupKind)
	}
	return kinds
}
