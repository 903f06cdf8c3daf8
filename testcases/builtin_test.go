package testcases_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/testcases"
	"github.com/hookhealth/hookhealth/testcases/healthtest"
)

func everyCheck(t *testing.T) *generator.Bundle {
	t.Helper()
	bundle, err := generator.NewBundle(append(health.Builtin(), health.Optional()...))
	require.NoError(t, err)
	return bundle
}

func TestBuiltinChecks(t *testing.T) {
	report := healthtest.Run(t, testcases.Options{Bundle: everyCheck(t), Mutate: true, Cover: true})
	assert.Empty(t, report.Crashes)
	require.Len(t, report.Coverage, len(health.Builtin())+len(health.Optional()))
	for _, c := range report.Coverage {
		assert.Empty(t, c.Missed, c.Check)
	}
}

func TestTheApplicationCheckIsTheFirstOptionalOne(t *testing.T) {
	assert.Equal(t, health.GroupKind("argoproj.io/Application"), health.Optional()[0].GroupKind)
}

func TestNoShippedCheckNeedsOpenLibs(t *testing.T) {
	for _, check := range append(health.Builtin(), health.Optional()...) {
		assert.False(t, check.OpenLibs, check.GroupKind)
	}
}

func TestBuiltinChecksSurviveAnyOneChange(t *testing.T) {
	bundle := everyCheck(t)
	report, err := testcases.Run(testcases.Options{Bundle: bundle})
	require.NoError(t, err)

	runs := 0
	for _, c := range report.Cases {
		if c.Ignored != nil {
			continue
		}
		script, err := lua.Compile(bundle.Customizations()[c.Check].Health, lua.Options{})
		require.NoError(t, err)
		file, err := yamlfile.Read(c.Input)
		require.NoError(t, err)
		eachChange(file.Roots()[0].Decode(), func(changed any) {
			runs++
			// A message that is not a string would leave the status empty.
			result, err := script.Eval(changed.(map[string]any))
			if err != nil || !result.Status.Valid() || result.Status == health.Unknown {
				t.Fatalf("%s: %v for %v", c.Input, result, changed)
			}
		})
	}
	t.Logf("%d changed objects", runs)
}

var otherValues = []any{nil, true, false, 0.0, 1.5, "", "text", []any{}, []any{"text", 1.0}, map[string]any{}, map[string]any{"key": "text"}}

// eachChange visits the tree with each field removed, and with each other value
// in its place.
func eachChange(tree any, visit func(any)) {
	change := func(old any, with func(any)) {
		for _, other := range otherValues {
			with(other)
		}
		eachChange(old, with)
	}
	switch v := tree.(type) {
	case map[string]any:
		for key, field := range v {
			rest := maps.Clone(v)
			delete(rest, key)
			visit(rest)
			change(field, func(value any) { rest[key] = value; visit(rest) })
		}
	case []any:
		for i, item := range v {
			visit(slices.Delete(slices.Clone(v), i, i+1))
			change(item, func(value any) { visit(slices.Replace(slices.Clone(v), i, i+1, value)) })
		}
	}
}
