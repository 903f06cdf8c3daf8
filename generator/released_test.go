package generator_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

// The folders testdata/v1 and testdata/v2 have rule files of each format version, and
// the scripts and the merged files that its release wrote. Never change them.

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

func TestReleasedRulesGiveTheSameAnswers(t *testing.T) {
	objects := damagedFixtures(t)
	for folder, count := range map[string]int{"testdata/v1": 6, "testdata/v2": 12} {
		bundle, kinds, err := generator.Load(generator.Selection{Rules: []string{folder + "/rules"}})
		require.NoError(t, err)
		require.Len(t, kinds, count)

		for _, gk := range kinds {
			then, err := lua.Compile(string(readFile(t, folder, "scripts", string(gk), "health.lua")), lua.Options{})
			require.NoError(t, err)
			now, err := lua.Compile(bundle.Customizations()[gk].Health, lua.Options{})
			require.NoError(t, err)
			for _, obj := range objects {
				want, err := then.Eval(obj)
				require.NoError(t, err)
				got, err := now.Eval(obj)
				require.NoError(t, err)
				// Those releases let one such item spoil a filter, and so missed a failure or its cause.
				if hasUnreadableCondition(obj) && want.Status != health.Healthy && (got.Status == want.Status || got.Status == health.Degraded) {
					continue
				}
				require.Equal(t, want, got, "%s of %s on %v", gk, folder, obj)
			}
		}
	}
}

func hasUnreadableCondition(obj map[string]any) bool {
	status, _ := obj["status"].(map[string]any)
	conditions, _ := status["conditions"].([]any)
	return slices.ContainsFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == nil || condition["status"] == nil
	})
}

// damagedFixtures returns fixtures of several kinds, whole and with each field of
// their status taken away or given another type.
func damagedFixtures(t *testing.T) []map[string]any {
	var objects []map[string]any
	for _, folder := range []string{"../testcases/batch/*", "../testcases/argoproj.io/*", "../examples/checks/*/*"} {
		paths, err := filepath.Glob(folder + "/testdata/*.yaml")
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			var obj map[string]any
			require.NoError(t, yaml.Unmarshal(readFile(t, path), &obj))
			objects = append(objects, obj)
			for _, status := range damaged(obj["status"]) {
				changed := maps.Clone(obj)
				changed["status"] = status
				objects = append(objects, changed)
			}
		}
	}
	return objects
}

func damaged(value any) []any {
	versions := []any{nil, "True", 1.0, []any{false}}
	switch v := value.(type) {
	case map[string]any:
		for key, field := range v {
			for _, version := range damaged(field) {
				changed := maps.Clone(v)
				changed[key] = version
				versions = append(versions, changed)
			}
		}
	case []any:
		for i, item := range v {
			for _, version := range damaged(item) {
				changed := slices.Clone(v)
				changed[i] = version
				versions = append(versions, changed)
			}
		}
	}
	return versions
}

func TestAReleasedMergeIsUpdatedWithoutForce(t *testing.T) {
	bundle, _, err := generator.Load(generator.Selection{Rules: []string{"testdata/v1/rules/database.yaml"}})
	require.NoError(t, err)
	released := readFile(t, "testdata/v1/values.yaml")

	merged, err := bundle.Merge("values.yaml", released)
	require.NoError(t, err)
	assert.Empty(t, merged.Replaced)
	assert.NotEqual(t, string(released), string(merged.Content))

	again, err := bundle.Merge("values.yaml", merged.Content)
	require.NoError(t, err)
	assert.Equal(t, string(merged.Content), string(again.Content))
}

// Each file in testdata/v1/merged was merged with the rules there, which keep the built-in list for Jobs.
func TestAReleasedMergeIsRemoved(t *testing.T) {
	const folder = "testdata/v1/merged"
	bundle, _, err := generator.Load(generator.Selection{Rules: []string{folder + "/rules.yaml"}})
	require.NoError(t, err)
	for name, doubtful := range map[string][]string{
		"configmap": nil,
		"blob":      nil,
		"own-list":  {ttl},
		"forced":    {ttl},
		"operator":  {"/spec/size", ttl},
	} {
		t.Run(name, func(t *testing.T) {
			released := readFile(t, folder, name+".merged.yaml")
			removed, err := bundle.Remove(name, released)
			require.NoError(t, err)
			var named []string
			for _, leftover := range removed.Doubtful {
				named = append(named, leftover.Item)
				assert.Contains(t, string(removed.Content), leftover.Item)
			}
			assert.Equal(t, doubtful, named)
			assert.NotContains(t, string(removed.Content), "hookhealth")
			// The operator's lists stay, and a script that --force replaced is lost.
			if name != "operator" && name != "forced" {
				assert.Equal(t, string(readFile(t, folder, name+".yaml")), string(removed.Content))
			}

			// An update on the way must not lose track of what is ours.
			updated, err := bundle.Merge(name, released)
			require.NoError(t, err)
			later, err := bundleOf(t).Remove(name, updated.Content)
			require.NoError(t, err)
			assert.Equal(t, string(removed.Content), string(later.Content))
		})
	}
}

func TestAReleasedListOfADeletedRuleIsKeptAndNamed(t *testing.T) {
	pruned, err := builtin(t).Prune("cm.yaml", readFile(t, "testdata/v1/merged/configmap.merged.yaml"))
	require.NoError(t, err)
	left := load(t, pruned.Content)
	require.Len(t, pruned.Doubtful, 2)
	for _, leftover := range pruned.Doubtful {
		assert.Empty(t, left[leftover.Kind].Health)
		assert.Equal(t, []string{leftover.Item}, left[leftover.Kind].IgnoreDifferences.JSONPointers)
	}
}

// Each folder in testdata/releases has what the commit of that name merged into empty
// Helm values: shipped.yaml with --include for each optional check that it had, and
// own.yaml with --rules for testdata/releases/job.yaml. Never change them.
func TestOnlyTheUsersOwnCheckOfAReleaseNeedsForce(t *testing.T) {
	everything, err := generator.NewBundle(slices.Concat(health.Builtin(), health.Optional()))
	require.NoError(t, err)
	withRules, _, err := generator.Load(generator.Selection{Rules: []string{"testdata/releases/job.yaml"}})
	require.NoError(t, err)

	for _, release := range []string{"72f96f0", "3252260"} {
		t.Run(release, func(t *testing.T) {
			shipped := string(readFile(t, "testdata/releases", release, "shipped.yaml"))
			assert.Empty(t, merge(t, everything, shipped).Replaced)

			own := string(readFile(t, "testdata/releases", release, "own.yaml"))
			assert.Empty(t, merge(t, withRules, own).Replaced)
			replaced := merge(t, everything, own).Replaced
			require.Len(t, replaced, 1)
			assert.Equal(t, health.GroupKind("batch/Job"), replaced[0].Kind)
			assert.True(t, replaced[0].Compiled)
		})
	}
}
