// Package crd says which fields the objects of a custom kind can have, from the
// kind's CustomResourceDefinition.
//
// [Read] each one into a [Set], and walk down from the [Field] that [Set.Root] gives.
// [Set.Versions] gives the defaults and the rules about updates. The package validates nothing else.
package crd

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// Kind is that of what [Read] takes.
const Kind = "CustomResourceDefinition"

// A Definition is one CRD.
type Definition struct {
	GroupKind health.GroupKind
	// Version is the one that its objects are stored in.
	Version         string
	IsClusterScoped bool
	// served are parsed only if they are asked for, since most CRDs have no check.
	served func() ([]Version, error)
}

// Read returns false for any other object, and for a CRD that names no kind, as a patch may.
func Read(obj kube.Fields) (Definition, bool) {
	spec := obj.At("spec")
	group, kind := spec.Text("group"), spec.Text("names", "kind")
	if health.GroupKindOf(obj) != v1.GroupName+"/"+Kind || group == "" || kind == "" {
		return Definition{}, false
	}
	d := Definition{GroupKind: health.GroupKind(group + "/" + kind), Version: "v1", IsClusterScoped: spec.Text("scope") == "Cluster"}
	for _, version := range spec.List("versions") {
		if name, ok := version["name"].(string); ok && version["storage"] == true {
			d.Version = name
		}
	}
	encoded, err := json.Marshal(spec)
	if obj["apiVersion"] != v1.SchemeGroupVersion.String() {
		err = fmt.Errorf("it is of %v, and Kubernetes serves only %s", obj["apiVersion"], v1.SchemeGroupVersion)
	}
	d.served = sync.OnceValues(func() ([]Version, error) {
		if err != nil {
			return nil, err
		}
		return servedVersions(encoded)
	})
	return d, true
}

func servedVersions(encoded []byte) ([]Version, error) {
	var spec v1.CustomResourceDefinitionSpec
	if err := json.Unmarshal(encoded, &spec); err != nil {
		return nil, err
	}
	hasWebhook := spec.Conversion != nil && spec.Conversion.Strategy == v1.WebhookConverter
	var served []Version
	for _, version := range spec.Versions {
		if !version.Served {
			continue
		}
		s, err := structural(version.Schema)
		if err != nil {
			return nil, fmt.Errorf("version %s: %w", version.Name, err)
		}
		s.XEmbeddedResource = true
		s.XPreserveUnknownFields = s.XPreserveUnknownFields || spec.PreserveUnknownFields
		served = append(served, newVersion(version.Name, s, hasWebhook))
	}
	return served, nil
}

func structural(validation *v1.CustomResourceValidation) (*schema.Structural, error) {
	if validation == nil || validation.OpenAPIV3Schema == nil {
		return new(anyResource), nil
	}
	var props apiextensions.JSONSchemaProps
	if err := v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(validation.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}
	return schema.NewStructural(&props)
}

// A Set has the CRDs of some input. A kind can have several, as in two overlays, and
// then has the fields of all.
type Set map[health.GroupKind][]Definition

// Add adds a CRD.
func (s Set) Add(d Definition) { s[d.GroupKind] = append(s[d.GroupKind], d) }

// Kinds returns the kinds that have a CRD, in order.
func (s Set) Kinds() []health.GroupKind { return slices.Sorted(maps.Keys(s)) }

// Root returns a whole object of a kind. If the kind has no CRD, or one that cannot be
// read, the object may have any field.
func (s Set) Root(gk health.GroupKind) (Field, error) {
	unknown := Field{schemas: []*schema.Structural{&anyResource}}
	var root Field
	for _, d := range s[gk] {
		served, err := d.served()
		if err != nil {
			return unknown, err
		}
		for _, version := range served {
			root.schemas = append(root.schemas, version.schema)
		}
	}
	if root.schemas == nil {
		return unknown, nil
	}
	return root, nil
}

// This file has the schemas that no CRD spells out.

func ofType(t Type) schema.Structural {
	return schema.Structural{Generic: schema.Generic{Type: string(t)}}
}

func listOf(item schema.Structural) schema.Structural {
	s := ofType(Array)
	s.Items = &item
	return s
}

func objectOf(properties map[string]schema.Structural) schema.Structural {
	s := ofType(Object)
	s.Properties = properties
	return s
}

var (
	anyObject = schema.Structural{
		Generic: schema.Generic{Type: string(Object)}, Extensions: schema.Extensions{XPreserveUnknownFields: true},
	}
	anyResource = schema.Structural{
		Generic: anyObject.Generic, Extensions: schema.Extensions{XPreserveUnknownFields: true, XEmbeddedResource: true},
	}
	stringMap = schema.Structural{
		Generic: anyObject.Generic, AdditionalProperties: &schema.StructuralOrBool{Structural: new(ofType(String))},
	}

	// resourceFields are those of every object, which a CRD need not spell out.
	resourceFields = map[string]schema.Structural{
		"apiVersion": ofType(String),
		"kind":       ofType(String),
		"metadata": objectOf(map[string]schema.Structural{
			"name": ofType(String), "generateName": ofType(String), "namespace": ofType(String), "selfLink": ofType(String),
			"uid": ofType(String), "resourceVersion": ofType(String), "generation": ofType(Number),
			"creationTimestamp": ofType(String), "deletionTimestamp": ofType(String), "deletionGracePeriodSeconds": ofType(Number),
			"labels": stringMap, "annotations": stringMap, "finalizers": listOf(ofType(String)),
			"ownerReferences": listOf(anyObject), "managedFields": listOf(anyObject),
		}),
	}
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
