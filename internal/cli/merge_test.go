package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

func TestGenerateAndMergeMindTheSizeOfArgoCDCM(t *testing.T) {
	for _, tt := range []struct {
		kib, exit int
		want      string
	}{
		{200, 0, `^$`},
		{300, 0, `a client-side apply of ConfigMap argocd-cm needs 3\d\d KiB.*--server-side`},
		{1100, 2, `ConfigMap argocd-cm has 11\d\d KiB of values, and Kubernetes stores at most 1024 KiB`},
	} {
		t.Chdir(t.TempDir())
		var rules strings.Builder
		for i := range tt.kib / 50 {
			fmt.Fprintf(&rules, "---\ngroup: a.com\nkind: K%d\nrules:\n- status: Healthy\n  message: %s\n", i, strings.Repeat("x", 50<<10))
		}
		require.NoError(t, os.WriteFile("rules.yaml", []byte(rules.String()), 0o644))
		require.NoError(t, os.WriteFile("cm.yaml", []byte(emptyConfigMap), 0o644))

		for _, args := range [][]string{{"generate"}, {"merge", "cm.yaml"}} {
			var stdout, stderr bytes.Buffer
			assert.Equal(t, tt.exit, cli.Run(append(args, "--rules", "rules.yaml"), nil, &stdout, &stderr))
			assert.Regexp(t, tt.want, stderr.String())
			isGenerated := args[0] == "generate"
			assert.Equal(t, isGenerated && tt.kib == 300, strings.Contains(stderr.String(), "in a file of your own"))
			assert.Equal(t, tt.exit == 0, stdout.Len() > 0)
		}
	}
}

const emptyConfigMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata: {}\n"

// writerFunc lets a test act at the moment when a command prints.
type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestMergeDoesNotWriteOverAnEditMadeMeanwhile(t *testing.T) {
	t.Chdir(t.TempDir())
	// This gets a note, which comes after the file is read and before it is written.
	const text = "configs:\n  cm:\n    resource.customizations.health.batch_Job: return {}\n"
	require.NoError(t, os.WriteFile("values.yaml", []byte(text), 0o644))
	edit := writerFunc(func() { require.NoError(t, os.WriteFile("values.yaml", []byte(text+"# new\n"), 0o644)) })

	var stderr bytes.Buffer
	assert.Equal(t, 2, cli.Run([]string{"merge", "values.yaml", "--write", "--force"}, nil, io.Discard, io.MultiWriter(edit, &stderr)))
	assert.Contains(t, stderr.String(), "the file changed since it was read")
	content, err := os.ReadFile("values.yaml")
	require.NoError(t, err)
	assert.Equal(t, text+"# new\n", string(content))
}
