package rulefile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/lint"
)

func TestOurOwnChecksAreClean(t *testing.T) {
	linter := lint.New(lint.Options{})
	require.NoError(t, linter.AddPath("../../../health/checks"))
	assert.Positive(t, linter.Report().Checked)
	assert.Empty(t, linter.Report().Findings)
}
