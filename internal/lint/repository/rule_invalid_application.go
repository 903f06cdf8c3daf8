package repository

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var invalidApplicationRule = rule.Rule[member]{
	ID:       "invalid-application",
	Severity: finding.Error,
	Check:    checkInvalidApplication,
	Doc: "Argo CD cannot sync an Application for its name, its destination or the misspelt kind of a child. Often a tag of an " +
		"ApplicationSet was not filled in.",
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
