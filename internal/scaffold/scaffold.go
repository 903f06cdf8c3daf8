// Package scaffold makes the files that a new check starts from, and tests for a check
// that exists. Start with [ReadObjects], and then call [Files] or [Adopt].
package scaffold

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

// The folders that the files go in.
const (
	RulesDir  = "rules"
	ChecksDir = "checks"
)

//go:embed rules.yaml
var rulesTemplate string

// Files returns a rule file, and fixtures that it passes: the given objects, or
// else some made-up ones.
func Files(gk health.GroupKind, objects []map[string]any) ([]generator.File, error) {
	rules := ruleFile(gk)
	script, err := compile(rules)
	if err != nil {
		return nil, err
	}
	fixtures := examples(gk)
	if len(objects) > 0 {
		fixtures = byName(objects)
	}

	s := suite{gk: gk}
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		f, err := newFixture(fixtures[name], script)
		if err != nil {
			return nil, err
		}
		answer, err := script.Answer(f.obj)
		if err != nil {
			return nil, err
		}
		s.expect(s.save(name, f), answer)
	}
	return append([]generator.File{rules}, s.files()...), nil
}

func ruleFile(gk health.GroupKind) generator.File {
	group, kind := gk.Split()
	content := strings.NewReplacer("GROUP", strconv.Quote(group), "KIND", kind).Replace(rulesTemplate)
	return generator.File{Path: path.Join(RulesDir, string(gk)+".yaml"), Content: []byte(content)}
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
