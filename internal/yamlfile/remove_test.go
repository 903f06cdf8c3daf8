package yamlfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func remove(n *yamlfile.Node) error {
	var batch yamlfile.Batch
	batch.Remove(n)
	return batch.Apply()
}

func TestRemoveItem(t *testing.T) {
	for _, c := range []struct {
		before string
		index  int
		after  string
	}{
		{"l:\n  # A\n  - a # goes\n  - b # stays\n", 0, "l:\n  # A\n  - b # stays\n"},
		{"l:\r\n- a\r\n- 'b'\r\nm: 1\r\n", 1, "l:\r\n- a\r\nm: 1\r\n"},
		{"l: # why\n- a\nm: 1\n", 0, "l: [] # why\nm: 1\n"},
		{"l:\n  - a", 0, "l: []"},
		{"l: [a, b, c] # why\n", 0, "l: [b, c] # why\n"},
		{"l: [a, b, c] # why\n", 2, "l: [a, b] # why\n"},
		{"l: [a,]\n", 0, "l: []\n"},
		{"l: [\n  a, # stays\n  b, # goes\n]\n", 1, "l: [\n  a, # stays\n]\n"},
	} {
		file, err := yamlfile.Parse("f.yaml", []byte(c.before))
		require.NoError(t, err)
		require.NoError(t, remove(file.Roots()[0].Get("l").Items()[c.index]), c.before)
		assert.Equal(t, c.after, file.Text())
	}
}

func TestRemoveItemRefusesASharedList(t *testing.T) {
	const text = "l: &shared [a, b]\nm: *shared\n"
	for _, key := range []string{"l", "m"} {
		file, err := yamlfile.Parse("f.yaml", []byte(text))
		require.NoError(t, err)
		require.ErrorContains(t, remove(file.Roots()[0].Get(key).Items()[0]), "write it out in full")
		assert.Equal(t, text, file.Text())
	}
}
