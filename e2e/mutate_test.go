package e2e

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/testcases"
)

func TestMutateFindsWhatBruteForceDoes(t *testing.T) {
	want := bruteForce(t, corpus(t))
	require.NotEmpty(t, want)
	assert.Equal(t, want, mutate(t, corpus(t)))
	t.Logf("%d distinct faults", len(want))
}

// Both searches name each fault as "script:line: error", in sorted order.

const badStatus = "bad status"

var statusFault = regexp.MustCompile(`^the (status|result) is .*`)

func mutate(t testing.TB, root string) []string {
	report, err := testcases.Run(testcases.Options{OpenLibs: true, Mutate: true}, root)
	require.NoError(t, err)
	faults := map[string]bool{}
	for _, crash := range report.Crashes {
		faults[fmt.Sprintf("%s: %s", crash.Script, statusFault.ReplaceAllString(crash.Error, badStatus))] = true
	}
	return slices.Sorted(maps.Keys(faults))
}

// bruteForce removes and nulls every field, in the same sandbox and on as many
// cores.
func bruteForce(t testing.TB, root string) []string {
	fixtures := readFixtures(t, root)
	scripts := compileAll(t, fixtures, true)
	search := func(f fixture) (faults []string) {
		script, file := scripts[f.script], scriptOf(root, f.path)
		unchanged, _ := script.Eval(f.obj)
		eachMutant(f.obj, func(mutant any) {
			result, err := script.Eval(mutant.(map[string]any))
			if failure, ok := errors.AsType[*lua.Error](err); ok {
				faults = append(faults, file+failure.Message[len("<string>"):])
			} else if result != unchanged && (result.Status == "" || result.Message == lua.InvalidStatus) {
				faults = append(faults, fmt.Sprintf("%s:%d: %s", file, script.Trace(mutant.(map[string]any)).LastLine, badStatus))
			}
		})
		return faults
	}
	all := slices.Concat(slices.Collect(parallel.Map(slices.Values(fixtures), search))...)
	slices.Sort(all)
	return slices.Compact(all)
}

func scriptOf(root, fixture string) string {
	dir := filepath.Dir(fixture)
	for filepath.Dir(filepath.Dir(dir)) != root {
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, "health.lua")
}

func eachMutant(tree any, visit func(any)) {
	switch v := tree.(type) {
	case map[string]any:
		for key, field := range v {
			with := func(value any) { changed := maps.Clone(v); changed[key] = value; visit(changed) }
			removed := maps.Clone(v)
			delete(removed, key)
			visit(removed)
			with(nil)
			eachMutant(field, with)
		}
	case []any:
		for i, item := range v {
			with := func(value any) { changed := slices.Clone(v); changed[i] = value; visit(changed) }
			visit(slices.Delete(slices.Clone(v), i, i+1))
			with(nil)
			eachMutant(item, with)
		}
	}
}
