package linttest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFixWritesOnlyWhatItsAdviceSays(t *testing.T) {
	const text = "a.b: 1\nc: 1\n"
	fix, err := readFix("rename it to a.c, or ...\n- a.b\n+ a.c\n- c: 1\n- \n+ c: <<2>>\n", "a.b: 0\nc: 1\n")
	require.NoError(t, err)
	assert.Equal(t, "a.c: 0\nc: 2", fix.Text)
	assert.True(t, fix.Quotes("rename it to a.c, or remove it"))
	assert.False(t, fix.Quotes("rename it to a.c.d, or remove it"))

	for written, want := range map[string]string{
		"rename it to a.c.d\n- a.b\n+ a.c": "not in the advice",
		"write -1\n- c: 1\n+ c: -2":        "not in the advice",
		"remove it\n- 1":                   "stands 2 times",
		"remove it\nc: 1":                  "neither - nor +",
		"remove it":                        "no edit",
	} {
		_, err := readFix(written, text)
		assert.ErrorContains(t, err, want, written)
	}
}
