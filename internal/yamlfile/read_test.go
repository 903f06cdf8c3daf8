package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	kyaml "sigs.k8s.io/yaml"
)

func parse(t require.TestingT, text string) *File {
	f, err := Parse("f.yaml", []byte(text))
	require.NoError(t, err)
	return f
}

func TestDecodeAgreesWithKubernetes(t *testing.T) {
	for _, text := range []string{
		"a: [yes, No, on, OFF, y, n, 'yes', true, tRue, !!str no]",
		"a: [1, -1, 0x1f, 0o17, 017, 089, 0b11, 1_000, 1e3, 1.5, .5, +1, 1:30, 1.2.3, 12345678901234567890]",
		"a: [~, null, Null, '', !!binary aGk=, !custom x]\nb:",
		"a: [2026-01-02, 2026-01-02T03:04:05Z, 2026-01-02 03:04:05]",
		"on: 1\n0x10: 2\n1.5: 3",
		"a: 1\na: 2",
		"base: &b {x: 1, z: 2}\nafter: {<<: *b, x: 3}\nbefore: {x: 3, <<: *b}\nlist: {<<: [{x: 4}, *b]}",
	} {
		var want any
		require.NoError(t, kyaml.Unmarshal([]byte(text), &want))
		assert.Equal(t, want, parse(t, text).Roots()[0].Decode(), text)
	}
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const clean = "# é\n---\n---\na: |\n  x\n  ü\n...\n%YAML 1.1\n---\nb: 1\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16": utf16,
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
	} {
		f := parse(t, text)
		require.Len(t, f.Roots(), 2, name)
		assert.Equal(t, "x\nü\n", f.Roots()[0].Get("a").Text(), name)
		assert.Equal(t, "f.yaml:6:3", f.Roots()[0].Get("a").PosOfLine(2).String(), name)
		assert.Equal(t, "f.yaml:10:1", f.Roots()[1].Get("b").Pos().String(), name)
		saved, err := f.Bytes()
		require.NoError(t, err)
		assert.Equal(t, text, string(saved), name)
	}
}

func TestSplitCutsBetweenJSONObjects(t *testing.T) {
	var values []any
	for doc, err := range Split("-", strings.NewReader("{\"a\": \"\\ud83d\\ude00\"}\n{\n\t\"b\": {}\n}\n{\"c\": 1}")) {
		require.NoError(t, err)
		root, err := doc.Root()
		require.NoError(t, err)
		values = append(values, root.Decode())
	}
	assert.Equal(t, []any{map[string]any{"a": "😀"}, map[string]any{"b": map[string]any{}}, map[string]any{"c": 1.0}}, values)
}

func TestPosAtSeesThroughEveryStyle(t *testing.T) {
	for _, text := range []string{
		"a: one two X",
		"a: one\n  two X",
		"a: 'it''s\n\n  X'",
		`a: "\t\u00e9\"\x20\n X"`,
		"a: &x !!str >- # note\n  one\n\n  é X\n",
		`{"a": "\ud83d\ude00 \/ \\/ X"}`,
		"b: &x |\n  X\na: *x",
	} {
		a := parse(t, text).Roots()[0].Get("a")
		before, _, _ := strings.Cut(text, "X")
		want := Pos{"f.yaml", 1 + strings.Count(before, "\n"), 1 + len([]rune(before[lineStart(before, len(before)):]))}
		assert.Equal(t, want, a.PosAt(strings.Index(a.Text(), "X")), text)
	}
}

func TestJSONsOwnEscapes(t *testing.T) {
	assert.Equal(t, `😀 / \/`, parse(t, `{"a": "\ud83d\ude00 \/ \\/"}`).Roots()[0].Get("a").Text())
}

func TestEmbeddedPositionsAreTheFiles(t *testing.T) {
	inner, err := parse(t, "x: 1\na: |\n  b: |\n    one\n    two\n").Roots()[0].Get("a").Embedded()
	require.NoError(t, err)
	assert.Equal(t, "f.yaml:5:5", inner.Get("b").PosOfLine(2).String())
}

func TestBadInputNamesItsCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for text, want := range map[string]string{
		"a: 1\n---\nb: 1\n  c: 2\n":  "f.yaml:4: invalid YAML: mapping values are not allowed",
		"a:\n\tb: 1\n":               "f.yaml:2: invalid YAML: found character that cannot start any token; indent with spaces",
		"a: 1\nb: {{ .Values.x }}\n": "f.yaml:2:5: invalid YAML: a key must be a string; if this is a template",
		"a:\n  b: 1\n  c: 2\n  d: 3\n  e: \"{{ include \"x\" . }}\"\n": "if this is a template, render it first",
		"  a: 1\nb: 2\n":     "invalid YAML",
		"a: 1\nb: *gone\n":   "f.yaml:2: invalid YAML: unknown anchor",
		"a: 1\nb: caf\xe9\n": "f.yaml:2:7: byte 0xe9 is not text",
		"a: &a [*a]":         "contains itself",
		bomb:                 "aliases expand to more than the limit",
		strings.Repeat("[", 600) + strings.Repeat("]", 600): "nested deeper than the limit",
		strings.Repeat("#", maxSize+2):                      "larger than the limit of 16 MiB",
	} {
		_, err := Parse("f.yaml", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	for want, text := range map[string]string{
		"f.yaml:1:1: the document has more than the limit of 500000 values": "a: [" + strings.Repeat("1,", MaxValues) + "]",
		"f.yaml:1:1: the document has more than the limit of 500000":        `{"a": [` + strings.Repeat("1,", MaxValues) + "1]}",
		"the document has more than the limit of 500000":                    "b: |\na: [" + strings.Repeat("1,", MaxValues) + "]",
		"the file has more than the limit of 500000 values":                 strings.Repeat("---\n", MaxValues+1),
		"aliases expand to more than the limit of 16 MiB":                   "a: &a " + megabyte + "\nb: [" + strings.Repeat("*a,", 16) + "]",
	} {
		_, err := Parse("f.yaml", []byte(text))
		require.ErrorContains(t, err, want)
		require.ErrorAs(t, err, &LimitError{})
		if !strings.HasPrefix(text, "---") {
			require.ErrorContains(t, Unmarshal(text, new(any)), "more than the limit")
		}
	}
}

func TestPunctuationInAConfigMapIsNotCounted(t *testing.T) {
	_, err := Parse("f.yaml", []byte("data:\n  zeros.csv: |\n    "+strings.Repeat("0,", 1<<19)))
	require.NoError(t, err)
}

func TestJSONIsReadAsYAMLsParserReadsIt(t *testing.T) {
	var flatten func(n *yaml.Node) []string
	flatten = func(n *yaml.Node) []string {
		lines := []string{fmt.Sprint(n.Line, ":", n.Column, " ", n.Kind, " ", n.Style, " ", n.Tag, " ", n.Value)}
		for _, child := range n.Content {
			lines = append(lines, flatten(child)...)
		}
		return lines
	}
	for _, text := range []string{
		`{}`, "\n  {\"é\": [1, -0.5, 1e3, 0, true, null, \"yes\", {}, [[]]],\r\n\t\"🚀\\n\" : {\"a\":1,\"a\":\"\\u00e9\"}\r}\n",
	} {
		doc := &Document{text: text}
		fromJSON, err := doc.parseJSON()
		require.NoError(t, err)
		require.NotNil(t, fromJSON)
		fromYAML, err := doc.parseYAML()
		require.NoError(t, err)
		assert.Equal(t, flatten(fromYAML), flatten(fromJSON))
	}
}
