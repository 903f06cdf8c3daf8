package input_test

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

func readByOpen(path string, stdin io.Reader) (string, []byte, error) {
	name, r, err := input.Open(path, stdin)
	if err != nil {
		return "", nil, err
	}
	content, err := io.ReadAll(r)
	if err != nil {
		return "", nil, err
	}
	return name, content, r.Close()
}

func TestReadAndOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.yaml", []byte("a file"), 0o644))
	require.NoError(t, os.WriteFile("-", []byte("a dash"), 0o644))

	for _, read := range []func(string, io.Reader) (string, []byte, error){input.Read, readByOpen} {
		for _, c := range []struct {
			path          string
			stdin         io.Reader
			name, content string
		}{
			{"a.yaml", strings.NewReader("piped"), "a.yaml", "a file"},
			{"-", strings.NewReader("piped"), "<stdin>", "piped"},
			{"-", nil, "-", "a dash"},
		} {
			name, content, err := read(c.path, c.stdin)
			require.NoError(t, err)
			assert.Equal(t, c.name, name)
			assert.Equal(t, c.content, string(content))
		}

		_, _, err := read("absent.yaml", nil)
		require.ErrorIs(t, err, fs.ErrNotExist)
		assert.Regexp(t, `^absent\.yaml: `, err.Error())
	}
}
