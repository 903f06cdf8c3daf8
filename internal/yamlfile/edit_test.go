package yamlfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	kyaml "sigs.k8s.io/yaml"

	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
)

func set(n *Node, v Value) error {
	var batch Batch
	batch.Set(n, v)
	return batch.Apply()
}

func appendTo(list *Node, v Value) error {
	var batch Batch
	batch.Append(list, v)
	return batch.Apply()
}

func TestSet(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"new key":         {"a:\n    x: 1 # one\n    # hangs\n\n# next\nz: 2\n", "a:\n    x: 1 # one\n    # hangs\n    b: |\n      p\n      q\n\n# next\nz: 2\n"},
		"new mapping":     {"z: 2\n", "z: 2\na:\n  b: |\n    p\n    q\n"},
		"null":            {"a: # none\nz: 2\n", "a: # none\n  b: |\n    p\n    q\nz: 2\n"},
		"empty mapping":   {"a: {} # none\n", "a: # none\n  b: |\n    p\n    q\n"},
		"commented flow":  {"a: {\n  # old: 1\n  }\n", "a: {\"b\": \"p\\nq\\n\" \n  # old: 1\n  }\n"},
		"flow":            {"a: {x: 'it''s', }\n", "a: {x: 'it''s', \"b\": \"p\\nq\\n\", }\n"},
		"JSON":            {"{\n  \"z\": [1]\n}", "{\n  \"z\": [1],\n  \"a\": {\"b\": \"p\\nq\\n\"}\n}"},
		"plain":           {"a:\n  b: old # why\n", "a:\n  b: | # why\n    p\n    q\n"},
		"literal":         {"a:\n  b: | # why\n       p\n       old\n\n  c: 1\n", "a:\n  b: | # why\n       p\n       q\n\n  c: 1\n"},
		"folded":          {"a:\n  b: >- # why\n    old\n  c: 1\n", "a:\n  b: | # why\n    p\n    q\n  c: 1\n"},
		"alias":           {"z: &z old\na:\n  b: *z\n", "z: &z old\na:\n  b: |\n    p\n    q\n"},
		"kept breaks":     {"a:\n  x: |+\n    v\n\nz: 2\n", "a:\n  x: |+\n    v\n\n  b: |\n    p\n    q\nz: 2\n"},
		"no last break":   {"a:\n  x: |\n    v", "a:\n  b: |\n    p\n    q\n  x: |\n    v"},
		"already the one": {"a: {b: \"p\\nq\\n\"}", "a: {b: \"p\\nq\\n\"}"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n"} {
				if !strings.Contains(c.before, "\n") && newline != "\n" {
					continue
				}
				f := parse(t, strings.ReplaceAll(c.before, "\n", newline))
				require.NoError(t, set(f.Roots()[0].Get("a", "b"), String("p\nq\n")))
				assert.Equal(t, strings.ReplaceAll(c.after, "\n", newline), f.Text())
			}
		})
	}
}

func TestAppendWritesThroughToTheOuterFile(t *testing.T) {
	f := parse(t, "a: |-\n  # why\n  list:\n  - x\n  other: [1]\nz: 1\n")
	inner, err := f.Roots()[0].Get("a").Embedded()
	require.NoError(t, err)
	require.NoError(t, appendTo(inner.Get("list"), String("p")))
	require.NoError(t, appendTo(inner.Get("list"), String("q")))
	require.NoError(t, appendTo(inner.Get("other"), String("r")))
	require.NoError(t, appendTo(inner.Get("new"), String("s")))
	assert.Equal(t, "a: |-\n  # why\n  list:\n  - x\n  - p\n  - q\n  other: [1, \"r\"]\n  new:\n    - s\nz: 1\n", f.Text())
}

func TestSetRefusesToChangeAnythingElse(t *testing.T) {
	for _, text := range []string{"a: &a {b: 1}\nz: *a\n", "z: &z {b: 1}\na: *z\n", "a: text\n"} {
		f := parse(t, text)
		require.ErrorContains(t, set(f.Roots()[0].Get("a", "b"), String("new")), "cannot write here")
		assert.Equal(t, text, f.Text())
	}
}

func TestTextStaysText(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"\n", " ", "\t", "\r", "#", ": ", "- ", "'", `"`, `\`, "---", "yes", "1", "é", "😀", "\u2028", "\x00", "|", "{{"})
	rapid.Check(t, func(t *rapid.T) {
		f := parse(t, rapid.SampledFrom([]string{"a: 1\n", "k: |\n  x\n# c\na: 1", "{a: 1}", "k: 'x'\r\na: 1\r\n"}).Draw(t, "file"))
		for range 3 {
			text := strings.Join(rapid.SliceOfN(awkward, 0, 6).Draw(t, "text"), "")
			require.NoError(t, set(f.Roots()[0].Get("k"), String(text)))
			for _, written := range []string{f.Text(), Format(Map{{"k", String(text)}}) + "a: 1\n"} {
				var got any
				require.NoError(t, kyaml.Unmarshal([]byte(written), &got))
				require.Equal(t, map[string]any{"a": 1.0, "k": text}, got)
			}
		}
	})
}
