package update

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// merge returns the object that the API server is asked to store.
func merge(way Way, from, to, live kube.Fields) kube.Fields {
	switch {
	case way == Replace:
		// That the label is in truth lost is a refusal of its own, which would otherwise be told twice.
		return withGeneratedLabel(to)
	case way == ClientSide && clientType(to) != nil:
		if merged, err := mergeStrategically(from, to, live, live); err == nil {
			return merged
		}
	}
	return mergeFields(from, to, live, clientType(to) != nil)
}

// mergeStrategically makes the patch that kubectl would if it saw some object, and applies it to the live one.
func mergeStrategically(from, to, seen, live kube.Fields) (merged kube.Fields, err error) {
	defer func() {
		// The library trusts each list to have the items that its type says.
		if recover() != nil {
			err = errors.New("a list cannot be merged")
		}
	}()
	var encoded [4][]byte
	for i, obj := range []kube.Fields{from, to, seen, live} {
		if encoded[i], err = json.Marshal(obj); err != nil {
			return nil, err
		}
	}
	meta := strategicpatch.PatchMetaFromStruct{T: clientType(to)}
	patch, err := strategicpatch.CreateThreeWayMergePatch(encoded[0], encoded[1], encoded[2], meta, true)
	if err != nil {
		return nil, err
	}
	patched, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(encoded[3], patch, meta)
	if err != nil {
		return nil, err
	}
	var fields object
	err = kjson.Unmarshal(patched, &fields)
	return fields, err
}

// mergeFields drops what only the old manifest has, and sets what the new one has. A list that has changed
// is replaced, but with byName an item keeps what the server gave to the one of the same name.
func mergeFields(from, to, live kube.Fields, byName bool) object {
	merged := object{}
	maps.Copy(merged, live)
	for name, value := range from {
		if value != nil && to[name] == nil {
			delete(merged, name)
		}
	}
	for name, value := range to {
		switch value := value.(type) {
		case nil:
		case object:
			merged[name] = mergeFields(from.At(name), value, live.At(name), byName)
		case []any:
			switch {
			case reflect.DeepEqual(from[name], value):
			case byName:
				merged[name] = mergeItems(from.List(name), value, live.List(name))
			default:
				merged[name] = value
			}
		default:
			merged[name] = value
		}
	}
	return merged
}

// mergeItems counts on the live list having come from the old one, item by item.
func mergeItems(from []kube.Fields, to []any, live []kube.Fields) []any {
	merged := slices.Clone(to)
	for i, item := range to {
		fields, _ := item.(object)
		name := kube.Fields(fields).Text("name")
		was := slices.IndexFunc(from, func(old kube.Fields) bool { return old.Text("name") == name })
		if name != "" && 0 <= was && was < len(live) {
			merged[i] = mergeFields(from[was], fields, live[was], true)
		}
	}
	return merged
}

// alike returns an object that has at some paths what a model has there.
func alike(obj, model kube.Fields, paths [][]string) kube.Fields {
	fields, _ := alikeAt(object(obj), object(model), paths).(object)
	return fields
}

func alikeAt(value, model any, paths [][]string) any {
	below := map[string][][]string{}
	for _, path := range paths {
		if len(path) == 0 {
			return model
		}
		below[path[0]] = append(below[path[0]], path[1:])
	}
	child := func(step string) any {
		return alikeAt(fieldpath.At(value, []string{step}), fieldpath.At(model, []string{step}), below[step])
	}
	fields, isMap := value.(object)
	items, isList := value.([]any)
	_, isModelMap := model.(object)
	modelItems, isModelList := model.([]any)
	var result any
	switch {
	case len(paths) == 0:
		return value
	case isMap, value == nil && isModelMap:
		changed := object{}
		maps.Copy(changed, fields)
		for step := range below {
			if changed[step] = child(step); changed[step] == nil {
				delete(changed, step)
			}
		}
		result = changed
	case isList, value == nil && isModelList:
		changed := []any{}
		for i := range max(len(items), len(modelItems)) {
			if item := child(strconv.Itoa(i)); item != nil {
				changed = append(changed, item)
			}
		}
		result = changed
	default:
		return value
	}
	// A map or a list is not to be left, or made, for the sake of nothing.
	if isZero(result) && (value == nil || (model == nil && !isZero(value))) {
		return nil
	}
	return result
}
