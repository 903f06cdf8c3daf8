package rulefile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

func TestOurOwnChecksAreClean(t *testing.T) {
	files := kube.Files(kube.List([]string{"../../../health/checks"}, nil, false))
	require.NotEmpty(t, files)
	var named []string
	for _, file := range files {
		named = append(named, file.Name, file.Text())
	}
	assert.Empty(t, linttest.Findings(t, lint.Options{}, named...))
}
