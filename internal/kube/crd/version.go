package crd

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	limits "k8s.io/apiserver/pkg/apis/cel"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// A Version is one that a CRD serves. Its methods take objects that hold only JSON's types, with
// whole numbers as int64, and do not change them. The zero value has no defaults and no rules.
type Version struct {
	name   string
	schema *schema.Structural
	// hasWebhook is set if another version's fields may mean something else.
	hasWebhook bool
	// transitions gives nil if no rule reads oldSelf.
	transitions func() *cel.Validator
}

func newVersion(name string, s *schema.Structural, hasWebhook bool) Version {
	return Version{name, s, hasWebhook, sync.OnceValue(func() *cel.Validator { return compileTransitions(s) })}
}

// Versions returns an object's version from each CRD of its kind, or the zero value for a CRD that
// lacks it or cannot be read.
func (s Set) Versions(obj kube.Fields) []Version {
	_, name, _ := strings.Cut(obj.Text("apiVersion"), "/")
	definitions := s[health.GroupKindOf(obj)]
	versions := make([]Version, len(definitions))
	for i, d := range definitions {
		served, _ := d.served()
		if at := slices.IndexFunc(served, func(v Version) bool { return v.name == name }); at >= 0 {
			versions[i] = served[at]
		}
	}
	return versions
}

// Defaulted returns a copy of an object, with the schema's defaults.
func (v Version) Defaulted(obj kube.Fields) kube.Fields {
	defaulted := runtime.DeepCopyJSON(obj)
	defaulting.PruneNonNullableNullsWithoutDefaults(defaulted, v.schema)
	defaulting.Default(defaulted, v.schema)
	return defaulted
}

// A Violation is a rule that does not hold.
type Violation struct {
	// Path is empty for a rule about the whole object.
	Path []string
	// Message may quote the object.
	Message string
}

// Violations returns the rules that forbid an object to become another. It leaves out those that the new one
// would break by staying as it is, and those that cannot be evaluated, since a live object has more fields.
func (v Version) Violations(old, next kube.Fields) []Violation {
	if v.schema == nil || (v.hasWebhook && old.Text("apiVersion") != next.Text("apiVersion")) || v.transitions() == nil {
		return nil
	}
	before, after := map[string]any(v.Defaulted(old)), map[string]any(v.Defaulted(next))
	before["apiVersion"] = after["apiVersion"]
	pruning.Prune(before, v.schema, true)
	pruning.Prune(after, v.schema, true)
	broken := v.broken(before, after)
	if len(broken) == 0 {
		return nil
	}
	anyway := v.broken(after, after)
	var violations []Violation
	for _, rule := range broken {
		if !slices.Contains(anyway, rule) {
			violations = append(violations, Violation{splitPath(rule.field), rule.message})
		}
	}
	return violations
}

type brokenRule struct{ field, message string }

func (v Version) broken(old, next map[string]any) (failures []brokenRule) {
	errs, _ := v.transitions().Validate(context.Background(), field.NewPath(""), nil, next, old, limits.RuntimeCELCostBudget)
	// The validator goes through maps in no order.
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	for _, err := range errs {
		if err.Type == field.ErrorTypeForbidden {
			failures = append(failures, brokenRule{err.Field, err.Detail})
		}
	}
	return failures
}

// compileTransitions gives each rule the reason Forbidden, which tells its failure from an error in evaluating it.
func compileTransitions(s *schema.Structural) *cel.Validator {
	s = s.DeepCopy()
	hasRule := false
	visitor := schema.Visitor{Structural: func(s *schema.Structural) bool {
		var rules v1.ValidationRules
		for _, rule := range s.XValidations {
			if strings.Contains(rule.Rule, "oldSelf") {
				rule.Reason = new(v1.FieldValueForbidden)
				rules, hasRule = append(rules, rule), true
			}
		}
		s.XValidations = rules
		return true
	}}
	visitor.Visit(s)
	if !hasRule {
		return nil
	}
	return cel.NewValidator(s, true, limits.PerCallLimit)
}

var pathStep = regexp.MustCompile(`\[([^\]]+)\]|([^.\[\]]+)`)

func splitPath(text string) (path []string) {
	for _, match := range pathStep.FindAllStringSubmatch(text, -1) {
		path = append(path, match[1]+match[2])
	}
	return path
}
