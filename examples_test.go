package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/cli"
)

const exampleRule = "rules/example.com/Database.yaml"

// inCopyOfExamples moves the test into a copy of examples/ that it may change.
func inCopyOfExamples(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("examples")))
	t.Chdir(dir)
}

func replaceIn(t *testing.T, path, from, to string) {
	t.Helper()
	content := read(t, path)
	require.Contains(t, content, from)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(content, from, to, 1)), 0o644))
}

// run runs a command line, and returns its exit code and both of its streams.
func run(command string) (code int, output string) {
	var streams strings.Builder
	code = cli.Run(strings.Fields(command), nil, &streams, &streams)
	return code, streams.String()
}

func TestCheckSaysWhyAChangeToTheExampleFails(t *testing.T) {
	const noApps = "apps skipped: .hookhealth.yaml lists no apps\n"
	const stale = "merge failed: argocd/values.yaml is out of date; run: hookhealth merge --prune --write\ntest passed\nlint passed\n" + noApps
	assert.Contains(t, read(t, "docs/project.md"), stale)

	for name, c := range map[string]struct {
		change      func(t *testing.T)
		cause, ends string
	}{
		"a rule is edited": {
			change: func(t *testing.T) { replaceIn(t, exampleRule, "message: Failed", "message: Broken") },
			cause:  `(?m)^\+ .*"Broken"`,
			ends:   stale,
		},
		"a rule is deleted": {
			change: func(t *testing.T) { require.NoError(t, os.Remove(exampleRule)) },
			cause:  `argocd/values.yaml:\d+: the generated script for example.com/Database is not among these checks`,
			ends:   stale,
		},
		"a hook is given a later ServiceAccount": {
			change: func(t *testing.T) {
				replaceIn(t, "apps/shop/migrate.yaml", "restartPolicy: Never", "restartPolicy: Never\n      serviceAccountName: shop")
				account := "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}}\n"
				require.NoError(t, os.WriteFile("apps/shop/account.yaml", []byte(account), 0o644))
			},
			cause: `apps/shop/migrate.yaml:.* needs ServiceAccount/shop, .*\[late-dependency\]`,
			ends:  "merge passed\ntest passed\nlint failed: there are errors or warnings; see above\n" + noApps,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inCopyOfExamples(t)
			code, output := run("check")
			require.Zero(t, code, output)

			c.change(t)
			code, output = run("check")
			assert.Equal(t, 1, code)
			assert.Regexp(t, c.cause, output)
			assert.True(t, strings.HasSuffix(output, c.ends), output)
		})
	}
}

func TestThePreCommitHooksPassTheExampleAndFailABrokenHook(t *testing.T) {
	var hooks []struct{ ID, Entry string }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &hooks))
	var ids []string
	for _, hook := range hooks {
		ids = append(ids, hook.ID)
		t.Run(hook.ID, func(t *testing.T) {
			inCopyOfExamples(t)
			command := strings.TrimPrefix(hook.Entry, "hookhealth ")
			code, output := run(command)
			require.Zero(t, code, output)

			replaceIn(t, "apps/shop/migrate.yaml", "PreSync", "Presync")
			code, output = run(command)
			assert.Equal(t, 1, code, output)
		})
	}
	assert.Equal(t, []string{"hookhealth-lint", "hookhealth-check"}, ids)
}

func TestTheExampleCIJobPasses(t *testing.T) {
	steps := regexp.MustCompile(`(?m)^\s+args: (.*)$`).FindAllStringSubmatch(read(t, "examples/.github/workflows/check.yaml"), -1)
	require.NotEmpty(t, steps)
	t.Chdir("examples")
	for _, step := range steps {
		var output strings.Builder
		assert.Zero(t, cli.Run(strings.Fields(step[1]), nil, &output, &output), output.String())
	}
}
