package yamlfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABatchNamesPlacesAsTheyWere(t *testing.T) {
	f := parse(t, "l:\n- a\n- k: [x, z]\n- c\ns: |\n  m: 1\n  o: 2\n")
	root := f.Roots()[0]
	items := root.Get("l").Items()
	inner, err := root.Get("s").Embedded()
	require.NoError(t, err)

	var batch Batch
	batch.Remove(items[0])
	batch.Remove(items[1].Get("k").Items()[0])
	batch.Set(items[2], String("d"))
	batch.Append(root.Get("l"), String("e"))
	batch.Remove(inner.Get("m"))
	batch.Set(root.Get("new", "a"), String("p"))
	batch.Append(root.Get("new", "b"), String("q"))
	require.NoError(t, batch.Apply())
	assert.Equal(t, "l:\n- k: [z]\n- d\n- e\ns: |\n  o: 2\nnew:\n  a: p\n  b:\n    - q\n", f.Text())
}

func TestABatchThatFailsChangesNothing(t *testing.T) {
	const text = "s: |\n  m: 1\nok: 1\na: &a {b: 1}\nz: *a\n"
	f := parse(t, text)
	root := f.Roots()[0]
	inner, err := root.Get("s").Embedded()
	require.NoError(t, err)

	var batch Batch
	batch.Set(inner.Get("m"), String("new"))
	batch.Set(root.Get("ok"), String("new"))
	batch.Remove(root.Get("a", "b"))
	require.ErrorContains(t, batch.Apply(), ":4:8: cannot write here")
	assert.Equal(t, text, f.Text())
}

func TestAValueInTheWayIsNamed(t *testing.T) {
	for text, fix := range map[string]string{"cm: text\n": "correct its value", "cm:\n  url:\u00a0x\n": "there is a no-break space"} {
		err := set(parse(t, text).Roots()[0].Get("cm", "key"), String("new"))
		assert.ErrorContains(t, err, "cm is not the mapping or list that it should be; "+fix)
	}
}

func TestRemoveAField(t *testing.T) {
	for before, after := range map[string]string{
		"a:\n  # why\n  b: |\n    x\n  # next\n  c: 1\n": "a:\n  # why\n  # next\n  c: 1\n",
		"a: # why\r\n  b: 1\r\nc: 1\r\n":                 "a: {} # why\r\nc: 1\r\n",
		"a:\n  c: 1\n  b: 1":                             "a:\n  c: 1",
		"a:\n  c: |\n    x\n  b: 1":                      "a:\n  c: |\n    x\n",
		"a: {b: 1, c: 1}\n":                              "a: {c: 1}\n",
		"a: {c: 1, # why\n  b: 1}\n":                     "a: {c: 1 # why\n  }\n",
		"{\"a\": {\n  \"c\": 1,\n  \"b\": 1\n}}":         "{\"a\": {\n  \"c\": 1\n}}",
	} {
		f := parse(t, before)
		var batch Batch
		batch.Remove(f.Roots()[0].Get("a", "b"))
		require.NoError(t, batch.Apply(), before)
		assert.Equal(t, after, f.Text())
	}
}
