package healthtest_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/testcases"
	"github.com/hookhealth/hookhealth/testcases/healthtest"
)

const tree = "../testdata"

func TestRunReturnsTheReport(t *testing.T) {
	assert.Equal(t, 1, healthtest.Run(t, testcases.Options{}, tree).Passed)
}

// A test that must fail has to do so in another process, so this one runs itself.
func TestRunFailsTheTest(t *testing.T) {
	const variable = "HEALTHTEST_FAILURE"
	config := filepath.Join(t.TempDir(), "cm.yaml")
	require.NoError(t, os.WriteFile(config, []byte("kind: ConfigMap\ndata:\n  resource.customizations.health.example.com_Queue: error('boom')"), 0o600))
	failures := map[string]struct {
		options testcases.Options
		want    string
	}{
		"case":  {testcases.Options{Config: config}, "cm.yaml:3: boom"},
		"crash": {testcases.Options{Mutate: true}, "remove status in "},
		"error": {testcases.Options{Config: "absent.yaml"}, "absent.yaml: "},
	}
	if failure, isChild := failures[os.Getenv(variable)]; isChild {
		healthtest.Run(t, failure.options, tree)
		return
	}
	for name, failure := range failures {
		// Sharing this folder makes the child's statements count under go test -cover.
		coverDir := "-test.gocoverdir=" + flag.Lookup("test.gocoverdir").Value.String()
		child := exec.Command(os.Args[0], "-test.run=^TestRunFailsTheTest$", coverDir)
		child.Env = append(os.Environ(), variable+"="+name)
		output, err := child.CombinedOutput()
		require.Error(t, err, name)
		assert.Contains(t, string(output), failure.want)
	}
}
