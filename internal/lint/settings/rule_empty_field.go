package settings

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var emptyFieldRule = rule.Rule[object]{
	ID:       "empty-field",
	Severity: finding.Warning,
	If:       mayBeCompared,
	Check:    checkEmptyField,
	Doc: "A child Application has a `helm`, `kustomize`, `directory` or `syncPolicy` that says nothing, such as `helm: {}`. " +
		"Argo CD takes it out of the live Application, so the parent is OutOfSync after every sync.",
}

// mayBeCompared reports whether a parent may compare the object with a live Application. A set's controller
// drops the same fields from its template before it compares.
func mayBeCompared(o object) bool {
	return o.isApplication() && !o.IsRoot && o.Use != kube.Patch && !o.Version.Hook(o.Annotations()).IsHook
}

func checkEmptyField(o object) (problems []rule.Problem) {
	spec := slot{o.Node, model}.field("spec")
	var dropped []slot
	if policy := spec.field("syncPolicy"); isWritten(policy) && isZeroPolicy(policy.Node) {
		dropped = append(dropped, policy)
	}
	sources := spec.field("sources").mappings()
	if sources == nil {
		sources = []slot{spec.field("source")}
	}
	for _, source := range sources {
		dropped = slices.Concat(dropped, ifZero[argocd.Helm](source.field("helm")),
			ifZero[argocd.Kustomize](source.field("kustomize")), ifZero[argocd.Directory](source.field("directory")))
	}
	for _, field := range dropped {
		if !o.isIgnored(field.Node) {
			problems = append(problems, rule.Problem{
				At: o.At(field.Node),
				Message: fmt.Sprintf("Argo CD takes %s out of the live %s as empty, so a parent that syncs it stays OutOfSync",
					o.pathOf(field.Node), o.Subject()),
				Fix: "remove " + field.Key(),
			})
		}
	}
	return problems
}

// isWritten reports whether a mapping makes a difference, as one with only nulls does not. An unknown field in
// it is for dead-field to judge.
func isWritten(s slot) bool {
	fields := s.Fields()
	hasValue := slices.ContainsFunc(fields, func(field *yamlfile.Node) bool { return !field.IsNull() })
	return s.IsMap() && (len(fields) == 0 || hasValue) && len(s.unknown()) == 0
}

func ifZero[T interface{ IsZero() bool }](s slot) []slot {
	var settings T
	if isWritten(s) && kube.Convert(s.Decode(), &settings) == nil && settings.IsZero() {
		return []slot{s}
	}
	return nil
}

// isZeroPolicy goes by the manifest, since even an empty automated or retry counts.
func isZeroPolicy(policy *yamlfile.Node) bool {
	counts := func(field *yamlfile.Node) bool { return !field.IsNull() && (!field.IsList() || field.Items() != nil) }
	return !slices.ContainsFunc(policy.Fields(), counts)
}

// isIgnored reports whether the parent is known to leave a field out of its comparison.
func (o object) isIgnored(field *yamlfile.Node) bool {
	scope, steps := ignore.Scope{Instance: o.Instance, Application: o.Owner}, o.steps(field)
	if o.Owner == nil {
		scope.Application = &argocd.Application{}
	}
	covers := func(path []string) bool { return len(path) <= len(steps) && slices.Equal(path, steps[:len(path)]) }
	return slices.ContainsFunc(scope.Paths(o.ID, o.Unstructured()), covers)
}
