package yamlfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLinesAreCountedAsAnEditorDoes(t *testing.T) {
	doc := parse(t, "a: 1\n---\nb: 'x\u2028 y'\r\nc: 3").docs[1]
	assert.Equal(t, "f.yaml:2:1", doc.Pos().String())
	assert.Equal(t, "f.yaml:4:1", doc.rootNode().Get("c").Pos().String())
	for number, want := range map[int]string{1: "", 2: "---", 4: "c: 3", 5: ""} {
		assert.Equal(t, want, doc.Line(number), number)
	}
}

func TestRepeatsPassOverMergeKeys(t *testing.T) {
	mapping := parse(t, "base: &b {a: 1}\nm: {<<: *b, a: 2, k: 3, K: 4}").Roots()[0].Get("m")
	repeats := mapping.Repeats(strings.ToLower)
	require.Len(t, repeats, 1)
	assert.Equal(t, "K", repeats[0].Key())
}

func TestAnErrorKeepsItsFixApart(t *testing.T) {
	_, err := Parse("f.yaml", []byte("a:\n\tb: 1\n"))
	var fault *Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, "invalid YAML: found character that cannot start any token", fault.Problem)
	assert.Equal(t, "indent with spaces, not tabs", fault.Fix)
	assert.EqualError(t, Pos{}.Errorf("no place, and no %s", "fix"), "no place, and no fix")
}

func TestRead(t *testing.T) {
	name := filepath.Join(t.TempDir(), "f.yaml")
	_, err := Read(name)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, 1, strings.Count(err.Error(), name))

	require.NoError(t, os.WriteFile(name, []byte("a: b"), 0o600))
	f, err := Read(name)
	require.NoError(t, err)
	assert.Equal(t, name+":1:1", f.Roots()[0].Get("a").Pos().String())

	require.NoError(t, os.Truncate(name, maxSize+1))
	_, err = Read(name)
	assert.EqualError(t, err, name+": the file is larger than the limit of 16 MiB; split it")
}
