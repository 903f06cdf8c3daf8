package update

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// trim returns a copy of the part of a manifest that is compared.
func trim(manifest kube.Fields) kube.Fields {
	obj := plain(map[string]any(manifest)).(map[string]any)
	written := kube.Fields(obj).At("metadata")
	delete(written.At("annotations"), corev1.LastAppliedConfigAnnotation)
	if health.GroupKindOf(obj) == "Namespace" {
		// The server sets this, whatever the manifest says.
		delete(written.At("labels"), corev1.LabelMetadataName)
	}
	metadata := map[string]any{}
	for _, name := range []string{"labels", "annotations", "finalizers"} {
		if !isZero(written[name]) {
			metadata[name] = written[name]
		}
	}
	obj["metadata"] = metadata
	delete(obj, "status")
	return obj
}

// plain returns a copy of a value in which each whole number is an int64.
func plain(value any) any {
	switch value := value.(type) {
	case nil, string, bool:
		return value
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = plain(field)
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return items
	}
	if number, isWhole := kube.WholeNumber(value); isWhole {
		return number
	}
	if _, isFloat := value.(float64); isFloat {
		return value
	}
	return fmt.Sprint(value)
}

func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || reflect.ValueOf(value).IsZero()
}

// clientType returns the Go type by which kubectl and Argo CD patch an object, or nil.
func clientType(obj kube.Fields) reflect.Type {
	typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(obj.Text("apiVersion"), obj.Text("kind")))
	if err != nil {
		return nil
	}
	return reflect.TypeOf(typed).Elem()
}

// serverType returns the Go type in which the API server holds an object, or nil.
func serverType(obj kube.Fields) reflect.Type {
	if health.GroupKindOf(obj) == definition {
		return reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]()
	}
	return clientType(obj)
}

// A reading is how far an object is taken through its Go type. Each does what those before it do.
type reading int

const (
	// asWritten drops the zeros that Go cannot tell from absent fields, and spells quantities as Go prints them.
	asWritten reading = iota
	// asDefaulted fills in defaults.
	asDefaulted
	// asStored drops unknown fields, and adds the empty structs that Go always prints.
	asStored
	// asCompared spells equal quantities alike.
	asCompared
)

// read returns a copy of an object of a built-in kind, and any other as it is. It follows the Go type
// rather than decode into it, so that one mistyped value does not make all the rest look changed.
func read(obj kube.Fields, r reading) kube.Fields {
	goType := serverType(obj)
	if goType == nil {
		return obj
	}
	fields := r.structure(obj, goType)
	delete(fields, "status")
	return fields
}

func (r reading) value(value any, t reflect.Type) any {
	fields, isMap := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case t.Kind() == reflect.Pointer:
		return r.value(value, t.Elem())
	case t == reflect.TypeFor[resource.Quantity]():
		return r.quantity(value)
	case t == reflect.TypeFor[[]byte]():
		return canonicalBase64(value)
	case t.Kind() == reflect.String && value == nil:
		return ""
	case isMap && isStruct(t):
		return r.structure(fields, t)
	case isMap && t.Kind() == reflect.Map:
		all := make(map[string]any, len(fields))
		for key, field := range fields {
			all[key] = r.value(field, t.Elem())
		}
		return all
	case isList && t.Kind() == reflect.Slice:
		all := make([]any, len(items))
		for i, item := range items {
			all[i] = r.value(item, t.Elem())
		}
		return all
	}
	return plain(value)
}

// isStruct reports false for a struct with an encoding of its own, such as a time.
func isStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func (r reading) structure(written map[string]any, t reflect.Type) map[string]any {
	fields := map[string]any{}
	if r < asStored {
		maps.Copy(fields, written)
	}
	r.readInto(fields, written, t)
	return fields
}

func (r reading) readInto(fields, written map[string]any, t reflect.Type) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			r.readInto(fields, written, field.Type)
			continue
		}
		delete(fields, name)
		value, isWritten := written[name]
		switch {
		case value == nil && isStruct(field.Type):
			if inner := r.structure(nil, field.Type); isWritten || len(inner) > 0 || r >= asStored {
				fields[name] = inner
			}
		case value == nil:
		case !isZero(value), field.Type.Kind() == reflect.Pointer, isStruct(field.Type):
			fields[name] = r.value(value, field.Type)
		}
	}
	if r >= asDefaulted {
		setDefaults(fields, t.Name())
	}
}

func (r reading) quantity(value any) any {
	q, ok := parseQuantity(value)
	switch {
	case value == nil:
		return "0"
	case !ok:
		return plain(value)
	case r < asCompared:
		return q.String()
	}
	decimal := resource.NewDecimalQuantity(*q.AsDec(), resource.DecimalSI).String()
	if binary := resource.NewDecimalQuantity(*q.AsDec(), resource.BinarySI).String(); len(binary) < len(decimal) {
		return binary
	}
	return decimal
}

// hugeExponent matches a quantity that would take minutes to work out.
var hugeExponent = regexp.MustCompile(`[eE][+-]?\d{3}`)

func parseQuantity(value any) (resource.Quantity, bool) {
	text := strings.TrimSpace(fmt.Sprint(value))
	if hugeExponent.MatchString(text) {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

func canonicalBase64(value any) any {
	text, isText := value.(string)
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && (isText || value == nil) {
		return base64.StdEncoding.EncodeToString(decoded)
	}
	return plain(value)
}
