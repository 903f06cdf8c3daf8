package yamlfile_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A reading is all that a caller gets from a stream.
type reading struct {
	objects   []map[string]any
	faults    []yamlfile.Error
	documents int
}

func readInParts(t *testing.T, content []byte, size int) reading {
	var r reading
	for doc, err := range yamlfile.SplitInto("f", bytes.NewReader(content), size) {
		require.NoError(t, err)
		r.documents++
		var content kube.Content
		root, err := doc.Root()
		if err == nil {
			content, err = kube.ContentOf(root)
		}
		for _, object := range content.Objects {
			r.objects = append(r.objects, object.Unstructured())
		}
		err = cmp.Or(err, content.NotObjects())
		if err != nil {
			var fault *yamlfile.Error
			require.ErrorAs(t, err, &fault)
			r.faults = append(r.faults, yamlfile.Error{Pos: fault.Pos, Problem: fault.Problem})
		}
	}
	return r
}

// A dumper makes random dumps.
type dumper struct{ *rand.Rand }

func (d dumper) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// yamlItems returns at least one item.
func (d dumper) yamlItems() []string {
	var items []string
	anchored := false
	for i := range 1 + d.IntN(8) {
		item := d.pick("- ", "- ", "-\n  ") + fmt.Sprintf("apiVersion: v1\n  kind: Pod\n  metadata:\n    name: p%d\n", i)
		item += d.pick("", "\n", "# - a comment\n", "  # another\n",
			"  text: |\n    - apiVersion: v1\n    ---\n    kind: List\n    ...\n",
			"  kept: |+\n    one\n\n\n", "  folded: >-\n    - one\n\n    - two\n",
			"  quoted: \"one\n    - two \u2028 é 🚀\"\n", "  items:\n  - one\n  - {two: [yes, 0x10]}\n",
			"  script: |\n    a &b 2>&1 && c *d\n", "  url: http://host/?a=1&b=2\n")
		switch {
		case d.IntN(20) == 0:
			item += d.pick("  spec: &shared {a: 1}\n", "  spec: [&shared {a: 2}]\n")
			anchored = true
		case anchored:
			item += d.pick("", "  spec: *shared\n", "  spec: {<<: *shared}\n")
		}
		items = append(items, item)
	}
	return items
}

func (d dumper) yamlList(items []string) string {
	head := d.pick("", "", "# a dump\n\n", "---\n", "# a dump\n---\n") + "apiVersion: v1\nitems:\n" + d.pick("", "# all\n")
	return head + strings.Join(items, "") + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

func (d dumper) jsonList(t *testing.T) string {
	items := []any{}
	for i := range d.IntN(8) {
		items = append(items, map[string]any{
			"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": fmt.Sprint("p", i)},
			"items": []any{map[string]any{"a": d.pick("},\n        {", "é 🚀 &a", `\"`)}, map[string]any{"b": 1.5}},
		})
	}
	list := map[string]any{"apiVersion": "v1", "items": items, "kind": "List", "metadata": map[string]any{}}
	text, err := json.MarshalIndent(list, "", d.pick("    ", "    ", "  ", "\t", ""))
	require.NoError(t, err)
	return string(text) + "\n"
}

// save writes text as some editor or shell would.
func (d dumper) save(t *testing.T, text string) []byte {
	text = strings.ReplaceAll(text, "\n", d.pick("\n", "\n", "\r\n", "\r"))
	content, err := yamlfile.Save(text, d.IntN)
	require.NoError(t, err)
	return content
}

// eachDump reads random dumps whole and in parts, and requires that many were cut.
func eachDump(t *testing.T, dump func(dumper) string, check func(text string, whole, parts reading)) {
	const runs = 500
	cut := 0
	for seed := range uint64(runs) {
		d := dumper{rand.New(rand.NewPCG(seed, 0))}
		text := dump(d)
		content := d.save(t, text)
		whole, parts := readInParts(t, content, math.MaxInt), readInParts(t, content, 1+d.IntN(200))
		check(text, whole, parts)
		if parts.documents > whole.documents {
			cut++
		}
	}
	assert.Greater(t, cut, runs/4)
}

func TestPartsHoldTheSameObjects(t *testing.T) {
	others := []string{
		"apiVersion: v1\nitems: []\nkind: List\n",
		"apiVersion: v1\nitems:\nkind: List\n",
		"apiVersion: v1\nitems:\n" + strings.Repeat("- metadata: {name: typed}\n", 20) + "kind: PodList\n",
		"apiVersion: v1\nitems:\n" + strings.Repeat("- a plain string\n", 20) + "kind: Basket\n",
		"apiVersion: a.com/v1\nitems:\n" + strings.Repeat("- {apiVersion: v1, kind: Pod}\n", 20) + "kind: Basket\n",
		"apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod}\nkind: List\nmore:\n" + strings.Repeat("- not an item\n", 20),
	}
	eachDump(t, func(d dumper) string {
		const typed = "kind: JobList\napiVersion: batch/v1\nitems:\n"
		switch d.IntN(8) {
		case 0, 1:
			return d.jsonList(t) + d.jsonList(t)
		case 2:
			return typed + strings.Repeat(d.pick("- metadata:\n    name: a\n", "  - metadata:\n      name: a\n"), 20) + "metadata: {}\n"
		case 3:
			const item = "    {\n      \"metadata\": {}\n    }"
			return "{\n  \"kind\": \"JobList\",\n  \"apiVersion\": \"batch/v1\",\n  \"items\": [\n" + strings.Repeat(item+",\n", 20) + item + "\n  ]\n}\n"
		}
		var documents []string
		for range 1 + d.IntN(3) {
			documents = append(documents, d.pick(d.yamlList(d.yamlItems()), d.pick(others...)))
		}
		return strings.Join(documents, d.pick("---\n", "...\n---\n"))
	}, func(text string, whole, parts reading) {
		require.Empty(t, whole.faults, text)
		require.Empty(t, parts.faults, text)
		require.Equal(t, whole.objects, parts.objects, text)
	})
}

func TestPartsPlaceAFaultAsTheWholeDoes(t *testing.T) {
	deep := strings.Repeat("[", yamlfile.MaxDepth-2) + strings.Repeat("]", yamlfile.MaxDepth-2)
	eachDump(t, func(d dumper) string {
		if d.IntN(3) == 0 {
			return strings.Replace(d.jsonList(t), `"p3"`, d.pick(`"p3" "x"`, `["p3"`, "\"\x01\"", `@`), 1)
		}
		items := d.yamlItems()
		items[d.IntN(len(items))] = d.pick("- a string\n", "- kind: Pod\n", "- a: b: c\n", "- a: 1\n b: 2\n", "- a: [1}\n",
			"- a:\n    b: 1\n   c: 2\n", "- a: *absent\n", "- a: \x01\n", "- a: 1\n\tb: 2\n", "- {[a]: b}\n",
			"- a: "+deep+"\n", "- {}\nkind: List\n", "- {}\napiVersion: v1\nitems:\n", "- a: 1\n  - b\n")
		return d.pick("", "apiVersion: v1\nkind: Pod\n---\n") + strings.ReplaceAll(d.yamlList(items), "*shared", "{}")
	}, func(text string, whole, parts reading) {
		require.Equal(t, whole.faults, parts.faults, text)
		require.Subset(t, parts.objects, whole.objects, text)
	})
}

func TestADumpThatWasCutOffIsAnError(t *testing.T) {
	eachDump(t, func(d dumper) string {
		text := d.pick(d.yamlList(d.yamlItems()), d.jsonList(t))
		first, last := strings.Index(text, "items"), strings.LastIndex(text, "List")+len("Lis")
		end := first + d.IntN(last-first+1)
		if d.IntN(5) == 0 {
			end = last - d.IntN(len("kind: Lis"))
		}
		return strings.ToValidUTF8(text[:end], "")
	}, func(text string, whole, parts reading) {
		require.Len(t, whole.faults, 1, text)
		require.Equal(t, whole.faults, parts.faults, text)
	})
}

func TestACutInsideQuotesIsAnErrorAndMakesUpNoObject(t *testing.T) {
	const pod = "- {apiVersion: v1, kind: Pod}\n"
	text := "apiVersion: v1\nitems:\n" + pod + "- apiVersion: v1\n  kind: Pod\n  note: 'one\n- two'\nkind: List\n"
	assert.Len(t, readInParts(t, []byte(text), math.MaxInt).objects, 2)
	parts := readInParts(t, []byte(text), 1)
	assert.Len(t, parts.objects, 1)
	assert.NotEmpty(t, parts.faults)
}

func TestTheSizeLimitIsOnAnItemAndNotOnTheList(t *testing.T) {
	const start = "- apiVersion: v1\n  kind: Pod\n"
	head, tail := "apiVersion: v1\nitems:\n", "kind: List\n"
	const lines = yamlfile.MaxSize>>20 + 1
	megabyte := "  a: " + strings.Repeat("x", 1<<20) + "\n"
	read := func(first, each string) (parts int, err error) {
		texts := []io.Reader{strings.NewReader(head + first)}
		for range lines {
			texts = append(texts, strings.NewReader(each))
		}
		for _, err = range yamlfile.Split("f", io.MultiReader(append(texts, strings.NewReader(tail))...)) {
			parts++
		}
		return parts, err
	}

	parts, err := read("", start+megabyte)
	require.NoError(t, err)
	assert.Equal(t, lines, parts)
	head, tail = "apiVersion: v1\nkind: List\nitems:\n", ""
	_, err = read("", start+megabyte)
	require.NoError(t, err)
	_, err = read(start, megabyte)
	assert.EqualError(t, err, "f:1: the document is larger than the limit of 16 MiB; split it")
}
