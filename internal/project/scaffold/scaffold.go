// Package scaffold makes the files that a new check starts from, and tests for a check
// that exists. Start with [Read], and then call [Files] or [Adopt].
package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// The folders that the files go in.
const (
	RulesDir  = "rules"
	ChecksDir = "checks"
)

// Files returns a rule file, and fixtures that it passes: the given objects, or else some
// made-up ones. The notes say what the kind's CRD left open.
func Files(gk health.GroupKind, in Input) (files []generator.File, notes []string, err error) {
	signs, err := readSigns(gk, in.CRDs)
	if err != nil {
		return nil, nil, err
	}
	files, err = signs.files(gk, in.Objects)
	if len(in.CRDs) == 0 {
		return files, nil, err
	}
	return files, slices.Concat(signs.guesses, signs.gaps()), err
}

func (s signs) files(gk health.GroupKind, objects []map[string]any) ([]generator.File, error) {
	rules, err := s.ruleFile(gk)
	if err != nil {
		return nil, err
	}
	script, err := compile(rules)
	if err != nil {
		return nil, err
	}
	fixtures := s.examples()
	if len(objects) > 0 {
		fixtures = byName(objects)
	}

	tests := suite{gk: gk}
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		f, err := newFixture(fixtures[name], script)
		if err != nil {
			return nil, err
		}
		answer, err := script.Eval(f.obj)
		if err != nil {
			return nil, err
		}
		tests.expect(tests.save(name, f), answer)
	}
	return append([]generator.File{rules}, tests.files()...), nil
}

func compile(rules generator.File) (*lua.Script, error) {
	checks, err := health.Parse(rules.Path, rules.Content)
	if err != nil {
		return nil, err
	}
	source, err := generator.Compile(checks[0])
	if err != nil {
		return nil, err
	}
	return lua.Compile(source, lua.Options{})
}

// Input is what a user piped in.
type Input struct {
	// Objects are those of the kind, which are to become fixtures.
	Objects []map[string]any
	// CRDs has only that of the kind, if it is there.
	CRDs crd.Set
	// Others counts the rest by their kinds.
	Others map[health.GroupKind]int
}

// Read sorts the objects of a stream by what they are to a kind, and refuses them if none is of
// any use. It drops long metadata that no check reads.
func Read(stream kube.Path, gk health.GroupKind) (Input, error) {
	in := Input{CRDs: crd.Set{}, Others: map[health.GroupKind]int{}}
	var kinds []health.GroupKind
	decode := func(o kube.Object) map[string]any {
		return withExactIntegers(o.Unstructured(), o.Node).(map[string]any)
	}
	for outcome := range kube.Map(stream.Files, decode) {
		if outcome.Err != nil {
			return Input{}, outcome.Err
		}
		for _, obj := range outcome.Results {
			kind := health.GroupKindOf(obj)
			definition, isCRD := crd.Read(obj)
			switch {
			case kind == gk:
				dropNoise(obj)
				in.Objects = append(in.Objects, obj)
			case isCRD && definition.GroupKind == gk:
				in.CRDs.Add(definition)
			default:
				in.Others[kind]++
				kinds = append(kinds, cmp.Or(definition.GroupKind, kind))
			}
		}
	}
	if len(in.Objects)+len(in.CRDs) == 0 && kinds != nil {
		return Input{}, fmt.Errorf("%s has no object of kind %s and no CRD for it; the nearest kind there is %s",
			stream.Name, gk, suggest.Nearest(gk, kinds))
	}
	return in, nil
}

func dropNoise(obj kube.Fields) {
	delete(obj.At("metadata", "annotations"), "kubectl.kubernetes.io/last-applied-configuration")
	delete(obj.At("metadata"), "managedFields")
}

// withExactIntegers takes the integers that a float64 would round from the node that it was decoded from.
func withExactIntegers(value any, written *yamlfile.Node) any {
	switch value := value.(type) {
	case map[string]any:
		for _, node := range written.Fields() {
			if field, ok := value[node.Key()]; ok {
				value[node.Key()] = withExactIntegers(field, node)
			}
		}
	case []any:
		items := written.Items()
		for i := range min(len(value), len(items)) {
			value[i] = withExactIntegers(value[i], items[i])
		}
	case float64:
		if math.Abs(value) < 1<<53 {
			break
		}
		if exact, err := strconv.ParseInt(written.Text(), 0, 64); err == nil {
			return exact
		}
		if exact, err := strconv.ParseUint(written.Text(), 0, 64); err == nil {
			return exact
		}
	}
	return value
}
