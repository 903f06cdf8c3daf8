package testcases

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

func TestUpdateKeepsAnEditThatWasMadeDuringTheRun(t *testing.T) {
	const stale = "tests:\n- {inputPath: role.yaml, healthStatus: {status: Degraded}}\n"
	const edited = stale + "# edited\n"
	t.Chdir(t.TempDir())
	for _, folder := range []string{"a", "b"} {
		require.NoError(t, os.Mkdir(folder, 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(folder, testFileName), []byte(stale), 0o644))
		const role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role}"
		require.NoError(t, os.WriteFile(filepath.Join(folder, "role.yaml"), []byte(role), 0o644))
	}
	r, err := newRunner(nil, Options{Update: true}, []string{"."})
	require.NoError(t, err)
	var outcomes []outcome
	for _, name := range r.tree.testFiles {
		outcomes = append(outcomes, r.run(r.tree.readTests(name)[0]))
	}

	require.NoError(t, os.WriteFile(filepath.Join("b", testFileName), []byte(edited), 0o644))
	require.ErrorIs(t, update(outcomes), atomicfile.ErrChanged)
	for folder, want := range map[string]string{"a": stale, "b": edited} {
		got, err := os.ReadFile(filepath.Join(folder, testFileName))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
