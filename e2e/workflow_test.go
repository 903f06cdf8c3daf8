package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/testutil/gitrepo"
)

// The manual shows the example's workflow, and a test in the root module keeps the two the same.
func TestActionlintPassesTheWorkflowAndTheAction(t *testing.T) {
	t.Parallel()
	const workflow, action = ".github/workflows/check.yaml", ".hookhealth/action.yml"
	lint := func(t *testing.T, from, to string) (string, error) {
		repo, edit := copyOfExamples(t), strings.NewReplacer(from, to)
		// This is where the workflow checks the Action out.
		repo.Write(gitrepo.Files{
			action:   edit.Replace(string(content(t, "../action.yml"))),
			workflow: edit.Replace(string(content(t, repo.Dir, workflow))),
		})
		// The result is the same whether or not shellcheck and pyflakes are installed.
		cmd := exec.Command(cluster.Env(t, "ACTIONLINT_BIN"), "-shellcheck=", "-pyflakes=")
		cmd.Dir = repo.Dir
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	output, err := lint(t, "", "")
	require.NoError(t, err, output)

	for name, slip := range map[string]struct{ from, to, finding string }{
		"the Action loses an input": {"\n  token:\n", "\n  secret:\n", `input "token" is not defined in action "hookhealth"`},
		"the Action cannot run":     {"using: composite", "using: compound", `invalid runner name "compound"`},
		"a permission is misspelt":  {"pull-requests: write", "pull-request: write", `unknown permission scope "pull-request"`},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := lint(t, slip.from, slip.to)
			require.Error(t, err)
			assert.Contains(t, output, slip.finding)
		})
	}
}
