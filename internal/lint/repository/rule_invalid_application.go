package repository

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var invalidApplicationRule = rule.Rule[member]{
	ID:       "invalid-application",
	Severity: finding.Error,
	Check:    checkInvalidApplication,
	Doc: "Argo CD cannot sync an Application for its name, its destination or the misspelt kind of a child. Often a tag of an " +
		"ApplicationSet was not filled in. A misspelt field of a source, which Kubernetes drops, is a warning.",
}

func checkInvalidApplication(m member) (problems []rule.Problem) {
	add := func(at rule.Place, fault, fix string) {
		problems = append(problems, rule.Problem{At: at, Message: m.subject() + " " + fault, Fix: fix})
	}
	to := m.Spec.Destination
	switch {
	case strings.Contains(m.Name+to.Namespace+to.Name+to.Server, "{{"):
		add(m.at("metadata", "name"), "has a tag in its name or its destination that nothing has filled in",
			"correct the tag's name; an ApplicationSet reads {{name}}, and {{.name}} only with goTemplate: true")
	case m.GenerateName == "" && len(validation.IsDNS1123Subdomain(m.Name)) > 0:
		add(m.at("metadata", "name"), "has a name that Kubernetes refuses",
			"use only lower-case letters, digits, - and .; a generator has basenameNormalized and nameNormalized for that")
	case to.Name == "" && to.Server == "":
		add(m.at("spec", "destination"), "names no cluster, so Argo CD does not sync it", "give spec.destination a server or a name")
	case to.Name != "" && to.Server != "":
		add(m.at("spec", "destination"), "names its cluster twice, which Argo CD refuses", "remove its server or its name")
	}
	spec := m.Manifest.Get("spec")
	for _, source := range append(spec.Get("sources").Items(), spec.Get("source")) {
		problems = append(problems, m.misspelt(source, reflect.TypeFor[argocd.Source]())...)
	}
	return append(problems, m.misspeltKinds()...)
}

// misspeltKinds finds what was meant as a child, and so would have been checked too.
func (m member) misspeltKinds() (problems []rule.Problem) {
	own := []health.GroupKind{argocd.ApplicationKind, argocd.ApplicationSetKind, argocd.ProjectKind}
	for _, o := range m.Objects {
		if !strings.HasPrefix(string(o.Kind), "argoproj") || slices.Contains(own, o.Kind) {
			continue
		}
		if meant := suggest.Nearest(o.Kind, own); suggest.Slips(o.Kind, meant) <= 3 {
			group, kind := meant.Split()
			problems = append(problems, rule.Problem{
				At:      m.at("metadata", "name"),
				Message: fmt.Sprintf("%s has %s of the kind %s, which does not exist, so its sync fails", m.subject(), o.Name, o.Kind),
				Fix:     fmt.Sprintf("write apiVersion: %s/v1alpha1 and kind: %s", group, kind),
			})
		}
	}
	return problems
}

// misspelt looks only for a near miss, since a later Argo CD may have fields that are not known here.
func (m member) misspelt(mapping *yamlfile.Node, of reflect.Type) (problems []rule.Problem) {
	var known []string
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if known = append(known, name); name != "" && field.Type.Kind() == reflect.Struct {
			problems = append(problems, m.misspelt(mapping.Get(name), field.Type)...)
		}
	}
	for _, field := range mapping.Fields() {
		meant := suggest.Nearest(field.Key(), known)
		if !slices.Contains(known, field.Key()) && suggest.Slips(field.Key(), meant) <= len(meant)/5 {
			problems = append(problems, rule.Problem{
				At: m.At(field), Severity: finding.Warning, Fix: "rename it to " + meant,
				Message: fmt.Sprintf("%s has %s in its source, which is no field, and so has no effect", m.subject(), field.Key()),
			})
		}
	}
	return problems
}
