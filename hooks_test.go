package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const brokenHook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: seed, annotations: {argocd.argoproj.io/hook: Presync}}}\n"

func TestThePreCommitHooksPassAPlainProjectAndFailABrokenHook(t *testing.T) {
	var hooks []struct{ ID, Entry string }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &hooks))
	var ids []string
	for _, hook := range hooks {
		ids = append(ids, hook.ID)
		t.Run(hook.ID, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile("settings.yaml", []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n"), 0o644))
			require.NoError(t, os.WriteFile(".hookhealth.yaml", []byte("argocdVersion: '3.5'\n"), 0o644))
			command := strings.TrimPrefix(hook.Entry, "hookhealth ")
			code, output := run(command)
			require.Zero(t, code, output)

			require.NoError(t, os.WriteFile("hook.yaml", []byte(brokenHook), 0o644))
			code, output = run(command)
			assert.Equal(t, 1, code, output)
		})
	}
	assert.Equal(t, []string{"hookhealth-lint", "hookhealth-check"}, ids)
}

func TestTheLintHookPassesUnrelatedYAML(t *testing.T) {
	var hooks []struct{ ID, Entry string }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &hooks))
	require.Equal(t, "hookhealth-lint", hooks[0].ID)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("ci.yaml", []byte("steps: [build]\n"), 0o644))

	// The second is what it gets with pass_filenames.
	for _, files := range []string{"", " ci.yaml"} {
		code, output := run(strings.TrimPrefix(hooks[0].Entry, "hookhealth ") + files)
		assert.Zero(t, code, output)
	}
}
