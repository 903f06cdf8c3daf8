package linttest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/lint"
)

// A Fix is an example after the advice of one finding has been followed.
type Fix struct {
	// Advice is the finding's fix, with "..." for the parts that are not followed.
	Advice string
	Text   string
	// Options differ from the example's if the fix edits its first line.
	Options lint.Options
}

// Quotes reports whether this is the advice that was followed.
func (f Fix) Quotes(advice string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(f.Advice), `\.\.\.`, `.*`)
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(advice)
}

// An edit replaces some lines, or parts of lines, with others.
type edit struct {
	removed, added []string
}

var (
	usersOwn = regexp.MustCompile(`(?s)<<(.*?)>>`)
	// A word may have punctuation inside it, as a key has, but no full stop after it.
	word = regexp.MustCompile(`[\w*/~-]+(?:\.[\w*/~-]+)*`)
	// A path such as spec.syncPolicy is written as one key in another.
	fieldPath = regexp.MustCompile(` (?:spec|configs)(?:\.\w+)+`)
	// scaffolding is what advice to add an annotation or a label need not spell out.
	scaffolding = []string{"metadata", "annotations", "labels", "-", "---"}
)

// readFix applies a fix, as it is written after "fix: ", to the text of an example.
func readFix(written, text string) (Fix, error) {
	lines := strings.Split(strings.TrimRight(written, "\n"), "\n")
	advice := lines[0]
	edits, err := readEdits(lines[1:])
	if err != nil {
		return Fix{}, err
	}
	unadvised := unadvisedWords(advice, edits)
	if len(unadvised) > 0 {
		return Fix{}, fmt.Errorf("the fix writes %q, which is not in the advice %q", unadvised, advice)
	}
	for _, e := range edits {
		text, err = e.apply(text)
		if err != nil {
			return Fix{}, err
		}
	}
	return Fix{Advice: advice, Text: text}, nil
}

func readEdits(lines []string) ([]edit, error) {
	if len(lines) == 0 {
		return nil, errors.New("a fix has no edit")
	}
	edits := []edit{{}}
	for _, line := range lines {
		sign, text, _ := strings.Cut(line, " ")
		if sign == "-" && edits[len(edits)-1].added != nil {
			edits = append(edits, edit{})
		}
		last := &edits[len(edits)-1]
		switch sign {
		case "-":
			last.removed = append(last.removed, text)
		case "+":
			last.added = append(last.added, text)
		default:
			return nil, fmt.Errorf("%q in a fix starts with neither - nor +", line)
		}
	}
	return edits, nil
}

// unadvisedWords returns the words that the edits bring in of their own accord.
func unadvisedWords(advice string, edits []edit) []string {
	given := slices.Concat(scaffolding, word.FindAllString(advice, -1))
	for _, path := range fieldPath.FindAllString(advice, -1) {
		given = append(given, strings.Split(strings.TrimSpace(path), ".")...)
	}
	var written []string
	for _, e := range edits {
		given = append(given, word.FindAllString(strings.Join(e.removed, "\n"), -1)...)
		advised := usersOwn.ReplaceAllString(strings.Join(e.added, "\n"), " ")
		written = append(written, word.FindAllString(advised, -1)...)
	}
	return slices.DeleteFunc(written, func(w string) bool { return slices.Contains(given, w) })
}

func (e edit) apply(text string) (string, error) {
	added := usersOwn.ReplaceAllString(strings.Join(e.added, "\n"), "$1")
	if e.removed == nil {
		return text + added + "\n", nil
	}
	removed := strings.Join(e.removed, "\n")
	count := strings.Count(text, removed)
	if count != 1 {
		return "", fmt.Errorf("%q stands %d times in the example, and must stand once", removed, count)
	}
	return strings.Replace(text, removed, added, 1), nil
}
