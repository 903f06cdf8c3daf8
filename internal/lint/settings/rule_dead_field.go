package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var deadFieldRule = rule.Rule[object]{
	ID:       "dead-field",
	Severity: finding.Warning,
	Check:    checkDeadField,
	Doc: "A field of an Application is misspelt or at the wrong depth, as `prune` is directly under `syncPolicy`. A field that is " +
		"like no known one is left alone, since a later Argo CD may have it.",
}

// ignoreList has entries that are left to the rule unknown-field.
const ignoreList = "ignoreDifferences"

func checkDeadField(o object) (problems []rule.Problem) {
	for _, app := range o.applications {
		problems = append(problems, o.deadFields([]slot{{app, model}})...)
	}
	if !o.isSet() {
		return problems
	}
	// A set has a syncPolicy of its own, which shares no field with an Application's.
	spec := o.Node.Get("spec")
	for _, field := range slices.Concat(spec.Fields(), spec.Get("syncPolicy").Fields()) {
		homes := slot{spec.Get("template"), model}.homes(field.Key(), true)
		if homes != nil && field.Key() != "syncPolicy" {
			problems = append(problems, o.deadField(field, o.moveAdvice(field, homes)))
		}
	}
	return problems
}

// deadFields looks in the last of some mappings, each of which is inside the one before. A field that is
// neither a near miss nor known elsewhere may be one of a later Argo CD.
func (o object) deadFields(around []slot) (problems []rule.Problem) {
	here := around[len(around)-1]
	for _, field := range here.unknown() {
		// Kustomize's directives start with $.
		if strings.HasPrefix(field.Key(), "$") {
			continue
		}
		if meant, isNear := suggest.Closest(field.Key(), here.names); isNear {
			problems = append(problems, o.deadField(field, renameAdvice(here.Get(meant))))
		} else if homes := homesNear(around, field.Key()); homes != nil {
			problems = append(problems, o.deadField(field, o.moveAdvice(field, homes)))
		}
	}
	for _, name := range here.names {
		if inner := here.field(name); name != ignoreList && inner.Exists() {
			for _, mapping := range inner.mappings() {
				problems = append(problems, o.deadFields(append(slices.Clip(around), mapping))...)
			}
		}
	}
	return problems
}

func (o object) deadField(field *yamlfile.Node, fix string) rule.Problem {
	return rule.Problem{
		At:      o.At(field),
		Message: fmt.Sprintf("%s has %s, which is no field there, and so has no effect", o.Subject(), o.pathOf(field)),
		Fix:     fix,
	}
}

var sourceFields = []string{"source", "sources", "sourceHydrator"}

// homesNear returns the slots for a field's name. One that is written in a source is not meant for another.
func homesNear(around []slot, name string) []slot {
	for _, s := range slices.Backward(around) {
		if _, isSource := s.fields["repoURL"]; isSource {
			return append(s.homes(name, false), around[0].homes(name, false)...)
		}
	}
	return around[0].homes(name, true)
}

// homes returns the slots for a name at any depth. It enters no source that is not written, and no other list.
func (s slot) homes(name string, entersSources bool) (homes []slot) {
	for _, key := range s.names {
		inner, isSource := s.field(key), slices.Contains(sourceFields, key)
		if strings.EqualFold(key, name) {
			homes = append(homes, inner)
		}
		if isSource && entersSources && inner.Exists() || !isSource && !inner.isList {
			for _, mapping := range inner.mappings() {
				homes = append(homes, mapping.homes(name, entersSources)...)
			}
		}
	}
	return homes
}

func renameAdvice(meant *yamlfile.Node) string {
	if meant.Exists() {
		return "remove it, or merge it into " + meant.Key() + ", which is there too"
	}
	return "rename it to " + meant.Key()
}

func (o object) moveAdvice(field *yamlfile.Node, homes []slot) string {
	if len(homes) > 1 {
		// A name such as version means one thing to Helm and another to Kustomize, and may have been meant as neither.
		var paths []string
		for _, home := range homes {
			if home.Parent().Exists() && !home.Exists() {
				paths = append(paths, o.pathOf(home.Node))
			}
		}
		if paths == nil {
			return "remove it"
		}
		return "remove it, or move it to " + strings.Join(paths, " or ") + " if that is what it means"
	}
	home := homes[0]
	switch {
	case isEmpty(field) && !home.countsIfEmpty:
		return "remove it"
	case home.Exists():
		return "remove it, or merge it into " + o.pathOf(home.Node) + ", which is there too"
	case home.Key() == "automated", home.Parent().Key() == "automated" && !home.Parent().IsMap() && home.Key() != "enabled":
		return "move it to " + o.pathOf(home.Node) + ", which switches auto-sync on"
	}
	return "move it to " + o.pathOf(home.Node)
}

func isEmpty(field *yamlfile.Node) bool {
	return len(field.Fields())+len(field.Items()) == 0 && (field.Text() == "" || field.Decode() == false)
}
