package crd

import "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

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
