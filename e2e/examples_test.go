package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

// copyOfExamples returns examples/ as a repository of its own, on a branch that starts at main.
func copyOfExamples(t *testing.T) gitrepo.Repo {
	repo := gitrepo.New(t, nil)
	repo.Git("remote", "set-url", "origin", "https://git.example.com/platform.git")
	require.NoError(t, os.CopyFS(repo.Dir, os.DirFS("../examples")))
	repo.Commit("Add the example", nil)
	repo.Git("branch", "--force", "main")
	return repo
}

func TestCheckPassesTheExample(t *testing.T) {
	withTools(t, "HELM4_BIN")
	t.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	copied := copyOfExamples(t).Dir
	for _, dir := range []string{"../examples", copied} {
		(&manual.Reader{Dir: dir}).Follow(t, manual.Blocks(t, "../examples/README.md")...)
		assert.Contains(t, hookhealthIn(dir, "check", "--offline").stdout, "apps passed: 4 rendered, 0 skipped, 0 failed")
	}
	job := hookhealthIn(copied, "check", "--mutate", "--base", "main", "-o", "github")
	assert.Zero(t, job.code, job)
}

func TestCheckSaysWhyAChangeToTheExampleFails(t *testing.T) {
	withTools(t, "HELM4_BIN")
	const (
		rule  = "rules/example.com/Database.yaml"
		hook  = "charts/shop/templates/migrate.yaml"
		stale = "merge failed: argocd/values.yaml is out of date; run: hookhealth merge --prune --write\ntest passed\nlint passed\n"
		apps  = "merge passed\ntest passed\nlint passed\napps failed: "
	)
	edited := func(file, from, to string) string {
		return strings.Replace(string(content(t, "../examples", file)), from, to, 1)
	}
	for name, c := range map[string]struct {
		change       gitrepo.Files
		cause, steps string
	}{
		"a rule is edited": {gitrepo.Files{rule: edited(rule, "message: Failed", "message: Broken")}, `(?m)^\+ .*"Broken"`, stale},
		"a rule is deleted": {
			gitrepo.Files{rule: "", "rules/.gitkeep": "\n"},
			`argocd/values.yaml:\d+: the generated script for example.com/Database is not among these checks`, stale,
		},
		"a hook is given a later ServiceAccount": {
			gitrepo.Files{
				hook: edited(hook, "restartPolicy: Never", "restartPolicy: Never\n      serviceAccountName: shop"),
				"charts/shop/templates/account.yaml": "{apiVersion: v1, kind: ServiceAccount, " +
					"metadata: {name: shop, annotations: {argocd.argoproj.io/sync-wave: '2'}}}\n",
			},
			hook + `:.* needs ServiceAccount/shop, .*\[late-dependency\]`, apps,
		},
	} {
		t.Run(name, func(t *testing.T) {
			repo := copyOfExamples(t)
			repo.Write(c.change)
			for _, args := range [][]string{{"check"}, {"check", "--base", "main"}} {
				got := hookhealthIn(repo.Dir, args...)
				assert.Equal(t, 1, got.code, got)
				assert.Regexp(t, c.cause, got.String())
				assert.Contains(t, got.stdout, c.steps)
			}
		})
	}
}

// The root is the one that the manual shows.
func TestARootChartThatNeedsItsValuesIsNotPassed(t *testing.T) {
	withTools(t, "HELM4_BIN")
	repo := copyOfExamples(t)
	repo.Commit("Make the root a chart", gitrepo.Files{
		".hookhealth.yaml": "", "bootstrap/root.yaml": "", "apps": "",
		"root/Chart.yaml": "{apiVersion: v2, name: root, version: 1.0.0}", "root/values.yaml": "shop: false", "root/values-prod.yaml": "shop: true",
		"root/templates/shop.yaml": "{{ if .Values.shop }}\n" + string(content(t, "../examples/apps/shop.yaml")) + "{{ end }}\n",
	})
	repo.Git("branch", "--force", "main")
	for range 2 {
		for _, args := range [][]string{{"check"}, {"check", "--base", "main"}} {
			got := hookhealthIn(repo.Dir, args...)
			assert.Equal(t, 2, got.code, got)
			assert.Regexp(t, "not with root/values-prod.yaml(?s:.*)root gives no Application with its default values", got.String())
		}
		require.Zero(t, hookhealthIn(repo.Dir, "init", "--force").code)
	}

	blocks := manual.Blocks(t, "../docs/repository.md")
	(&manual.Reader{Dir: repo.Dir}).Follow(t, slices.DeleteFunc(blocks, func(b manual.Block) bool { return b.Language != "yaml" })...)
	assert.Contains(t, hookhealthIn(repo.Dir, "check").stdout, "apps passed: 2 rendered, 0 skipped, 0 failed")
}
