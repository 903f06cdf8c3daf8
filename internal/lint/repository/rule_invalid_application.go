package repository

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var invalidApplicationRule = rule.Rule[member]{
	ID:       "invalid-application",
	Severity: finding.Error,
	Check:    checkInvalidApplication,
	Doc:      "Argo CD cannot sync an Application for its name or its destination. Often a tag of an ApplicationSet was not filled in.",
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
	return problems
}
