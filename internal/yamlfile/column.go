package yamlfile

import (
	"sort"
	"unicode/utf8"
)

// stride is the distance between two marks in an index of a text. No search counts further
// than that, though JSON can be one very long line, and a string can hold a whole config.
const stride = 128

// A characterIndex converts between offsets in a text and counts of its characters.
// It holds the offset of one character in every stride, from the first.
type characterIndex []int

// count returns how many characters come before an offset.
func (marks characterIndex) count(text string, offset int) int {
	mark := sort.SearchInts(marks, offset+1) - 1
	return mark*stride + utf8.RuneCountInString(text[marks[mark]:offset])
}

// offset returns where the text goes on after some characters.
func (marks characterIndex) offset(text string, count int) int {
	mark := min(count/stride, len(marks)-1)
	at := marks[mark]
	for count -= mark * stride; count > 0 && at < len(text); count-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func indexCharacters(text string) characterIndex {
	marks := characterIndex{0}
	count := 0
	for offset := range text {
		if count > 0 && count%stride == 0 {
			marks = append(marks, offset)
		}
		count++
	}
	return marks
}
