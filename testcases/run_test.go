package testcases_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/testcases"
)

const (
	script   = "a.com/Queue/health.lua"
	testFile = "a.com/Queue/health_test.yaml"
	fixture  = "a.com/Queue/ready.yaml"

	wantsHealthy = "tests:\n- inputPath: ready.yaml\n  healthStatus:\n    status: Healthy # why\n"
	readyQueue   = `{apiVersion: a.com/v1, kind: Queue, metadata: {name: q, labels: {a.com/tier: gold}},
  status: {conditions: [{type: Ready}]}}`
)

type files map[string]string

func answering(status string) string { return `return {status = "` + status + `"}` }

// inTree moves the test into a new folder that has one test, which wants a Queue
// to be Healthy. The given files are added, or replace that test's.
func inTree(t *testing.T, more files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, set := range []files{{testFile: wantsHealthy, fixture: readyQueue}, more} {
		for name, content := range set {
			require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
			require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}
}

// run returns the report of a tree that has one case.
func run(t *testing.T, options testcases.Options) *testcases.Report {
	t.Helper()
	report, err := testcases.Run(options, ".")
	require.NoError(t, err)
	require.Len(t, report.Cases, 1)
	return report
}

func TestAFailureIsExplained(t *testing.T) {
	passes := answering("Healthy")
	const unmet = "\n got: Healthy \"\"\nfrom: " + script + ":1\nhint: "
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"another answer": {
			files{script: "print('hello')\n" + answering("Degraded")},
			"want: Healthy \"\"\n got: Degraded \"\"\nfrom: " + script + ":2\nprint: hello",
		},
		"a crash": {
			files{script: "\nerror('boom')"},
			"want: Healthy \"\"\n got: Unknown\nerror: " + script + ":2: boom",
		},
		"another password": {
			files{
				script:   `return {status = "Healthy", message = "password=new"}`,
				testFile: wantsHealthy + "    message: password=old\n",
			},
			"got: Healthy \"password=REDACTED\"\nfrom: " + script + ":1\nhint: the messages differ in a credential",
		},
		"a closed library": {files{script: "return string.upper('a')"}, "hint: the script uses a library that is closed"},
		"no script":        {nil, "no script for a.com/Queue, the fixture's own group and kind; put one in " + script},
		"a misnamed folder": {
			files{script: passes, fixture: "{apiVersion: v1, kind: ServiceAccount}"}, "no script for ServiceAccount",
		},
		"no expectation": {
			files{script: passes, testFile: "tests: [{inputPath: ready.yaml}]"}, unmet + "the entry has no healthStatus",
		},
		"a misspelt status": {
			files{script: passes, testFile: "tests: [{inputPath: ready.yaml, healthStatus: {status: Helthy}}]"},
			unmet + `"Helthy" is not a status; did you mean Healthy?`,
		},
		"a misspelt field": {
			files{script: passes, testFile: "tests: [{inputPath: ready.yaml, healthStatus: {staus: Healthy}}]"},
			unmet + `healthStatus has no field "staus"; did you mean status?`,
		},
		"no list":       {files{testFile: "tests: a"}, "want a list under tests"},
		"no entries":    {files{testFile: "tests: []"}, "no tests; add an entry under tests"},
		"no input":      {files{testFile: "tests: [{}]"}, "the entry needs an inputPath"},
		"a bare status": {files{testFile: "tests: [{inputPath: a, healthStatus: Healthy}]"}, "must be a mapping"},
		"no fixture":    {files{testFile: "tests: [{inputPath: absent.yaml}]"}, "a.com/Queue/absent.yaml: "},
		"no object":     {files{fixture: "[a]"}, fixture + ":1: a fixture must be an object"},
		"two objects":   {files{fixture: "kind: A\n---\nkind: B"}, fixture + ":3:1: a second object"},
	} {
		t.Run(name, func(t *testing.T) {
			inTree(t, c.files)
			report := run(t, testcases.Options{})
			assert.Equal(t, 1, report.Failed)
			assert.Contains(t, report.Cases[0].Failure(), c.want)
		})
	}
}

func TestWhichScriptAnswers(t *testing.T) {
	bundle, err := generator.NewBundle([]health.Check{
		{GroupKind: "a.com/Queue", Rules: []health.Rule{{Status: health.Missing}}},
	})
	require.NoError(t, err)
	config := func(status string) string {
		return "kind: ConfigMap\ndata:\n  resource.customizations.health.a.com_Queue: " + answering(status)
	}
	beside := files{script: answering("Healthy"), "cm.yaml": config("Degraded")}

	for name, c := range map[string]struct {
		files   files
		options testcases.Options
		want    health.Status
	}{
		"the bundle":             {nil, testcases.Options{Bundle: bundle}, health.Missing},
		"a file over the bundle": {beside, testcases.Options{Bundle: bundle}, health.Healthy},
		"a preferred kind": {
			beside, testcases.Options{Bundle: bundle, Prefer: []health.GroupKind{"a.com/Queue"}}, health.Missing,
		},
		"a config over a file": {beside, testcases.Options{Config: "cm.yaml"}, health.Degraded},
		"a wildcard folder":    {files{"a.com/_/health.lua": answering("Degraded")}, testcases.Options{}, health.Degraded},
		"the exact folder over a wildcard": {
			files{"_.com/_/health.lua": answering("Degraded"), script: answering("Healthy")}, testcases.Options{}, health.Healthy,
		},
		"the nearest folder": {
			files{"0/" + script: answering("Degraded"), script: answering("Healthy")}, testcases.Options{}, health.Healthy,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inTree(t, c.files)
			assert.Equal(t, c.want, run(t, c.options).Cases[0].Got.Status)
		})
	}
}

func TestUpdate(t *testing.T) {
	for name, c := range map[string]struct {
		script  string
		updated bool
		want    string
	}{
		"another answer": {
			`return {status = "Degraded", message = "Full"}`, true,
			"tests:\n- inputPath: ready.yaml\n  healthStatus:\n    status: Degraded # why\n    message: Full\n",
		},
		"a crash":           {"error('boom')", false, wantsHealthy},
		"an empty status":   {"return nil", false, wantsHealthy},
		"an invalid status": {answering("Fine"), false, wantsHealthy},
	} {
		t.Run(name, func(t *testing.T) {
			inTree(t, files{script: c.script})
			got := run(t, testcases.Options{Update: true}).Cases[0]
			assert.Equal(t, c.updated, got.Updated)
			assert.Equal(t, c.updated, got.OK)
			content, err := os.ReadFile(testFile)
			require.NoError(t, err)
			assert.Equal(t, c.want, string(content))
		})
	}
}

func TestMutateFindsTheSmallestChangeForEachCrash(t *testing.T) {
	inTree(t, files{script: `local name = obj.metadata.name .. ""
local tier = obj.metadata.labels["a.com/tier"] .. ""
if obj.status.conditions[1].type == "Ready" then
  return {status = "Healthy"}
end
return nil`})
	type found struct {
		line      int
		mutation  string
		realistic bool
	}
	var got []found
	for _, crash := range run(t, testcases.Options{Mutate: true}).Crashes {
		got = append(got, found{crash.Script.Line, crash.Mutation, crash.Realistic})
	}
	assert.Subset(t, got, []found{
		{2, `remove metadata.labels["a.com/tier"]`, true},
		{3, "remove status.conditions[0]", true},
		{6, "remove status.conditions[0].type", true},
		{1, "remove metadata.name", false},
	})
	assert.False(t, got[len(got)-1].realistic, "the realistic crashes come first")
}

func TestCoverCountsScriptsWithNoFixture(t *testing.T) {
	inTree(t, files{
		script:           "local a = 1\nif obj.spec then\n  return nil\nend\n" + answering("Healthy"),
		"Pod/health.lua": answering("Healthy"),
	})
	assert.Equal(t, []testcases.Coverage{
		{Check: "Pod", Script: testcases.Position{File: "Pod/health.lua"}, Percent: 0, Missed: []int{1}},
		{Check: "a.com/Queue", Script: testcases.Position{File: script}, Percent: 75, Missed: []int{3}},
	}, run(t, testcases.Options{Cover: true}).Coverage)
}

func TestOverlappingPathsRunATestOnce(t *testing.T) {
	inTree(t, files{script: answering("Healthy"), ".hidden/health_test.yaml": "{"})
	report, err := testcases.Run(testcases.Options{}, ".", "a.com", testFile)
	require.NoError(t, err)
	assert.Equal(t, 1, report.Passed)
	assert.Zero(t, report.Failed)
}

func TestTheFixturesOfALeftOutCheckAreSkipped(t *testing.T) {
	report, err := testcases.Run(testcases.Options{})
	require.NoError(t, err)
	assert.Zero(t, report.Failed)
	for _, c := range report.Cases {
		assert.NotEqual(t, health.GroupKind("argoproj.io/Application"), c.Check)
	}
}

func TestRunFailsIfNothingCanBeTested(t *testing.T) {
	inTree(t, files{"empty/a.txt": ""})
	for want, c := range map[string]struct {
		options testcases.Options
		paths   []string
	}{
		"no tests in empty":                       {paths: []string{"empty"}},
		"absent: ":                                {paths: []string{"absent"}},
		fixture + ": not a test; name a folder":   {paths: []string{fixture}},
		"absent.yaml: ":                           {options: testcases.Options{Config: "absent.yaml"}},
		"the built-in fixtures cannot be updated": {options: testcases.Options{Update: true}},
	} {
		_, err := testcases.Run(c.options, c.paths...)
		require.ErrorContains(t, err, want)
	}
}
