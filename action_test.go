package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

// On GitHub, a command with -o github would write to the real job's summary.
func TestMain(m *testing.M) {
	if err := os.Unsetenv("GITHUB_STEP_SUMMARY"); err != nil {
		panic(err)
	}
	m.Run()
}

func bash(script string, env ...string) (string, error) {
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// action returns what runs the Action as a runner would.
func action(t *testing.T) func(env ...string) (string, error) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "action.yml")), &action))
	require.Len(t, action.Runs.Steps, 1, "another action, such as setup-go, may change the user's later steps")
	source, err := filepath.Abs(".")
	require.NoError(t, err)
	temp := t.TempDir()
	later := filepath.Join(temp, "later")
	t.Cleanup(func() { assert.NoFileExists(t, later, "the Action changes the user's later steps") })
	runner := []string{
		"GITHUB_ACTION_PATH=" + source, "RUNNER_TEMP=" + temp, "RUNNER_TOOL_CACHE=" + temp, "GITHUB_ENV=" + later, "GITHUB_PATH=" + later,
		"ARGS=", "BASE=", "TOKEN=",
	}
	return func(env ...string) (string, error) {
		return bash(action.Runs.Steps[0].Run, append(runner, env...)...)
	}
}

func TestTheActionChecksUnlessItIsToldOtherwise(t *testing.T) {
	runAction := action(t)
	inCopyOfExamples(t)
	replaceIn(t, ".hookhealth.yaml", "apps:", "apps:\n  skip: [shop, website]") // These need Helm and Kustomize.
	replaceIn(t, exampleRule, "message: Failed", "message: Broken")
	// The job's own settings for Go are not meant for this build.
	output, err := runAction("GOFLAGS=-mod=vendor", "GOOS=windows", "GOWORK=/nowhere/go.work")
	require.Error(t, err)
	assert.Contains(t, output, "::error file=argocd/values.yaml,title=hookhealth merge::")

	output, err = runAction("ARGS=test checks --rules rules\n-o github")
	require.NoError(t, err, output)
	assert.Equal(t, "4 passed, 0 failed\n", output)
}

func TestTheActionTakesTheNewestGoOfTheRunner(t *testing.T) {
	runAction, cache := action(t), t.TempDir()
	output, err := runAction("PATH=" + cache)
	require.Error(t, err)
	assert.Contains(t, output, "This runner has no Go")

	for _, version := range []string{"1.9.7", "1.25.10", "1.25.9"} {
		bin := filepath.Join(cache, "go", version, "x64", "bin")
		require.NoError(t, os.MkdirAll(bin, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\necho "+version+" $GOTOOLCHAIN; exit 1\n"), 0o700))
	}
	output, err = runAction("RUNNER_TOOL_CACHE="+cache, "GOTOOLCHAIN=local")
	require.Error(t, err)
	assert.Equal(t, "1.25.10 auto\n", output)
}

// inCloneOfAPullRequest moves the test into a clone of a change that prunes a claim, which has only that branch
// and no project file.
func inCloneOfAPullRequest(t *testing.T, flags ...string) {
	origin := gitrepo.New(t, gitrepo.Files{
		"app.yaml": `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: default,
  source: {repoURL: "` + gitrepo.URL + `", path: shop}, destination: {name: in-cluster, namespace: shop}, syncPolicy: {automated: {prune: true}}}}`,
		"shop/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
		"shop/data.yaml":     "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}",
	})
	origin.Commit("Drop the claim", gitrepo.Files{"shop/data.yaml": ""})
	clone := t.TempDir()
	origin.Git(append([]string{"clone", "--single-branch", "file://" + origin.Dir, clone}, flags...)...)
	// The remote has the name that the Application gives it, and is fetched from the folder.
	origin.Git("-C", clone, "remote", "set-url", "origin", gitrepo.URL)
	origin.Git("-C", clone, "config", "url.file://"+origin.Dir+".insteadOf", gitrepo.URL)
	// The workflow puts hookhealth itself here, with its samples.
	origin.Git("init", filepath.Join(clone, ".hookhealth"))
	require.NoError(t, os.CopyFS(filepath.Join(clone, ".hookhealth", "samples"), os.DirFS("examples")))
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
	comment, log, _ := strings.Cut(read(t, summary), "\n<details><summary>The whole report")
	assert.Equal(t, "<!-- hookhealth review -->\n"+comment, read(t, filepath.Join(bin, "comment")))
	assert.Contains(t, log, "[data-loss]")

	require.NoError(t, os.Remove(summary))
	_, err = runAction(append(event, "ARGS=check -o text")...)
	require.Error(t, err)
	assert.Equal(t, comment, read(t, summary))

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

func TestTheRecipesInTheManualAreThoseOfTheExample(t *testing.T) {
	blocks := manual.Blocks(t, "docs/ci.md")
	blocks = slices.DeleteFunc(blocks, func(b manual.Block) bool { return b.Language != "yaml" })
	require.Len(t, blocks, 3)
	for _, block := range blocks {
		heading, text, _ := strings.Cut(block.Text, "\n")
		assert.Equal(t, read(t, "examples", strings.TrimPrefix(heading, "# ")), text)
	}
}
