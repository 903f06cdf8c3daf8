package yamlfile

import (
	"encoding/binary"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inUTF16 encodes text with a byte order mark, and ends it with any further units.
func inUTF16(order binary.AppendByteOrder, text string, units ...uint16) string {
	var encoded []byte
	for _, unit := range append(utf16.Encode([]rune(byteOrderMark+text)), units...) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestAnEditedFileKeepsItsEncoding(t *testing.T) {
	// A U+FFFD that the file really holds is no sign of damage.
	const comment = "# 😀 \ufffd\n"
	for name, save := range map[string]func(string) string{
		"UTF-8":           func(text string) string { return text },
		"UTF-8 with mark": func(text string) string { return byteOrderMark + text },
		"UTF-16LE":        func(text string) string { return inUTF16(binary.LittleEndian, text) },
		"UTF-16BE":        func(text string) string { return inUTF16(binary.BigEndian, text) },
	} {
		assert.Equal(t, comment, Text([]byte(save(comment))), name)

		f := parse(t, save(comment+"a: old\n"))
		require.NoError(t, set(f.Roots()[0].Get("a"), String("é")))
		saved, err := f.Bytes()
		require.NoError(t, err, name)
		assert.Equal(t, save(comment+"a: é\n"), string(saved), name)

		saved, err = parse(t, save("")).Bytes()
		require.NoError(t, err, name)
		assert.Equal(t, save(""), string(saved), name)
	}
}

func TestDamagedUTF16IsReadButNotWrittenBack(t *testing.T) {
	const text = "a: b\n# "
	for damaged, want := range map[string]error{
		inUTF16(binary.LittleEndian, text, 0xd83d, '\n'): errLoneSurrogate,
		inUTF16(binary.BigEndian, text, 0xde00):          errLoneSurrogate,
		inUTF16(binary.LittleEndian, text) + "\n":        errOddByte,
	} {
		f := parse(t, damaged)
		assert.Equal(t, "b", f.Roots()[0].Get("a").Text())
		_, err := f.Bytes()
		assert.ErrorIs(t, err, want)
	}
}

func TestAnOddByteIsNotBlamedOnTheYAML(t *testing.T) {
	_, err := Parse("f.yaml", []byte(inUTF16(binary.LittleEndian, "a: b\n")+"\n"))
	assert.ErrorContains(t, err, "f.yaml: the file is UTF-16 with an odd byte at its end")
}
