package testcases_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/testutil/manual"
)

func TestTheManualShowsGoThatRuns(t *testing.T) {
	code, err := os.ReadFile("gotest_test.go")
	require.NoError(t, err)
	shown := slices.DeleteFunc(manual.Blocks(t, "../docs/testing.md"), func(b manual.Block) bool { return b.Language != "go" })
	require.Len(t, shown, 1)
	assert.Equal(t, string(code), "package testcases_test\n\n"+shown[0].Text)
}
