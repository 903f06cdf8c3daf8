package settings

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A shape has the fields of a mapping, or of each item of a list. It is empty where any key may stand.
type shape struct {
	fields map[string]shape
	names  []string
	isList bool
	// countsIfEmpty is set if even false or {} says something.
	countsIfEmpty bool
}

// model is the part of an Application that people write.
var model = func() shape {
	s := shapeOf(reflect.TypeFor[argocd.Application]())
	s.names = []string{"metadata", "spec"}
	maps.DeleteFunc(s.fields, func(name string, _ shape) bool { return !slices.Contains(s.names, name) })
	return s
}()

func shapeOf(t reflect.Type) shape {
	s := shape{fields: map[string]shape{}, isList: t.Kind() == reflect.Slice, countsIfEmpty: t.Kind() == reflect.Pointer}
	if s.isList || s.countsIfEmpty {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return s
	}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			s.fields[name] = shapeOf(field.Type)
		} else {
			maps.Copy(s.fields, shapeOf(field.Type).fields)
		}
	}
	s.names = slices.Sorted(maps.Keys(s.fields))
	return s
}

// A slot is a place that the model has for a field, in one manifest. Its node need not exist.
type slot struct {
	*yamlfile.Node
	shape
}

func (s slot) field(name string) slot { return slot{s.Get(name), s.fields[name]} }

// mappings returns the items of a list, and otherwise the slot itself.
func (s slot) mappings() (all []slot) {
	if !s.isList {
		return []slot{s}
	}
	for _, item := range s.Items() {
		all = append(all, slot{item, shape{fields: s.fields, names: s.names}})
	}
	return all
}

// unknown returns the written fields that the model lacks.
func (s slot) unknown() []*yamlfile.Node {
	if len(s.names) == 0 {
		return nil
	}
	return slices.DeleteFunc(s.Fields(), func(field *yamlfile.Node) bool { return slices.Contains(s.names, field.Key()) })
}
