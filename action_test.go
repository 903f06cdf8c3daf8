package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

func bash(script string, env ...string) (string, error) {
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// action returns what runs the Action's script as a runner would, but not its step that installs Go.
func action(t *testing.T) func(env ...string) (string, error) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "action.yml")), &action))
	source, err := filepath.Abs(".")
	require.NoError(t, err)
	runner := []string{"GITHUB_ACTION_PATH=" + source, "RUNNER_TEMP=" + t.TempDir(), "GITHUB_STEP_SUMMARY=", "ARGS=", "BASE=", "TOKEN="}
	return func(env ...string) (string, error) {
		return bash(action.Runs.Steps[len(action.Runs.Steps)-1].Run, append(runner, env...)...)
	}
}

func TestTheActionChecksAProjectAndLintsAnythingElse(t *testing.T) {
	runAction := action(t)
	inCopyOfExamples(t)
	replaceIn(t, ".hookhealth.yaml", "apps:", "apps:\n  skip: [shop, website]") // These need Helm and Kustomize.
	replaceIn(t, exampleRule, "message: Failed", "message: Broken")
	output, err := runAction()
	require.Error(t, err)
	assert.Contains(t, output, "::error file=argocd/values.yaml,title=hookhealth merge::")

	output, err = runAction("ARGS=test checks --rules rules\n-o github")
	require.NoError(t, err, output)
	assert.Equal(t, "4 passed, 0 failed\n", output)

	require.NoError(t, os.Remove(".hookhealth.yaml"))
	require.NoError(t, os.WriteFile("hook.yaml", []byte(brokenHook), 0o644))
	output, err = runAction()
	require.Error(t, err)
	assert.Regexp(t, `::\w+ file=hook.yaml,.*title=unknown-hook::`, output)
}

// inCloneOfAPullRequest moves the test into a clone of a change that prunes a claim, which has only that branch.
func inCloneOfAPullRequest(t *testing.T, flags ...string) {
	origin := gitrepo.New(t, gitrepo.Files{
		".hookhealth.yaml": "apps: {repositories: {'" + gitrepo.URL + "': .}}",
		"app.yaml": `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: default,
  source: {repoURL: "` + gitrepo.URL + `", path: shop}, destination: {name: in-cluster, namespace: shop}, syncPolicy: {automated: {prune: true}}}}`,
		"shop/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
		"shop/data.yaml":     "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}",
	})
	origin.Commit("Drop the claim", gitrepo.Files{"shop/data.yaml": ""})
	clone := t.TempDir()
	origin.Git(append([]string{"clone", "--single-branch", "file://" + origin.Dir, clone}, flags...)...)
	t.Chdir(clone)
}

// fakeGH keeps one comment in a file, and logs each call that writes.
const fakeGH = `#!/bin/sh
cd "$(dirname "$0")"
[ "$GH_TOKEN" = good ] || exit 1
for last; do :; done
case "$1 $2" in
"pr view") [ ! -e comment ] || echo https://example.com/acme/shop/pull/7#issuecomment-42 ;;
"pr comment") echo "$1 $2 $3" >>calls; cp "$last" comment ;;
*) echo "$4 $5" >>calls; cp "${last#body=@}" comment ;;
esac
`

func TestTheActionReviewsAPullRequestAndKeepsOneComment(t *testing.T) {
	runAction, bin := action(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "gh"), []byte(fakeGH), 0o700))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	inCloneOfAPullRequest(t, "--depth=1")
	summary := filepath.Join(bin, "summary")
	event := []string{"BASE=main", "PULL_REQUEST=7", "GITHUB_REPOSITORY=acme/shop", "GITHUB_JOB=review", "GITHUB_STEP_SUMMARY=" + summary}

	output, err := runAction(append(event, "TOKEN=good")...)
	require.Error(t, err)
	assert.Contains(t, output, "::error file=shop/data.yaml,title=data-loss::")
	assert.Regexp(t, "^### 1 of 1 changed Application will delete data.", read(t, summary))
	assert.Equal(t, "<!-- hookhealth review -->\n"+read(t, summary), read(t, filepath.Join(bin, "comment")))

	// A run that breaks must not leave the last verdict standing.
	_, err = runAction(append(event, "TOKEN=good", "ARGS=check --no-such-flag")...)
	require.Error(t, err)
	assert.Contains(t, read(t, filepath.Join(bin, "comment")), "could not run")

	output, err = runAction(append(event, "TOKEN=of-a-fork", "ARGS=check --accept Application/shop")...)
	require.NoError(t, err, output)
	assert.Contains(t, output, "::warning title=hookhealth::The comment was not written.")
	assert.Equal(t, "pr comment 7\nPATCH repos/acme/shop/issues/comments/42\n", read(t, filepath.Join(bin, "calls")))
}

func TestTheGitLabRecipeReviewsAMergeRequest(t *testing.T) {
	var jobs map[string]struct {
		Script    []string
		Artifacts struct{ Paths []string }
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "examples/.gitlab-ci.yml")), &jobs))
	install(t)
	inCloneOfAPullRequest(t)
	output, err := bash(strings.Join(jobs["hookhealth"].Script, "\n"), "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main")
	require.Error(t, err)
	assert.Contains(t, read(t, jobs["hookhealth"].Artifacts.Paths[0]), "will delete data", output)
}
