package testcases_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/testcases"
)

func TestUpdateRewritesManyEntriesOfOneFile(t *testing.T) {
	const stale = `- inputPath: ready.yaml # both fields
  healthStatus:
    status: Degraded # why
    message: old
- inputPath: ready.yaml # no message
  healthStatus:
    status: Healthy
- inputPath: ready.yaml # no expectation
- {inputPath: ready.yaml, healthStatus: {status: Healthy, message: 'Serving'}}
`
	const fresh = `- inputPath: ready.yaml # both fields
  healthStatus:
    status: Healthy # why
    message: Serving
- inputPath: ready.yaml # no message
  healthStatus:
    status: Healthy
    message: Serving
- inputPath: ready.yaml # no expectation
  healthStatus:
    status: Healthy
    message: Serving
- {inputPath: ready.yaml, healthStatus: {status: Healthy, message: 'Serving'}}
`
	inTree(t, files{script: `return {status = "Healthy", message = "Serving"}`, testFile: "tests:\n" + strings.Repeat(stale, 3)})
	report, err := testcases.Run(testcases.Options{Update: true}, ".")
	require.NoError(t, err)
	assert.Equal(t, 12, report.Passed)
	saved, err := os.ReadFile(testFile)
	require.NoError(t, err)
	assert.Equal(t, "tests:\n"+strings.Repeat(fresh, 3), string(saved))
}
