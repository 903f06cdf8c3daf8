package yamlfile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asText is the one place where bytes become text. It gives UTF-8 without a byte
// order mark, with U+FFFD in place of any UTF-16 that is not valid.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Text returns a file that is not YAML as UTF-8, without a byte order mark.
func Text(content []byte) string {
	// Neither reading from memory nor decoding can fail.
	text, _ := io.ReadAll(asText(bytes.NewReader(content)))
	return string(text)
}

// A fileEncoding is a way to save text that [asText] can read.
type fileEncoding struct {
	mark     string
	encoding encoding.Encoding
}

const byteOrderMark = "\ufeff"

var fileEncodings = []fileEncoding{
	{"", encoding.Nop},
	{byteOrderMark, encoding.Nop},
	{byteOrderMark, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{byteOrderMark, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

func (e fileEncoding) encode(text string) ([]byte, error) {
	return e.encoding.NewEncoder().Bytes([]byte(e.mark + text))
}

// UTF-8 is read as it is, so these are the only two ways to lose a byte.
var (
	errOddByte = errors.New("the file is UTF-16 with an odd byte at its end, which would be lost; " +
		"remove that byte, or save the file as UTF-8")
	errLoneSurrogate = errors.New("the file is UTF-16 with a lone surrogate (half of a character), " +
		"which would be lost; remove it, or save the file as UTF-8")
)

// encodingOf returns the encoding that turns a file's text back into its bytes.
func encodingOf(original []byte) (fileEncoding, error) {
	text := Text(original)
	for _, candidate := range fileEncodings {
		encoded, err := candidate.encode(text)
		if err == nil && bytes.Equal(encoded, original) {
			return candidate, nil
		}
	}
	if len(original)%2 == 1 {
		return fileEncoding{}, errOddByte
	}
	return fileEncoding{}, errLoneSurrogate
}
