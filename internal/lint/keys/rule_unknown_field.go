package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var unknownFieldRule = rule.Rule[*Config]{
	ID:       "unknown-field",
	Severity: finding.Warning,
	Check:    checkUnknownField,
	Doc: "A field that Argo CD or the operator does not know, such as `jsonPointer`, or `name` in an ignore " +
		"list of `argocd-cm`.",
}

func checkUnknownField(c *Config) []rule.Problem {
	return slices.Concat(unknownFields(c.Context, c.records), misspeltOperatorFields(c))
}

func checkUnknownFieldInApplication(app *application) []rule.Problem {
	return unknownFields(app.Context, app.entries)
}

func unknownFields(ctx rule.Context, records []record) []rule.Problem {
	var problems []rule.Problem
	for _, r := range records {
		for _, field := range r.node.Fields() {
			isThisField := func(name string) bool { return r.normalize(name) == r.normalize(field.Key()) }
			if !slices.ContainsFunc(r.fields, isThisField) {
				problems = append(problems, unknownFieldOf(ctx, r, field))
			}
		}
	}
	return problems
}

func unknownFieldOf(ctx rule.Context, r record, field *yamlfile.Node) rule.Problem {
	name := field.Key()
	problem := rule.Problem{
		At:      ctx.At(field),
		Message: fmt.Sprintf("the field %q of %s is unknown, and has no effect", name, r.name),
		Fix:     suggest.From(name, r.fields),
	}
	// These are no slips of spelling, but real fields that belong somewhere else.
	switch {
	case slices.Equal(r.fields, ignoreListFields) && (name == "name" || name == "namespace"):
		problem.Message += ", so the list applies to every object of the kind"
		problem.Fix = "remove it; to ignore fields of one object, use spec.ignoreDifferences in its Application"
	case r.config != nil && strings.EqualFold(name, string(argocd.UseOpenLibs)):
		problem.Fix = "remove it, and set " + r.config.setOpenLibs(argocdcm.KindOfItem(r.node))
	case slices.Equal(r.fields, differenceFields) && (name == "version" || name == "apiVersion"):
		problem.Severity = finding.Note
		problem.Fix = "remove it: an entry covers every version of its group"
	}
	return problem
}

// operatorFields are the fields of the operator's spec that end up in argocd-cm's
// customizations. It has many others, so only a near miss of these is reported.
var operatorFields = []string{"resourceHealthChecks", "resourceIgnoreDifferences", "resourceActions", "extraConfig"}

func misspeltOperatorFields(c *Config) []rule.Problem {
	if c.source.Form != argocdcm.Operator {
		return nil
	}
	var problems []rule.Problem
	for _, field := range c.source.Root.Get("spec").Fields() {
		meant, isNear := suggest.Closest(field.Key(), operatorFields)
		if !isNear || meant == field.Key() {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      c.At(field),
			Message: fmt.Sprintf("the operator has no field %s, and Kubernetes drops it", field.Key()),
			Fix:     "rename it to " + meant,
		})
	}
	return problems
}
