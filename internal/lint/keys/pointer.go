package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// fixForPointer returns "" for a JSON pointer that can select a field.
func fixForPointer(pointer string) string {
	if selector.MatchString(pointer) {
		return `a pointer cannot choose items; use jqPathExpressions, as in .spec.items[]? | select(.name == "a")`
	}
	steps := meantSteps(pointer)
	prefixed := namesWithPrefix.FindStringSubmatch(asPointer(steps))
	switch {
	case prefixed != nil:
		return fmt.Sprintf("%s%s | .[keys[] | select(startswith(%q))]", useQuery, asQuery(steps[:len(steps)-1]), unescape(prefixed[1]))
	case len(steps) == 0:
		return "name a field, as in /spec/replicas"
	case slices.Contains(steps, everyItem):
		return useQuery + asQuery(steps)
	case asPointer(steps) != pointer:
		return "write it as " + asPointer(steps)
	}
	return ""
}

const (
	everyItem = "*"
	useQuery  = "a pointer has no wildcards; move it to jqPathExpressions, as "
)

var (
	// selector matches [?(@.name=="a")] and [name=a].
	selector = regexp.MustCompile(`\[[^\]]*=[^\]]*\]`)
	// namesWithPrefix matches a pointer to annotations or labels that ends in a wildcard.
	namesWithPrefix = regexp.MustCompile(`/metadata/(?:annotations|labels)/([^/*]+)\*$`)
	// subscript matches [0], [*], [] and ["name"].
	subscript = regexp.MustCompile(`\[(\d*|\*|"[^"]*"|'[^']*')\]\??`)
	number    = regexp.MustCompile(`^\d+$`)
)

// meantSteps reads a path that is written as a pointer, as jq, as JSONPath or as a mix
// of them. The steps are escaped as in a pointer.
func meantSteps(path string) []string {
	path = strings.TrimLeft(path, "$.")
	separator := "/"
	first := strings.IndexAny(path, "/.")
	if first >= 0 {
		separator = path[first : first+1]
	}

	var steps []string
	subscripts := subscript.FindAllStringSubmatch(path, -1)
	for i, plain := range subscript.Split(path, -1) {
		if i > 0 {
			steps = append(steps, subscriptStep(subscripts[i-1][1]))
			plain = strings.TrimPrefix(plain, ".")
		}
		steps = append(steps, plainSteps(plain, separator)...)
	}
	return steps
}

func subscriptStep(inside string) string {
	if inside == "" {
		return everyItem
	}
	return escape(strings.Trim(inside, `"'`))
}

// plainSteps splits a path that has no subscripts.
func plainSteps(path, separator string) []string {
	steps := strings.FieldsFunc(path, func(r rune) bool { return string(r) == separator })
	for i := 2; i < len(steps); i++ {
		// Annotations and labels are strings, so all that follows is one name.
		if steps[i-2] == "metadata" && (steps[i-1] == "annotations" || steps[i-1] == "labels") {
			steps = append(steps[:i], strings.Join(steps[i:], separator))
		}
	}
	for i, step := range steps {
		steps[i] = escape(strings.Trim(step, `"`))
	}
	return steps
}

func escape(name string) string { return strings.ReplaceAll(name, "/", "~1") }

func unescape(step string) string { return strings.NewReplacer("~1", "/", "~0", "~").Replace(step) }

func asPointer(steps []string) string { return "/" + strings.Join(steps, "/") }

func asQuery(steps []string) string {
	var query strings.Builder
	for _, step := range steps {
		switch {
		case step == everyItem:
			// Without the ?, one item that lacks the list would fail the whole expression.
			query.WriteString("[]?")
		case number.MatchString(step):
			query.WriteString("[" + step + "]")
		case fieldpath.IsPlainKey(step):
			query.WriteString("." + step)
		default:
			query.WriteString("[" + strconv.Quote(unescape(step)) + "]")
		}
	}
	return "." + strings.TrimPrefix(query.String(), ".")
}
