package crd

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// A Field is what the served versions of a kind allow at one place in an object. The
// zero value allows anything.
type Field struct {
	// schemas has one for each version that has the field.
	schemas []*schema.Structural
	// isUnderOpen is set if a field above it keeps unknown fields.
	isUnderOpen bool
}

// A Type is one of OpenAPI's, except that an integer is a Number.
type Type string

// The types.
const (
	Object  Type = "object"
	Array   Type = "array"
	String  Type = "string"
	Number  Type = "number"
	Boolean Type = "boolean"
)

// TypeOf returns the type of a value in an unstructured object.
func TypeOf(value any) Type {
	switch value.(type) {
	case string:
		return String
	case bool:
		return Boolean
	case map[string]any:
		return Object
	case []any:
		return Array
	}
	return Number
}

// IsOpen reports whether the field can hold more than its schemas say.
func (f Field) IsOpen() bool {
	return f.isUnderOpen || f.schemas == nil || slices.ContainsFunc(f.schemas, func(s *schema.Structural) bool {
		anyValue := s.AdditionalProperties != nil && s.AdditionalProperties.Structural == nil && s.AdditionalProperties.Bool
		return s.XPreserveUnknownFields || anyValue || (s.Type == "" && !s.XIntOrString)
	})
}

// Get takes a step down, and reports whether any version allows it.
func (f Field) Get(step string) (Field, bool) {
	below := Field{isUnderOpen: f.IsOpen()}
	for _, s := range f.schemas {
		if inner := stepInto(s, step); inner != nil {
			below.schemas = append(below.schemas, inner)
		}
	}
	if step == fieldpath.Item || step == fieldpath.LoopItem {
		// A loop over an object's fixed fields can meet any of them.
		meetsKeysOrFields := func(s *schema.Structural) bool {
			return s.Type == string(Object) && (step == fieldpath.LoopItem || s.Properties != nil)
		}
		if slices.ContainsFunc(f.schemas, meetsKeysOrFields) {
			return Field{}, true
		}
		return below, true
	}
	return below, below.schemas != nil || below.isUnderOpen
}

func stepInto(s *schema.Structural, step string) *schema.Structural {
	if standard, ok := resourceFields[step]; ok && s.XEmbeddedResource {
		return &standard
	}
	if property, ok := s.Properties[step]; ok {
		return &property
	}
	if s.Items != nil && (step == fieldpath.Item || step == fieldpath.LoopItem) {
		return s.Items
	}
	if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Structural
	}
	return nil
}

// At follows a path. A field that no version has allows anything.
func (f Field) At(path ...string) Field {
	for _, step := range path {
		f, _ = f.Get(step)
	}
	return f
}

// Has reports whether some version allows a path.
func (f Field) Has(path ...string) bool {
	for _, step := range path {
		below, ok := f.Get(step)
		if !ok {
			return false
		}
		f = below
	}
	return true
}

// Keys returns the names of the fields that the schemas list, in order.
func (f Field) Keys() []string {
	var keys []string
	for _, s := range f.schemas {
		keys = slices.AppendSeq(keys, maps.Keys(s.Properties))
		if s.XEmbeddedResource {
			keys = slices.AppendSeq(keys, maps.Keys(resourceFields))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Types returns those that the schemas give it, which are none if it can have any.
func (f Field) Types() []Type {
	var types []Type
	for _, s := range f.schemas {
		switch {
		case s.XIntOrString:
			types = append(types, Number, String)
		case s.Type == "":
			return nil
		case s.Type == "integer":
			types = append(types, Number)
		default:
			types = append(types, Type(s.Type))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Is reports whether the schemas give the field a type.
func (f Field) Is(t Type) bool { return slices.Contains(f.Types(), t) }

// IsMap reports whether its keys are the user's to choose, as those of labels are.
func (f Field) IsMap() bool {
	return slices.ContainsFunc(f.schemas, func(s *schema.Structural) bool { return s.AdditionalProperties != nil })
}

// Enum returns the strings that it can be, or nil if some version allows others.
func (f Field) Enum() []string {
	var values []string
	for _, s := range f.schemas {
		if s.ValueValidation == nil || s.ValueValidation.Enum == nil {
			return nil
		}
		for _, value := range s.ValueValidation.Enum {
			if text, ok := value.Object.(string); ok && !slices.Contains(values, text) {
				values = append(values, text)
			}
		}
	}
	return values
}

// Allows reports whether a number, or the length of a list, is within the bounds of some version.
func (f Field) Allows(n float64) bool {
	return f.schemas == nil || slices.ContainsFunc(f.schemas, func(s *schema.Structural) bool {
		v := s.ValueValidation
		if v == nil {
			return true
		}
		isLow := v.Minimum != nil && (n < *v.Minimum || (n == *v.Minimum && v.ExclusiveMinimum))
		isHigh := v.Maximum != nil && (n > *v.Maximum || (n == *v.Maximum && v.ExclusiveMaximum))
		isShort, isLong := v.MinItems != nil && n < float64(*v.MinItems), v.MaxItems != nil && n > float64(*v.MaxItems)
		isListed := v.Enum == nil || slices.Contains(numbersIn(v.Enum), n)
		return !isLow && !isHigh && !isShort && !isLong && isListed
	})
}

// Edges returns the numbers that its enum lists or that lie at its bounds.
// If it allows any whole number, it allows 1 or one of these.
func (f Field) Edges() []float64 {
	var edges []float64
	for _, s := range f.schemas {
		v := s.ValueValidation
		if v == nil {
			continue
		}
		edges = append(edges, numbersIn(v.Enum)...)
		if v.Minimum != nil {
			edges = append(edges, math.Ceil(*v.Minimum), math.Ceil(*v.Minimum)+1)
		}
		if v.Maximum != nil {
			edges = append(edges, math.Floor(*v.Maximum), math.Floor(*v.Maximum)-1)
		}
	}
	return edges
}

func numbersIn(enum []schema.JSON) []float64 {
	var numbers []float64
	for _, value := range enum {
		switch n := value.Object.(type) {
		case int64:
			numbers = append(numbers, float64(n))
		case float64:
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// Default returns what the API server puts in a field that is left out, or nil.
func (f Field) Default() any {
	for _, s := range f.schemas {
		if s.Default.Object != nil {
			return s.Default.Object
		}
	}
	return nil
}

// MayInsistOn reports whether an object may be bound to have a key: in each version
// that has it, it is required, has a default, or is named by a validation rule.
func (f Field) MayInsistOn(key string) bool {
	insists := false
	for _, s := range f.schemas {
		inner := stepInto(s, key)
		if inner == nil {
			continue
		}
		isTested := func(rule v1.ValidationRule) bool { return strings.Contains(rule.Rule, "has(self."+key+")") }
		insists = inner.Default.Object != nil || requires(s.ValueValidation, key) || slices.ContainsFunc(s.XValidations, isTested)
		if !insists {
			return false
		}
	}
	return insists
}

func requires(v *schema.ValueValidation, key string) bool {
	if v == nil {
		return false
	}
	return slices.Contains(v.Required, key) || slices.ContainsFunc(slices.Concat(v.AllOf, v.AnyOf, v.OneOf),
		func(nested schema.NestedValueValidation) bool { return requires(&nested.ValueValidation, key) })
}

var (
	failure  = regexp.MustCompile(`(?i)(failed|failure|error)$|^(errored|degraded|stalled|invalid)$`)
	negation = regexp.MustCompile(`^(Not?[A-Z]|(?i:not?_))`)
)

// IsFailure reports whether a phase, or the type of a condition, speaks of a failure.
func IsFailure(word string) bool { return failure.MatchString(word) && !negation.MatchString(word) }
