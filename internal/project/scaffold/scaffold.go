// Package scaffold makes the files that a new check starts from, and tests for a check
// that exists. Start with [Read], and then call [Files] or [Adopt].
package scaffold

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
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
