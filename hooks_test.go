package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

const brokenHook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: seed, annotations: {argocd.argoproj.io/hook: Presync}}}\n"

func TestThePreCommitHooksPassAPlainProjectAndFailABrokenHook(t *testing.T) {
	var hooks []struct {
		ID, Entry string
		AlwaysRun bool `json:"always_run"`
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &hooks))
	var ids []string
	for _, hook := range hooks {
		ids = append(ids, hook.ID)
		assert.True(t, hook.AlwaysRun, "%s would miss a commit that only deletes files", hook.ID)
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
	code, output := run(strings.TrimPrefix(hooks[0].Entry, "hookhealth "))
	assert.Zero(t, code, "with no YAML at all: %s", output)
	require.NoError(t, os.WriteFile("ci.yaml", []byte("steps: [build]\n"), 0o644))

	// The second is what it gets with pass_filenames.
	for _, files := range []string{"", " ci.yaml"} {
		code, output := run(strings.TrimPrefix(hooks[0].Entry, "hookhealth ") + files)
		assert.Zero(t, code, output)
	}
}

func TestThePreCommitRecipeFailsOnlyOnWhatABranchAdds(t *testing.T) {
	type hook struct {
		ID, Entry string
		Args      []string
	}
	var offered []hook
	var config struct{ Repos []struct{ Hooks []hook } }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &offered))
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "examples/.pre-commit-config.yaml")), &config))
	chosen := config.Repos[0].Hooks[0]
	require.Equal(t, offered[1].ID, chosen.ID)
	command := strings.TrimPrefix(offered[1].Entry, "hookhealth ") + " " + strings.Join(chosen.Args, " ")

	repo := gitrepo.New(t, gitrepo.Files{".hookhealth.yaml": "argocdVersion: '3.5'\n", "old.yaml": brokenHook})
	repo.Git("update-ref", "refs/remotes/origin/main", "main")
	t.Chdir(repo.Dir)
	code, output := run(command)
	require.Zero(t, code, output)

	repo.Write(gitrepo.Files{"new.yaml": strings.Replace(brokenHook, "seed", "other", 1)})
	code, output = run(command)
	assert.Equal(t, 1, code, output)
}
