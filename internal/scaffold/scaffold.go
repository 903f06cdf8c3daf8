// Package scaffold makes the files that a new check starts from.
package scaffold

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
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
	group, kind := gk.Split()
	rules := generator.File{
		Path:    path.Join(RulesDir, string(gk)+".yaml"),
		Content: []byte(strings.NewReplacer("GROUP", strconv.Quote(group), "KIND", kind).Replace(rulesTemplate)),
	}
	script, err := compile(rules)
	if err != nil {
		return nil, err
	}
	fixtures := examples(gk)
	if len(objects) > 0 {
		fixtures = byName(objects)
	}

	files, dir := []generator.File{rules}, path.Join(ChecksDir, string(gk))
	var tests yamlfile.List
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		content, err := yaml.Marshal(fixtures[name])
		if err != nil {
			return nil, err
		}
		result, err := script.Eval(fixtures[name])
		if err != nil {
			return nil, err
		}
		input := "testdata/" + name + ".yaml"
		files = append(files, generator.File{Path: path.Join(dir, input), Content: content})
		tests = append(tests, yamlfile.Map{
			{Key: "inputPath", Value: yamlfile.String(input)},
			{Key: "healthStatus", Value: yamlfile.Map{
				{Key: "status", Value: yamlfile.String(result.Status)}, {Key: "message", Value: yamlfile.String(result.Message)},
			}},
		})
	}
	index := yamlfile.Format(yamlfile.Map{{Key: "tests", Value: tests}})
	return append(files, generator.File{Path: path.Join(dir, "health_test.yaml"), Content: []byte(index)}), nil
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

var unsafeInName = regexp.MustCompile(`[^a-z0-9-]+`)

// byName drops the metadata that is only noise in a fixture.
func byName(objects []map[string]any) map[string]map[string]any {
	fixtures := map[string]map[string]any{}
	for _, obj := range objects {
		metadata, _ := obj["metadata"].(map[string]any)
		annotations, _ := metadata["annotations"].(map[string]any)
		delete(metadata, "managedFields")
		delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")

		written, _ := metadata["name"].(string)
		base := cmp.Or(unsafeInName.ReplaceAllString(strings.ToLower(written), "-"), "object")
		name := base
		for n := 2; fixtures[name] != nil; n++ {
			name = fmt.Sprint(base, "-", n)
		}
		fixtures[name] = obj
	}
	return fixtures
}

func examples(gk health.GroupKind) map[string]map[string]any {
	type fields = map[string]any
	group, kind := gk.Split()
	object := func(observed int, conditions ...any) fields {
		obj := fields{"apiVersion": path.Join(group, "v1"), "kind": kind, "metadata": fields{"name": "example", "generation": 2}}
		if conditions != nil {
			obj["status"] = fields{"observedGeneration": observed, "conditions": conditions}
		}
		return obj
	}
	ready := fields{"type": "Ready", "status": "True", "message": "Up to date"}
	return map[string]map[string]any{
		"new":     object(0),
		"changed": object(1, ready),
		"ready":   object(2, ready),
		"failed":  object(2, fields{"type": "Ready", "status": "False"}, fields{"type": "Stalled", "status": "True", "message": "Out of quota"}),
	}
}
