package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// A TypeError is about a field that the API server would refuse.
type TypeError struct {
	// Path leaves out the indexes of lists.
	Path      []string
	Has, Want string
}

func (e TypeError) Error() string {
	return fmt.Sprintf("%s is a %s, and must be a %s", strings.Join(e.Path, "."), e.Has, e.Want)
}

// Convert decodes an unstructured value as the API server would.
func Convert(value, into any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	err = kjson.Unmarshal(encoded, into)
	wrong, isOfType := errors.AsType[*json.UnmarshalTypeError](err)
	if !isOfType {
		return err
	}
	has, _, _ := strings.Cut(wrong.Value, " ")
	words := map[string]string{"object": "map", "array": "list", "struct": "map", "slice": "list", "bool": "boolean"}
	word := func(name string) string {
		if plain, isKnown := words[name]; isKnown {
			return plain
		}
		return name
	}
	want := wrong.Type.Kind()
	if want == reflect.Pointer {
		want = wrong.Type.Elem().Kind()
	}
	// An embedded struct has a name in Go, and none in the manifest.
	path := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(step string) bool { return step == "" || unicode.IsUpper(rune(step[0])) })
	return TypeError{Path: path, Has: word(has), Want: word(want.String())}
}
