package settings

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var optionNotAStringRule = rule.Rule[object]{
	ID:       "option-not-a-string",
	Severity: finding.Error,
	Check:    checkOptionNotAString,
	Doc:      "`syncOptions` is no list of strings, as with `- CreateNamespace: true`. Kubernetes refuses the Application.",
}

func checkOptionNotAString(o object) (problems []rule.Problem) {
	add := func(at *yamlfile.Node, want, fix string) {
		if !at.IsNull() && !at.IsTagged() && !o.isUnfilled(at) {
			message := fmt.Sprintf("%s of %s is not a %s, so Kubernetes refuses it", o.pathOf(at), o.Subject(), want)
			problems = append(problems, rule.Problem{At: o.At(at), Message: message, Fix: fix})
		}
	}
	for _, app := range o.applications {
		list := syncOptionsOf(app)
		if !list.IsList() {
			add(list, "list", "write it as ["+asOptions(list)+"]")
		}
		for _, item := range list.Items() {
			// $patch is a directive to Kustomize.
			if !item.IsString() && !item.Get("$patch").Exists() {
				add(item, "string", "write it as "+strings.ReplaceAll(asOptions(item), ", ", ", and as another item "))
			}
		}
	}
	return problems
}

// asOptions returns the options that a node was meant to hold, with commas between them.
func asOptions(node *yamlfile.Node) string {
	var options []string
	if node.IsString() {
		options = splitOptions(node.Text())
	}
	for _, field := range node.Fields() {
		options = append(options, field.Key()+"="+field.Text())
	}
	if len(options) == 0 {
		return "Name=value"
	}
	return strings.Join(options, ", ")
}
