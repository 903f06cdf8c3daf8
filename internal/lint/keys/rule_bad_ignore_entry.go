package keys

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var badIgnoreEntryRule = rule.Rule[*application]{
	ID:       "bad-ignore-entry",
	Severity: finding.Error,
	Check:    checkBadIgnoreEntry,
	Doc: "An Application's `ignoreDifferences` has the wrong shape or an entry with no `kind`, " +
		"so Kubernetes refuses it.",
}

func checkBadIgnoreEntry(app *application) []rule.Problem {
	var problems []rule.Problem
	refuse := func(node *yamlfile.Node, fault, fix string) {
		if !isTemplate(node) {
			message := fault + ", so Kubernetes refuses the whole object"
			problems = append(problems, rule.Problem{At: app.At(node), Message: message, Fix: fix})
		}
	}
	for _, list := range app.lists {
		if !list.IsNull() && !list.IsList() {
			refuse(list, fmt.Sprintf("the %s of %s is not a list", list.Key(), app.name),
				`start each entry with "- ", and put no | before them`)
		}
	}
	for _, e := range app.entries {
		if !e.node.IsMap() {
			refuse(e.node, "an entry in "+e.name+" is not a map", "give it a kind, and put its paths in a list under jsonPointers")
			continue
		}
		if slices.Contains(e.fields, "kind") && e.node.Get("kind").IsNull() {
			refuse(e.node, "an entry in "+e.name+" has no kind", `add its kind, or kind: "*" for every kind of its group`)
		}
		for _, field := range e.node.Fields() {
			if !slices.Contains(ignoreListFields, field.Key()) || field.IsNull() {
				continue
			}
			if !field.IsList() {
				refuse(field, fmt.Sprintf("%s in %s is not a list", field.Key(), e.name), `put each item on a line of its own, after "- "`)
			}
			for _, item := range field.Items() {
				if !item.IsString() {
					refuse(item, fmt.Sprintf("an item of %s in %s is not a string", field.Key(), e.name), "put it in quotes")
				}
			}
		}
	}
	return problems
}
