package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// placeOf finds a word in a text by counting.
func placeOf(text, word string) yamlfile.Pos {
	before, _, _ := strings.Cut(text, word)
	line := before[strings.LastIndex(before, "\n")+1:]
	return yamlfile.Pos{File: "f", Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(line)}
}

func TestPlacesFarIntoALineOrAString(t *testing.T) {
	entries := func(format string) string {
		var text strings.Builder
		for i := range 200 {
			fmt.Fprintf(&text, format, i, strings.Repeat("é語", i%7))
		}
		return text.String()
	}
	for name, text := range map[string]string{
		"one line":        "# é\nvalue: {" + entries("key%d_: a%s, ") + "}\n",
		"a block":         "value: |\n" + entries("  key%d_:   a%s\n\n"),
		"a block in CRLF": "value: |\r\n" + entries("  key%d_: a%s\r\n"),
		"escapes":         `value: "` + entries(`key%d_: \"\u00e9%s\"\n`) + `"`,
		"single quotes":   "value: '{" + entries("key%d_: ''%s'', ") + "}'",
	} {
		t.Run(name, func(t *testing.T) {
			file, err := yamlfile.Parse("f", []byte(text))
			require.NoError(t, err)
			value := file.Roots()[0].Get("value")
			if value.IsString() {
				value, err = value.Embedded()
				require.NoError(t, err)
			}
			require.Len(t, value.Fields(), 200)
			// The steps go back and forth.
			for i := range 200 {
				key := fmt.Sprintf("key%d_", i*77%200)
				require.Equal(t, placeOf(text, key), value.Get(key).Pos(), key)
			}
		})
	}
}
