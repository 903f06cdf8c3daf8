package generator_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
)

const (
	jobRules   = "{group: batch, kind: Job, rules: [{status: Missing}]}"
	queueRules = "{group: a.com, kind: Queue, rules: [{status: Healthy}]}"
)

// inFolder moves the test into a new folder that holds files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func TestLoadGivesTheBuiltinChecksByDefault(t *testing.T) {
	bundle, own, err := generator.Load(generator.Selection{})
	require.NoError(t, err)
	assert.Empty(t, own)
	assert.Equal(t, builtin(t).Customizations(), bundle.Customizations())
}

func TestLoadIncludesAndExcludes(t *testing.T) {
	bundle, _, err := generator.Load(generator.Selection{
		Include: []string{"Application"},
		Exclude: []string{"batch/Job", "Job", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"},
	})
	require.NoError(t, err)
	want := []health.GroupKind{"ServiceAccount", "argoproj.io/Application", "argoproj.io/Workflow"}
	assert.Equal(t, want, slices.Sorted(maps.Keys(bundle.Customizations())))
}

func TestLoadRefusesAnUnknownKind(t *testing.T) {
	var unknown *generator.UnknownKindError

	_, _, err := generator.Load(generator.Selection{Exclude: []string{"Jobs"}})
	require.ErrorAs(t, err, &unknown)
	assert.True(t, unknown.Excluded)
	require.ErrorContains(t, err, `unknown kind "Jobs"; did you mean Job?`)

	_, _, err = generator.Load(generator.Selection{Include: []string{"Job"}})
	require.ErrorAs(t, err, &unknown)
	assert.False(t, unknown.Excluded)
	require.ErrorContains(t, err, `unknown kind "Job"; use one of Application, Backup, `)
}

func TestLoadNeedsOneCheck(t *testing.T) {
	var s generator.Selection
	for _, check := range health.Builtin() {
		s.Exclude = append(s.Exclude, string(check.GroupKind))
	}
	_, _, err := generator.Load(s)
	require.ErrorIs(t, err, generator.ErrNoChecks)

	s.Rules = []string{"-"}
	s.Stdin = strings.NewReader(queueRules)
	bundle, own, err := generator.Load(s)
	require.NoError(t, err)
	assert.Equal(t, []health.GroupKind{"a.com/Queue"}, own)
	assert.Len(t, bundle.Customizations(), 1)
}

func TestLoadReadsEachRuleFileOnce(t *testing.T) {
	const broken = "{"
	inFolder(t, map[string]string{
		"rules/job.yaml":            jobRules,
		"rules/more/queue.yml":      queueRules,
		"rules/README.md":           broken,
		"rules/health_test.yaml":    broken,
		"rules/testdata/ready.yaml": broken,
		"rules/.git/config.yaml":    broken,
		"copy.txt":                  jobRules,
	})
	bundle, own, err := generator.Load(generator.Selection{Rules: []string{"rules", "./rules/job.yaml", "copy.txt"}})
	require.NoError(t, err)
	assert.Equal(t, []health.GroupKind{"batch/Job", "a.com/Queue", "batch/Job"}, own)

	job := bundle.Customizations()["batch/Job"]
	assert.Contains(t, job.Health, `status = "Missing"`, "the user's rules replace the built-in ones")
	assert.Equal(t, []string{ttl}, job.IgnoreDifferences.JSONPointers, "the built-in list stays")
}

func TestLoadRefusesBadRules(t *testing.T) {
	inFolder(t, map[string]string{
		"job.yaml":    jobRules,
		"unlike.yaml": strings.Replace(jobRules, "Missing", "Healthy", 1),
		"shape.yaml":  "kind: Pod",
		"cel.yaml":    "kind: Pod\nrules:\n- {when: nope, status: Healthy}\n- status: Missing",
		"empty/a.txt": "",
	})
	for paths, want := range map[string]string{
		"job.yaml unlike.yaml": "unlike.yaml: a second check for batch/Job, unlike the one in job.yaml",
		"shape.yaml":           "shape.yaml:1:1: a check needs at least one entry under rules",
		"cel.yaml":             `cel.yaml:3:10: unknown variable "nope"`,
		"empty":                "no checks in empty",
		"absent.yaml":          "absent.yaml: ",
	} {
		_, _, err := generator.Load(generator.Selection{Rules: strings.Fields(paths)})
		require.ErrorContains(t, err, want)
	}
}
