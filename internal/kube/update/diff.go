package update

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// differences returns what Argo CD's comparison in some way shows. Next is the server's answer to a dry run.
func differences(u Update, from, to, live, next kube.Fields, isRefused bool) [][]string {
	if u.Way != ServerSide {
		next = alike(predict(u.Way, from, to, live), live, u.Untouched)
	}
	to = withoutStringData(to)
	return slices.DeleteFunc(fieldpath.Differences(object(live), object(next)), func(path []string) bool {
		return path[0] == "apiVersion" || (u.Way == ServerSide && !isRefused && isReset(to, next, path))
	})
}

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

// keyedLists are those of whose items a manager owns only the fields that it sets.
var keyedLists = []string{"containers", "initContainers", "volumes", "webhooks"}

// isReset reports whether a field has only gone back to its default. Argo CD's server-side diff
// takes that for a webhook's doing, since no manager owns the value, and does not show it.
func isReset(to, next kube.Fields, path []string) bool {
	if fieldpath.At(object(to), path) != nil || fieldpath.At(object(next), path) == nil {
		return false
	}
	isTargetPort := health.GroupKindOf(to) == service && path[len(path)-1] == "targetPort"
	for i := range path {
		if fieldpath.IsIndex(next, path, i) && !slices.Contains(keyedLists, path[i-1]) && !isTargetPort {
			return false
		}
	}
	return true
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
