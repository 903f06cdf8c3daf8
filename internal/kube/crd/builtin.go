package crd

import (
	"encoding/json"
	"reflect"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// OfBuiltin returns a whole object of one of Kubernetes' own kinds, as far as its Go types
// show it: the types of the status's fields, and which of them are always there. It allows
// any other field, since a cluster may be of a later release.
func OfBuiltin(gk health.GroupKind) Field {
	var root Field
	for _, goType := range kinds.GoTypes(gk) {
		s := anyResource
		if status, ok := goType.FieldByName("Status"); ok {
			s.Properties = map[string]schema.Structural{"status": ofGoType(status.Type, maxGoDepth)}
		}
		root.schemas = append(root.schemas, &s)
	}
	return root
}

// maxGoDepth would end a type that holds itself.
const maxGoDepth = 8

func ofGoType(t reflect.Type, depth int) schema.Structural {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return ofGoType(t.Elem(), depth)
	// A time or a quantity has an encoding of its own.
	case depth == 0 || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()):
		return schema.Structural{}
	case kind == reflect.String:
		return ofType(String)
	case kind == reflect.Bool:
		return ofType(Boolean)
	case kind == reflect.Int32 || kind == reflect.Int64:
		return ofType(Number)
	case kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return listOf(ofGoType(t.Elem(), depth-1))
	case kind == reflect.Struct:
		return ofGoStruct(t, depth)
	}
	return schema.Structural{}
}

func ofGoStruct(t reflect.Type, depth int) schema.Structural {
	s := objectOf(map[string]schema.Structural{})
	s.ValueValidation = &schema.ValueValidation{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := ofGoType(field.Type, depth-1)
		s.Properties[name] = inner
		// A nil pointer or list is written as null, which Lua does not see, and a struct is never left out.
		isPlain := inner.Type != "" && inner.Items == nil && field.Type.Kind() != reflect.Pointer
		if isPlain && (options == "" || (options == "omitempty" && inner.Type == string(Object))) {
			s.ValueValidation.Required = append(s.ValueValidation.Required, name)
		}
	}
	return s
}
