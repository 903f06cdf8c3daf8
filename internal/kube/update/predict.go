package update

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// predict returns what Argo CD expects of an update when it does not ask the server.
// It knows the defaults of the kinds that have Go types, and nothing else that the server does.
func predict(way Way, from, to, live kube.Fields) kube.Fields {
	isTyped := clientType(to) != nil
	if isTyped {
		from, to = withoutStringData(from), read(withoutStringData(to), asWritten)
	}
	if way == Replace {
		// Only an apply records its manifest in the object. Without that, Argo CD cannot see that a field is dropped.
		from = to
	}
	if !isTyped {
		return mergeFields(within(object(live), object(from)).(object), to, live, false)
	}
	seen := live
	if path := at("spec.volumeClaimTemplates"); health.GroupKindOf(to) == statefulSet && from.Get(path...) != nil {
		// Argo CD hides what the server has added to these, so that they match for as long as they are not edited.
		seen = fieldpath.With(live, path, within(live.Get(path...), from.Get(path...)))
	}
	merged, err := mergeStrategically(from, to, seen, live)
	if err != nil {
		merged = mergeFields(from, to, live, true)
	}
	return read(merged, asDefaulted)
}

// within returns a value with only the fields that a model has too.
func within(value, model any) any {
	switch value := value.(type) {
	case object:
		written, _ := model.(object)
		fields := object{}
		for name, field := range value {
			if inner, isWritten := written[name]; isWritten {
				fields[name] = within(field, inner)
			}
		}
		return fields
	case []any:
		written, _ := model.([]any)
		items := slices.Clone(value)
		for i := range min(len(value), len(written)) {
			items[i] = within(value[i], written[i])
		}
		return items
	}
	return value
}
